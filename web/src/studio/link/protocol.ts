// The answers of docs/studio-protocol.md, as far as the page reads them.
import type { Point, River, WaterRecords } from "../../bake/records";

export interface Progress {
  stage: string;
  done: number;
}

export interface Status {
  serial: number;
  mode: "studio" | "view";
  name: string;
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
  bake: (Progress & { status: "running" | "done" | "failed" | "cancelled"; folder: string; message: string }) | null;
}

export type Window = [column: number, row: number, columns: number, rows: number];

export interface Changes {
  revision: number;
  grid: { columns: number; rows: number; cell_x: number; cell_y: number; origin: Point };
  height_range: [number, number];
  changed: Window[] | null;
  chunks: Record<string, number>;
  rivers: { names: string[]; changed: River[] };
  records: WaterRecords | null;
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
