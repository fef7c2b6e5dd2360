import { CanvasTexture, type Texture, Vector4 } from "three";
import type { Point } from "../../bake/records";
import type { Ground } from "../../scene/ground";
import { fetchFailed, getBytes } from "../link/api";
import { oneAtATime, watch } from "../signal";
import { shownOverlay, store } from "../store";
import { mapTexture, mapTransform, type Overview, shallowestLake } from "../world/overview";
import type { Viewport } from "./viewport";

/** Each overlay's number in the shader, and its colours there and in the legend. */
export const overlayStyles = {
  cut: { code: 1, colours: ["#1f6fe0", "#e9e4d8", "#e0341f"] },
  corridors: { code: 2, colours: ["#ffd166", "#e060c8", "#000000"] },
  catchment: { code: 3, colours: ["#3aa889", "#1f8fff", "#e9d8ff"] },
  hollows: { code: 3, colours: ["#7fd4f0", "#1f8fff", "#1238c8"] },
};

/** Square metres at the two ends of the catchment's colours, which span three powers of ten. */
export function catchmentRange(ground: Ground): [number, number] {
  const top = 10 ** Math.round(Math.log10(ground.xOf(ground.columns - 1) * -ground.zOf(0)) - 0.7);
  return [top / 1000, top];
}

/** Metres. */
export const deepestHollow = 10;

interface Picture {
  texture: Texture;
  transform: Vector4;
}

async function catchmentPicture(ground: Ground): Promise<Picture> {
  const bytes = await getBytes("catchment");
  const [columns, rows, stride] = new Int32Array(bytes, 0, 3);
  const [low, high] = catchmentRange(ground);
  const shades = new Uint8ClampedArray(columns * rows);
  const areas = new Float32Array(bytes, 12);
  for (let slot = 0; slot < areas.length; slot++) {
    const shade = (255 * Math.log(areas[slot] / low)) / Math.log(high / low);
    // A line of single samples would fade away from afar, so larger flows are drawn wider.
    const reach = Number(shade > 40 && columns > 300);
    const column = slot % columns;
    for (let row = slot - reach * columns; row <= slot + reach * columns; row += columns) {
      for (let at = row - Math.min(reach, column); at <= row + Math.min(reach, columns - 1 - column); at++) {
        if (shade > shades[at]) shades[at] = shade;
      }
    }
  }
  const texture = mapTexture(new Uint8Array(shades.buffer), columns, rows);
  return { texture, transform: mapTransform(ground, columns, rows, stride) };
}

function hollowsPicture({ before, brims, columns, rows, transform }: Overview): Picture {
  const shades = new Uint8Array(before.length).map((_, slot) => {
    const depth = brims[slot] - before[slot];
    return depth >= shallowestLake ? 64 + 191 * Math.min(1, depth / deepestHollow) : 0;
  });
  return { texture: mapTexture(shades, columns, rows), transform };
}

/** Red where the carve may change the ground, and green where a sketch lets its river go. */
function corridorPicture(ground: Ground): Picture {
  const side = 2048;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const { extent } = ground;
  pen.fillRect(0, 0, side, side);
  pen.scale(side / extent, side / extent);
  pen.lineCap = pen.lineJoin = "round";
  const stroke = (line: Point[], halfWidth: number) => {
    pen.lineWidth = Math.max(2 * halfWidth, ground.cell);
    pen.beginPath();
    for (const [east, north] of line) pen.lineTo(east - ground.origin[0], ground.origin[1] - north - ground.zOf(0));
    pen.stroke();
  };
  const recipe = store.recipe.value;
  pen.strokeStyle = "#0f0";
  for (const [index, { sketch }] of (recipe?.values?.river ?? []).entries()) {
    stroke(sketch, recipe?.rivers[index]?.corridor ?? 0);
  }
  pen.globalCompositeOperation = "lighten";
  pen.strokeStyle = "#f00";
  for (const { stations } of store.world.value?.rivers.values() ?? []) {
    const place = (at: number): Point => [stations.x[at], stations.y[at]];
    for (let at = 1; at < stations.x.length; at++) stroke([place(at - 1), place(at)], stations.corridor[at]);
  }
  const texture = new CanvasTexture(canvas);
  texture.flipY = false;
  return { texture, transform: new Vector4(1 / extent, 1 / extent, 0, -ground.zOf(0) / extent) };
}

/** Keeps the chosen overlay painted on the ground. */
export function followOverlay(viewport: Viewport): void {
  const { ground, overview } = viewport;
  const { uniforms } = viewport.paints;
  const pictures = {
    cut: () => ({ texture: overview.cut, transform: overview.transform }),
    corridors: () => corridorPicture(ground),
    hollows: () => hollowsPicture(overview),
    catchment: () => catchmentPicture(ground),
  };
  const repaint = async () => {
    const overlay = shownOverlay();
    if (overlay === "none") {
      uniforms.overlay.value = 0;
    } else {
      const { texture, transform } = await pictures[overlay]();
      if (uniforms.overlayMap.value !== texture) uniforms.overlayMap.value?.dispose();
      uniforms.overlayMap.value = texture;
      uniforms.overlayTransform.value = transform;
      uniforms.overlay.value = overlayStyles[overlay].code;
      for (const [at, colour] of overlayStyles[overlay].colours.entries()) {
        // Sunlight and the tone mapping brighten it to about the legend's colour.
        uniforms.overlayColours.value[at].set(colour).multiplyScalar(0.55);
      }
    }
    viewport.redraw();
  };
  watch([store.overlay, store.tool, store.world], oneAtATime(repaint, fetchFailed));
}
