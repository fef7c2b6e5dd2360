import type { View } from "../scene/view";
import type { Crossing, Point3, River, Solution, WaterRecords } from "./records";

export const featureKinds = ["confluence", "outlet", "rapids", "waterfall", "culvert", "crossing"] as const;
export type FeatureKind = (typeof featureKinds)[number];

/** A place worth looking at, and a view that shows it. */
export interface Feature {
  river: string;
  /** Metres: the drop of rapids or a waterfall, the span of a crossing, and the width of the others. */
  size: number;
  view: View;
}

/** Metres of a run of rapids that one view takes in. */
const rapidsShown = 30;

const bearingOf = (east: number, north: number) => (Math.atan2(east, north) * 180) / Math.PI;

function placeOf({ stations }: River, index: number): Point3 {
  return [stations.x[index], stations.y[index], stations.surface[index]];
}

function apart({ stations: { x, y } }: River, a: number, b: number): number {
  return Math.hypot(x[a] - x[b], y[a] - y[b]);
}

/** The first station at least `metres` from another, upstream for a `step` of -1, or the river's end. */
function stationBeyond(river: River, from: number, metres: number, step: 1 | -1): number {
  let index = from;
  while (river.stations.x[index + step] !== undefined && apart(river, from, index) < metres) index += step;
  return index;
}

function upstreamAt(river: River, index: number): number {
  const { x, y, width } = river.stations;
  const above = stationBeyond(river, index, width[index], -1);
  const below = stationBeyond(river, index, 2 * width[index], 1);
  return bearingOf(x[above] - x[below], y[above] - y[below]);
}

function nearestStation({ stations: { x, y } }: River, [east, north]: Point3): number {
  const gap = (index: number) => Math.hypot(x[index] - east, y[index] - north);
  return x.reduce((best, _, index) => (gap(index) < gap(best) ? index : best), 0);
}

function confluences({ rivers }: Solution): Feature[] {
  return rivers.flatMap((river) => {
    const trunk = river.into.kind === "river" && rivers.find(({ name }) => name === river.into.name);
    if (!trunk) return [];
    const mouth = river.stations.x.length - 1;
    const at = placeOf(river, mouth);
    const joint = nearestStation(trunk, at);
    const distance = 10 + 2.5 * trunk.stations.width[joint];
    const view = { at, distance, bearing: upstreamAt(trunk, joint), pitch: 32 };
    return [{ river: river.name, size: river.stations.width[mouth], view }];
  });
}

function outlets({ rivers, lakes = [] }: Solution): Feature[] {
  return lakes.flatMap(({ outlet, level }) => {
    const river = rivers.find(({ name }) => name === outlet);
    if (!river) return [];
    // A river may cross several lakes, or start on this one's shore.
    const { kind, surface } = river.stations;
    const leaves = (at: number) => kind[at - 1] === "lake" && kind[at] !== "lake" && surface[at - 1] <= level + 1e-3;
    const index = Math.max(
      0,
      kind.findIndex((_, at) => leaves(at)),
    );
    const size = river.stations.width[index];
    const view = { at: placeOf(river, index), distance: 15 + 3 * size, bearing: upstreamAt(river, index), pitch: 25 };
    return [{ river: river.name, size, view }];
  });
}

/** The first and last station of each run of rapids. */
function runsOfRapids({ stations: { kind } }: River): [number, number][] {
  const runs: [number, number][] = [];
  kind.forEach((here, index) => {
    if (here !== "rapids") return;
    if (kind[index - 1] === "rapids") runs[runs.length - 1][1] = index;
    else runs.push([index, index]);
  });
  return runs;
}

/** The steepest stretch of each run. */
function rapids({ rivers }: Solution): Feature[] {
  return rivers.flatMap((river) =>
    runsOfRapids(river).map(([first, last]) => {
      const { surface, width } = river.stations;
      let steepest = { size: -1, middle: first };
      for (let top = first; top <= last; top++) {
        const foot = Math.min(last, stationBeyond(river, top, rapidsShown, 1));
        const size = surface[top] - surface[foot];
        if (size > steepest.size) steepest = { size, middle: Math.round((top + foot) / 2) };
      }
      const { size, middle } = steepest;
      const distance = 8 + 2 * width[middle] + size;
      const pitch = 12 + (Math.atan2(size, rapidsShown) * 180) / Math.PI;
      const view = { at: placeOf(river, middle), distance, bearing: upstreamAt(river, middle) + 15, pitch };
      return { river: river.name, size, view };
    }),
  );
}

function waterfalls(records: WaterRecords): Feature[] {
  return records.waterfalls.map(({ river, lip, landing, width }) => {
    const size = lip[2] - landing[2];
    const at: Point3 = [landing[0], landing[1], landing[2] + 0.4 * size];
    const bearing = bearingOf(lip[0] - landing[0], lip[1] - landing[1]) + 20;
    return { river, size, view: { at, distance: 5 + 1.8 * Math.max(size, width), bearing, pitch: 18 } };
  });
}

function culverts(records: WaterRecords): Feature[] {
  return records.culverts.map(({ river, at, inward, span }) => ({
    river,
    size: span,
    view: { at: [at[0], at[1], at[2] + 1], distance: 8 + 1.6 * span, bearing: bearingOf(...inward) + 18, pitch: 14 },
  }));
}

function crossings({ crossings = [] }: Solution): Feature[] {
  return crossings.map((crossing) => ({
    river: crossing.water ?? "",
    size: crossing.span,
    view: viewOfCrossing(crossing),
  }));
}

/** From the side, and a little along the road. */
export function viewOfCrossing({ at, span, abutments: [start, end] }: Crossing): View {
  return { at, distance: 25 + 1.5 * span, bearing: bearingOf(end[0] - start[0], end[1] - start[1]) + 65, pitch: 28 };
}

/** The features of one kind, largest first. */
export function findFeatures(kind: FeatureKind, solution: Solution, records: WaterRecords): Feature[] {
  const finders = {
    confluence: () => confluences(solution),
    outlet: () => outlets(solution),
    rapids: () => rapids(solution),
    waterfall: () => waterfalls(records),
    culvert: () => culverts(records),
    crossing: () => crossings(solution),
  };
  return finders[kind]().sort((a, b) => b.size - a.size);
}
