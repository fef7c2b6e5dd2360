import { viewOfCrossing } from "../../bake/features";
import type { Crossing, River } from "../../bake/records";
import type { Fault } from "../link/protocol";
import { store } from "../store";
import type { Pixel } from "../view/lens";
import type { Viewport } from "../view/viewport";
import { nearestStation } from "../world/stations";
import { addLake, addPin, addPlace, addSpring, finishLine } from "./commands";
import { faults, grip, lineHandleAt, nearestAt } from "./handles";
import { selectionOf, values } from "./selection";
import { linesIn } from "./shapes";

/** The solved river at a pixel. */
export function stationAtPixel(
  { lens }: Viewport,
  pixel: Pixel,
  rivers: Iterable<River> | undefined = store.world.value?.rivers.values(),
) {
  const place = lens.pick(pixel);
  const nearest = place && nearestStation(rivers ?? [], lens.ground.toMap(place));
  return nearest && nearest.gap < grip * lens.metresPerPixel(place) ? nearest : undefined;
}

export function faultAt({ lens }: Viewport, pixel: Pixel): Fault | undefined {
  return nearestAt(lens, pixel, faults(), ({ x, y }) => [x, y]);
}

export function visitFault({ rig, lens, ground }: Viewport, { x, y, river: name, distance }: Fault): void {
  const river = store.world.value?.rivers.get(name);
  if (river) {
    store.selection.value = selectionOf(river);
    store.cursor.value = { river: name, distance };
  }
  rig.flyTo({ target: lens.draped([x, y]), distance: Math.max(90, 50 * ground.cell), pitch: 45 });
}

export function crossingAt({ lens }: Viewport, pixel: Pixel): Crossing | undefined {
  return nearestAt(
    lens,
    pixel,
    store.world.value?.places.crossings ?? [],
    ({ at }) => [at[0], at[1]],
    ({ deck }) => deck,
  );
}

export function visitCrossing({ rig, ground }: Viewport, crossing: Crossing): void {
  const { distance, bearing, pitch } = viewOfCrossing(crossing);
  rig.flyTo({ target: ground.toScene(...crossing.at), distance, bearing, pitch });
}

function select(viewport: Viewport, pixel: Pixel): void {
  const fault = faultAt(viewport, pixel);
  if (fault) {
    visitFault(viewport, fault);
    return;
  }
  const crossing = crossingAt(viewport, pixel);
  if (crossing) {
    visitCrossing(viewport, crossing);
    return;
  }
  const line = linesIn(values()).find((line) => lineHandleAt(viewport.lens, pixel, line));
  const station = stationAtPixel(viewport, pixel);
  store.selection.value = line ?? (station && selectionOf(station.river));
}

/** Does what the current tool does with a click. */
export function click(viewport: Viewport, pixel: Pixel): void {
  const { lens } = viewport;
  const tool = store.tool.value;
  const at = lens.pickOnMap(pixel);
  const draft = store.draft.value;
  const ends = [...draft.slice(-1), ...(tool === "protect" ? draft.slice(0, 1) : [])];
  if (tool === "select") select(viewport, pixel);
  else if (!at) return;
  else if (tool === "pin") addPin(at);
  else if (tool === "lake") addLake(at, viewport.overview);
  else if (tool === "spring") addSpring(at);
  else if (tool === "place") addPlace(at);
  else if (nearestAt(lens, pixel, ends, (end) => end) || isLast(at)) finishLine();
  else store.draft.value = [...draft, at];
}

/** A click beyond the map lands on its edge, far from the pointer. A second one there still ends the line. */
function isLast(at: readonly number[]): boolean {
  return store.draft.value.at(-1)?.every((value, axis) => Math.abs(value - at[axis]) < 0.5) ?? false;
}
