import { nearestOnLine } from "../../bake/lines";
import type { Point } from "../../bake/records";
import type { Fault, Path } from "../link/protocol";
import { type Selection, type SpotKind, store } from "../store";
import type { Lens, Pixel } from "../view/lens";
import { placeName, selectedLine, values } from "./selection";
import { type LineSelection, outlineOf, shapes, typedPoints } from "./shapes";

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
  /** It is on a line, and becomes a point when it is taken. */
  unborn?: boolean;
}

const pointHandle = ({ kind, index }: LineSelection, point: number, at: Point): Handle => ({
  selection: { kind, index, point },
  path: [kind, index, shapes[kind].key, point],
  at,
});

export function handles(): Handle[] {
  const { river = [], lake = [], spring = [], place = [] } = values();
  const line = selectedLine();
  const points = line ? typedPoints(values(), line).map((at, point) => pointHandle(line, point, at)) : [];
  const pins = river.flatMap(({ pin = [] }, index) =>
    pin.map(
      ({ at }, pin): Handle => ({
        selection: { kind: "pin", index, pin },
        path: ["river", index, "pin", pin, "at"],
        at,
      }),
    ),
  );
  const placed = (kind: SpotKind, things: { at: Point; name?: string }[]) =>
    things.map(({ at, name }, index): Handle => {
      const label = kind === "place" ? placeName(kind, index) : name;
      return { selection: { kind, index }, path: [kind, index, "at"], at, label };
    });
  // A place often stands on a road's point, which could otherwise never be taken.
  return [...placed("place", place), ...points, ...pins, ...placed("lake", lake), ...placed("spring", spring)];
}

export function faults(): Fault[] {
  return store.report.value?.checks.flatMap((check) => check.faults.slice(0, faultsShown)) ?? [];
}

/** The thing whose map point is nearest to a pixel, if that is within reach. The last wins a tie, as it is on top. */
export function nearestAt<T>(
  lens: Lens,
  [x, y]: Pixel,
  things: T[],
  placeOf: (thing: T) => Point,
  heightOf?: (thing: T) => number,
): T | undefined {
  let [nearest, least]: [T | undefined, number] = [undefined, grip];
  for (const thing of things) {
    const pixel = lens.pixelOf(
      heightOf ? lens.ground.toScene(...placeOf(thing), heightOf(thing)) : lens.draped(placeOf(thing)),
    );
    const gap = pixel ? Math.hypot(pixel[0] - x, pixel[1] - y) : Infinity;
    if (gap <= least) [nearest, least] = [thing, gap];
  }
  return nearest;
}

/** The place on a line that is at a pixel, as the point that would be added there. */
export function lineHandleAt(lens: Lens, pixel: Pixel, line: LineSelection): Handle | undefined {
  const [points, place] = [typedPoints(values(), line), lens.pick(pixel)];
  if (points.length === 0 || !place) return;
  const { segment, at } = nearestOnLine(outlineOf(line.kind, points), lens.ground.toMap(place));
  const handle = { ...pointHandle(line, segment + 1, at), unborn: true };
  return nearestAt(lens, pixel, [handle], () => at);
}

export function handleAt(lens: Lens, pixel: Pixel): Handle | undefined {
  const selected = selectedLine();
  const handle = nearestAt(lens, pixel, handles(), ({ at }) => at);
  return handle ?? (selected === undefined ? undefined : lineHandleAt(lens, pixel, selected));
}
