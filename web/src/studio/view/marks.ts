import type { Point } from "../../bake/records";
import { faults, type Handle, handles } from "../edit/handles";
import { hover } from "../edit/pointer";
import { isSame, selectedSketch, values } from "../edit/selection";
import { watch } from "../signal";
import { store } from "../store";
import { stationAt } from "../world/stations";
import type { Lens, Pixel } from "./lens";
import type { Viewport } from "./viewport";

const ink = { sketch: "#ffd166", faint: "#ffffff99", edge: "#10161dcc", cursor: "#ff7ac8", fault: "#f0483e" };
const badges = { pin: "#ff9f43", lake: "#3fa4f0", spring: "#35d0b0" };

/** Draws what lies over the scene: sketches, handles, faults and the charts' cursor. It never waits for a 3D frame. */
class Marks {
  private readonly pen: CanvasRenderingContext2D;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly lens: Lens,
  ) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  draw(): void {
    const { canvas, pen } = this;
    const { x: width, y: height } = this.lens.size.clone().multiplyScalar(devicePixelRatio).round();
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    pen.textBaseline = "middle";
    pen.font = "600 12px system-ui, sans-serif";
    for (const [index, { sketch }] of (values().river ?? []).entries()) {
      if (index === selectedSketch()) this.line(sketch, ink.sketch, 2, [7, 6]);
      else this.line(sketch, ink.faint, 1.2, [3, 6]);
    }
    if (store.charts.value) this.cursor();
    const hovered = hover.value?.handle;
    for (const handle of handles())
      this.handle(handle, !hovered?.unborn && isSame(handle.selection, hovered?.selection));
    if (hovered?.unborn) this.disc(this.pixel(hovered.at), 7, ink.sketch, "+");
    for (const { x, y } of faults()) this.disc(this.pixel([x, y]), 9, ink.fault, "!");
    this.draft();
  }

  private pixel(at: Point): Pixel | undefined {
    return this.lens.pixelOf(this.lens.draped(at));
  }

  /** Draped on the ground. */
  private line(points: readonly Point[], colour: string, width: number, dashes: number[] = []): void {
    const { pen } = this;
    const steps = Math.max(1, Math.min(32, Math.floor(600 / points.length)));
    let drawing = false;
    pen.beginPath();
    for (let step = 0; step <= steps * (points.length - 1); step++) {
      const [from, to] = [points[Math.floor(step / steps)], points[Math.ceil(step / steps)]];
      const share = (step % steps) / steps;
      const pixel = this.pixel([from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]);
      // A point beside the camera lands miles off the screen, and all the dashes to it would be worked out.
      const usable = pixel !== undefined && Math.hypot(...pixel) < 20000;
      if (usable) pen[drawing ? "lineTo" : "moveTo"](...pixel);
      drawing = usable;
    }
    pen.setLineDash(dashes);
    this.stroke("#10161d55", width + 1.5);
    this.stroke(colour, width);
    pen.setLineDash([]);
  }

  private stroke(strokeStyle: string, lineWidth: number): void {
    Object.assign(this.pen, { strokeStyle, lineWidth }).stroke();
  }

  private disc(pixel: Pixel | undefined, radius: number, fillStyle: string, sign = ""): void {
    if (!pixel) return;
    const { pen } = this;
    pen.beginPath();
    pen.arc(...pixel, radius, 0, 2 * Math.PI);
    this.stroke(ink.edge, 3);
    Object.assign(pen, { fillStyle }).fill();
    Object.assign(pen, { fillStyle: sign === "!" ? "#fff" : ink.edge, textAlign: "center" });
    pen.fillText(sign, pixel[0], pixel[1] + 0.5);
  }

  private handle({ selection, at, label }: Handle, hovered: boolean): void {
    const pixel = this.pixel(at);
    if (!pixel) return;
    const { pen } = this;
    const selected = isSame(selection, store.selection.value);
    const radius = (selection.kind === "river" ? 5.5 : 8) + (hovered || selected ? 1.5 : 0);
    if (selected) this.disc(pixel, radius + 3.5, "#fff");
    if (selection.kind === "river") this.disc(pixel, radius, ink.sketch);
    else this.disc(pixel, radius, badges[selection.kind], selection.kind[0].toUpperCase());
    if (!label) return;
    Object.assign(pen, { textAlign: "left", strokeStyle: ink.edge, lineWidth: 3, fillStyle: "#fff" });
    pen.strokeText(label, pixel[0] + 17, pixel[1]);
    pen.fillText(label, pixel[0] + 17, pixel[1]);
  }

  private cursor(): void {
    const [cursor, section] = [store.cursor.value, store.section.value];
    const river = cursor && store.world.value?.rivers.get(cursor.river);
    if (!river) return;
    if (section) this.line([section.left, section.right], ink.cursor, 1.5);
    const { x, y, surface } = river.stations;
    const at = stationAt(river, cursor.distance);
    this.disc(this.lens.pixelOf(this.lens.ground.toScene(x[at], y[at], surface[at])), 3.5, ink.cursor);
  }

  private draft(): void {
    const points = store.draft.value;
    if (points.length === 0) return;
    const next = hover.value && this.lens.pickOnMap(hover.value.pixel);
    if (next) this.line([points[points.length - 1], next], ink.sketch, 1.5, [4, 6]);
    this.line(points, ink.sketch, 2.5);
    for (const point of points) this.disc(this.pixel(point), 5, ink.sketch);
  }
}

export function followMarks(canvas: HTMLCanvasElement, viewport: Viewport): void {
  const marks = new Marks(canvas, viewport.lens);
  const { recipe, selection, draft, cursor, section, report, charts } = store;
  let due = false;
  watch([viewport.moves, hover, recipe, selection, draft, cursor, section, report, charts], () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      marks.draw();
    });
  });
}
