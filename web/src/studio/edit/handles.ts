import type { Point } from "../../bake/records";
import type { Fault, Path } from "../link/protocol";
import { type Selection, store } from "../store";
import type { Lens, Pixel } from "../view/lens";
import { nearestOnLine } from "../world/stations";
import { selectedSketch, values } from "./selection";

/** Pixels within which the pointer takes hold. */
export const grip = 11;
/** Of each check, so that a wrecked map stays usable. */
export const faultsShown = 100;

/** A point of the recipe that can be dragged. */
export interface Handle {
  selection: Exclude<Selection, { kind: "stream" }>;
  path: Path;
  at: Point;
  label?: string;
  /** It is on a sketch's line, and becomes a point when it is taken. */
  unborn?: boolean;
}

export function handles(): Handle[] {
  const { river = [], lake = [], spring = [] } = values();
  const selected = selectedSketch();
  const ofRivers = river.flatMap(({ sketch, pin = [] }, index): Handle[] => [
    ...(index === selected ? sketch : []).map(
      (at, point): Handle => ({
        selection: { kind: "river", index, point },
        path: ["river", index, "sketch", point],
        at,
      }),
    ),
    ...pin.map(
      ({ at }, pin): Handle => ({
        selection: { kind: "pin", index, pin },
        path: ["river", index, "pin", pin, "at"],
        at,
      }),
    ),
  ]);
  const placed = (kind: "lake" | "spring", things: { at: Point; name?: string }[]) =>
    things.map(
      ({ at, name }, index): Handle => ({ selection: { kind, index }, path: [kind, index, "at"], at, label: name }),
    );
  return [...ofRivers, ...placed("lake", lake), ...placed("spring", spring)];
}

export function faults(): Fault[] {
  return store.report.value?.checks.flatMap((check) => check.faults.slice(0, faultsShown)) ?? [];
}

/** The thing whose map point is nearest to a pixel, if that is within reach. The last wins a tie, as it is on top. */
export function nearestAt<T>(lens: Lens, [x, y]: Pixel, things: T[], placeOf: (thing: T) => Point): T | undefined {
  let [nearest, least]: [T | undefined, number] = [undefined, grip];
  for (const thing of things) {
    const pixel = lens.pixelOf(lens.draped(placeOf(thing)));
    const gap = pixel ? Math.hypot(pixel[0] - x, pixel[1] - y) : Infinity;
    if (gap <= least) [nearest, least] = [thing, gap];
  }
  return nearest;
}

/** The place on a sketch's line that is at a pixel, as the point that would be added there. */
export function lineHandleAt(lens: Lens, pixel: Pixel, index: number): Handle | undefined {
  const [sketch, place] = [values().river?.[index]?.sketch, lens.pick(pixel)];
  if (!sketch || !place) return;
  const { segment, at } = nearestOnLine(sketch, lens.ground.toMap(place));
  const point = segment + 1;
  const path = ["river", index, "sketch", point];
  const handle: Handle = { selection: { kind: "river", index, point }, path, at, unborn: true };
  return nearestAt(lens, pixel, [handle], () => at);
}

export function handleAt(lens: Lens, pixel: Pixel): Handle | undefined {
  const selected = selectedSketch();
  const handle = nearestAt(lens, pixel, handles(), ({ at }) => at);
  return handle ?? (selected === undefined ? undefined : lineHandleAt(lens, pixel, selected));
}
