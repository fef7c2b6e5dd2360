// A planet's answers in docs/studio-protocol.md, and what the parts of its page share.
import type { DiskPlace, ForcedFeature } from "../../bake/records";
import { Signal } from "../signal";
import type { LatLon, Spot } from "./sphere";

export interface Globe {
  revision: number;
  world: string;
  radius: number;
  highest: number;
  river_count: number;
  river_length: number;
  /** The largest, each with a point on its lower course. */
  rivers: { name: string; at: Spot; width: number; discharge: number }[];
  places: DiskPlace<Spot>[];
  features: ForcedFeature<Spot>[];
  /** The middle of the recipe's own patch. */
  patch: LatLon | null;
}

export interface Reading {
  at: LatLon;
  height: number;
  level: number | null;
  depth: number;
  flow: [east: number, north: number];
}

/** A chosen point, and the patch round it. */
export interface Choice extends Reading {
  outline: Spot[];
  size: [number, number];
  cell_size: number;
  command: string;
}

export const planet = {
  /** The one on show. */
  globe: new Signal<Globe | undefined>(undefined),
  /** The share of a new globe's first tiles that has arrived. */
  download: new Signal<number | undefined>(undefined),
  pointer: new Signal<LatLon | undefined>(undefined),
  spot: new Signal<LatLon | undefined>(undefined),
  choice: new Signal<Choice | undefined>(undefined),
  rivers: new Signal(true),
};
