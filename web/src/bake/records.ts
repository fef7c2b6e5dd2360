// The parts of rivers.json and water.json that the viewer reads. Points are map points.

export type Point = [x: number, y: number];
export type Point3 = [x: number, y: number, z: number];
/** A cell of the terrain, by the column and row of its north-west sample. */
export type Cell = [column: number, row: number];

export interface River {
  name: string;
  into: { kind: string; name?: string };
  stations: { x: number[]; y: number[]; surface: number[]; width: number[]; corridor: number[]; kind: string[] };
}

export interface Road {
  name: string;
  state: "existing" | "planned";
  width: number;
  line: Point[];
}

export interface Crossing {
  road: string;
  /** Null for the sea. */
  water: string | null;
  kind: "bridge" | "ford" | "culvert";
  at: Point3;
  span: number;
  deck: number;
  clearance: number;
  abutments: [Point3, Point3];
}

/** What stands beside the water. */
export interface Places {
  protected: { name: string; parts: { outline: Point[]; holes: Point[][] }[] }[];
  roads: Road[];
  places: { name: string; at: Point; disk?: string | null }[];
  crossings: Crossing[];
}

/** A place that a disk asked for. `At` is a point of a map or of a planet. */
export interface DiskPlace<At = Point> {
  name: string;
  disk: string;
  at: At;
  radius: number;
  /** It ends where it starts. */
  footprint: At[];
  figures: { what: string; measured: string; asked: string }[];
}

export interface ForcedFeature<At = Point> {
  name: string;
  disk: string | null;
  kind: "patch" | "hill" | "river";
  /** Its outline, which ends where it starts, or a river's sketch. */
  line: At[];
}

export interface Disks {
  places: DiskPlace[];
  features: ForcedFeature[];
}

export const noPlaces: Places = { protected: [], roads: [], places: [], crossings: [] };

export interface Solution extends Partial<Places> {
  origin: Point;
  rivers: River[];
  lakes?: { name: string; level: number; outlet?: string | null }[];
}

export interface WaterRecords {
  waterfalls: { river: string; lip: Point3; landing: Point3; width: number }[];
  culverts: { river: string; at: Point3; inward: Point; span: number; hole: Cell[] }[];
}
