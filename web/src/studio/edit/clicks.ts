import type { River } from "../../bake/records";
import type { Fault } from "../link/protocol";
import { store } from "../store";
import type { Pixel } from "../view/lens";
import type { Viewport } from "../view/viewport";
import { nearestStation } from "../world/stations";
import { addLake, addPin, addSpring, finishRiver } from "./commands";
import { faults, grip, lineHandleAt, nearestAt } from "./handles";
import { selectionOf, values } from "./selection";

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

function select(viewport: Viewport, pixel: Pixel): void {
  const fault = faultAt(viewport, pixel);
  if (fault) {
    visitFault(viewport, fault);
    return;
  }
  const index = (values().river ?? []).findIndex((_, at) => lineHandleAt(viewport.lens, pixel, at));
  const station = stationAtPixel(viewport, pixel);
  store.selection.value = index >= 0 ? { kind: "river", index } : station && selectionOf(station.river);
}

/** Does what the current tool does with a click. */
export function click(viewport: Viewport, pixel: Pixel): void {
  const { lens } = viewport;
  const tool = store.tool.value;
  const at = lens.pickOnMap(pixel);
  if (tool === "select") select(viewport, pixel);
  else if (!at) return;
  else if (tool === "pin") addPin(at);
  else if (tool === "lake") addLake(at, viewport.overview);
  else if (tool === "spring") addSpring(at);
  else if (nearestAt(lens, pixel, store.draft.value.slice(-1), (last) => last) || isLast(at)) finishRiver();
  else store.draft.value = [...store.draft.value, at];
}

/** A click beyond the map lands on its edge, far from the pointer. A second one there still ends the river. */
function isLast(at: readonly number[]): boolean {
  return store.draft.value.at(-1)?.every((value, axis) => Math.abs(value - at[axis]) < 0.5) ?? false;
}
