// The answers of docs/studio-protocol.md, as far as the page reads them.
import type { Disks, Places, Point, River, WaterRecords } from "../../bake/records";

export interface Progress {
  stage: string;
  done: number;
}

export interface Status {
  serial: number;
  mode: "studio" | "view";
  name: string;
  /** The recipe or the folder is a planet's, so there is a `globe` in place of a `world`. */
  planet: boolean;
  globe: number;
  /** Likewise, there is a `hex_map`. */
  hexes: boolean;
  hex_map: number;
  /** On the page of a made hex: which it is, and how many others are shown with it. */
  hex: { at: [q: number, r: number]; beside: number } | null;
  patch: (Progress & { number: number; status: "running" | "done" | "failed"; message: string }) | null;
  world: number;
  recipe: number;
  checks: number;
  working: Progress | null;
  checking: boolean;
  error: string | null;
  notices: string[];
  unsaved: boolean;
  can_undo: boolean;
  can_redo: boolean;
  conflict: boolean;
  bake:
    | (Progress & {
        job: "bake" | "export";
        status: "running" | "done" | "failed" | "cancelled";
        folder: string;
        message: string;
      })
    | null;
}

export type Window = [column: number, row: number, columns: number, rows: number];

export interface Changes {
  revision: number;
  grid: { columns: number; rows: number; cell_x: number; cell_y: number; origin: Point };
  height_range: [number, number];
  changed: Window[] | null;
  chunks: Record<string, number>;
  /** Metres east and north that a chunk is moved by, if it has an origin of its own. */
  shifts: Partial<Record<string, Point>>;
  rivers: { names: string[]; changed: River[] };
  records: WaterRecords | null;
}

/** It has only the crossings and the disks if the page has the rest. */
export type PlaceChanges = Partial<Places> & Pick<Places, "crossings"> & { revision: number; disks: Disks };

export interface Flood {
  world: number;
  max_rise: number;
  first_bank: { river: string; at: Point; rise: number } | null;
  places: { name: string; kind: "point" | "area"; at: Point; rise: number | null }[];
}

export interface Bed {
  name: string;
  points: Point[];
  width: number;
  depth: number;
  sharpness: number;
  excess: number;
  smoothing: number;
}

export type StoredBed = Omit<Bed, "width"> & { width: number | null; has_z: boolean };

export interface BedReport {
  base: number;
  file: string;
  undo_file: string;
  reverted: string[];
  lowered: number;
  raised: number;
  greatest_lowering: number;
  cut: number;
  fill: number;
  changed: Point[] | null;
  kept: number;
  notices: string[];
}

export interface Profile {
  distance: number[];
  surface: number[];
  bed: number[];
  kind: string[];
  after: (number | null)[];
  before: (number | null)[];
}

export interface Section {
  distance: number;
  at: Point;
  left: Point;
  right: Point;
  surface: number;
  width: number;
  depth: number;
  velocity: number;
  discharge: number;
  kind: string;
  offset: number[];
  before: (number | null)[];
  after: (number | null)[];
}

export interface Fault {
  river: string;
  distance: number;
  x: number;
  y: number;
  what: string;
}

export interface Report {
  checks: { name: string; rule: string; faults: Fault[] }[];
  figures: { cut: number; fill: number };
}

export interface Pin {
  at: Point;
  position?: boolean;
  level?: number;
  width?: number;
}

export interface Values {
  river?: {
    name?: string;
    sketch: Point[];
    valley?: Point[];
    width?: number | [number, number];
    corridor?: number;
    meander?: number;
    carve?: { style?: string };
    pin?: Pin[];
  }[];
  lake?: { name?: string; at: Point; level: number }[];
  spring?: { name?: string; at: Point; discharge?: number }[];
  /** A string in place of points is the path of their file. */
  protect?: { name?: string; area: Point[] | string }[];
  road?: {
    name?: string;
    line: Point[] | string;
    width?: number;
    state?: string;
    crossing?: string;
    clearance?: number;
    max_grade?: number;
    side_slope?: number;
  }[];
  place?: { name?: string; at: Point }[];
  /** The page's own, and no part of the recipe: the bed that is being drawn for terraforming. */
  bed?: Bed[];
  terrain?: { file?: string };
  network?: { min_catchment?: number; rainfall?: number | string; rainfall_range?: number[] };
}

export interface Recipe {
  revision: number;
  text: string;
  outside_text: string | null;
  bake_folder: string;
  values: Values | null;
  rivers: {
    name: string;
    sketch_file: string | null;
    corridor: number;
    width: [number, number] | null;
    style: string;
  }[];
  min_catchment: number | null;
  kept?: string;
}

export type Path = (string | number)[];

export interface Operation {
  op: "set" | "append" | "insert" | "remove";
  path: Path;
  value?: unknown;
}
