import { watch } from "../signal";
import type { Pixel } from "../view/lens";
import { diskInks, Pen } from "../view/pen";
import type { Orbit } from "./orbit";
import { planet } from "./records";
import { positionOf, type Spot } from "./sphere";
import type { GlobeView } from "./view";

const chosenInk = "#ffd166";
/** Pixels across, under which an outline would only blur its marker. */
const smallestOutline = 8;

function draw(pen: Pen, orbit: Orbit): void {
  const { places, features, radius } = orbit.surface.globe;
  const pixelOf = (spot: Spot) => orbit.pixelOf(positionOf(spot, radius));
  const trace = (spots: Spot[], colour: string, dashes: number[] = []) => {
    const pixels = spots.map(pixelOf);
    const [first, ...others] = pixels.filter((pixel): pixel is Pixel => pixel !== undefined);
    const shows = others.some(([x, y]) => Math.hypot(x - first[0], y - first[1]) > smallestOutline);
    if (shows) pen.line(pixels, colour, 1.5, dashes);
    return shows;
  };
  pen.begin(orbit.size);
  for (const { name, disk, at, footprint } of places) {
    const pixel = pixelOf(at);
    trace(footprint, diskInks.place);
    pen.disc(pixel, 5.5, diskInks.place);
    if (pixel) pen.label(`${name} (${disk})`, [pixel[0] + 12, pixel[1]], "#fff");
  }
  for (const { name, line } of features) {
    const pixel = trace(line, diskInks.feature, [6, 5]) && pixelOf(line[0]);
    if (pixel) pen.label(name, [pixel[0] + 8, pixel[1] - 10], diskInks.feature);
  }
  const choice = planet.choice.value;
  if (!choice) return;
  trace(choice.outline, chosenInk);
  pen.disc(pixelOf([...choice.at, choice.level ?? choice.height]), 4, chosenInk);
}

/** Draws places, forced features and the chosen patch over the globe. */
export function followGlobeMarks(canvas: HTMLCanvasElement, view: GlobeView): void {
  const pen = new Pen(canvas);
  watch([view.moves, planet.choice], () => view.orbit && draw(pen, view.orbit));
}
