import type { Point, River } from "../../bake/records";

const known = new WeakMap<River, number[]>();

/** Metres from the source to each station. */
export function distancesOf(river: River): number[] {
  let distances = known.get(river);
  if (!distances) {
    const { x, y } = river.stations;
    let sum = 0;
    distances = x.map((_, at) => {
      if (at > 0) sum += Math.hypot(x[at] - x[at - 1], y[at] - y[at - 1]);
      return sum;
    });
    known.set(river, distances);
  }
  return distances;
}

export const lengthOf = (river: River) => distancesOf(river).at(-1) ?? 0;

export const longestFirst = (rivers: Iterable<River>) => [...rivers].sort((a, b) => lengthOf(b) - lengthOf(a));

/** The first station that is at least so far from the source, or the last. */
export function stationAt(river: River, distance: number): number {
  const distances = distancesOf(river);
  const index = distances.findIndex((along) => along >= distance);
  return index < 0 ? distances.length - 1 : index;
}

/** The station whose water is nearest to a point, and the metres from its edge. */
export function nearestStation(rivers: Iterable<River>, [east, north]: Point) {
  let nearest: { river: River; index: number; gap: number } | undefined;
  for (const river of rivers) {
    const { x, y, width } = river.stations;
    for (let index = 0; index < x.length; index++) {
      const gap = Math.sqrt((x[index] - east) ** 2 + (y[index] - north) ** 2) - width[index] / 2;
      if (!nearest || gap < nearest.gap) nearest = { river, index, gap };
    }
  }
  return nearest;
}
