import type { Point, Point3 } from "../bake/records";

/** Where a camera looks, and from where. */
export interface View {
  /** A map point. With no height, it is on the water or the ground, whichever is higher. */
  at: Point | Point3;
  /** Metres from the camera to that point. */
  distance: number;
  /** The way that the camera faces, in degrees clockwise from north. */
  bearing: number;
  /** Degrees that it looks down. */
  pitch: number;
}

/** The looks after `dry` colour the surface by its vertices alone, and so need no backdrop. */
export const looks = ["shaded", "plain", "dry", "chart", "depth", "foam", "flow", "uv"] as const;
export type Look = (typeof looks)[number];

export interface Style {
  look: Look;
  wireframe: boolean;
  /** The surface's level of detail; 0 is the full mesh. */
  lod: number;
}
