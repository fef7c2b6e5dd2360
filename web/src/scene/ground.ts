import { Box3, Vector3 } from "three";
import type { Point } from "../bake/records";

/** Quads along a side of a tile. */
export const tileQuads = 64;
/** Samples along a side of a patch: a tile's vertices, and one more all round for their normals. */
export const patchSide = tileQuads + 3;

/** A square of the terrain that takes every `stride`th sample from a north-west corner. */
export interface Square {
  column: number;
  row: number;
  stride: number;
}

/** The samples of a square, north row first, with NaN for NoData. Beyond the map, the nearest sample. */
export interface Patch {
  heights: Float32Array;
  /** The lowest sample on a cross through each, so that a coarse tile need not bury a channel. */
  lowest: Float32Array;
  /** The uncarved ground. */
  before: Float32Array;
}

/** A source of heights. The scene has glTF's axes: x east, y up and z south, from the bottom-left sample. */
export abstract class Ground {
  constructor(
    readonly columns: number,
    readonly rows: number,
    readonly cellX: number,
    readonly cellY: number,
    /** The map point of the bottom-left sample. */
    readonly origin: Point,
  ) {}

  /** The same object for as long as its samples hold, or nothing while they are on their way. */
  abstract patch(square: Square): Patch | undefined;

  /** The interpolated height under a point of the scene; NaN off the map. */
  abstract under(point: Vector3): number;

  /** The longer side of a cell. */
  get cell(): number {
    return Math.max(this.cellX, this.cellY);
  }

  /** The one square that covers the map. */
  get root(): Square {
    const levels = Math.max(0, Math.ceil(Math.log2((Math.max(this.columns, this.rows) - 1) / tileQuads)));
    return { column: 0, row: 0, stride: 2 ** levels };
  }

  /** The map in the scene, at any height. */
  get bounds(): Box3 {
    return new Box3(new Vector3(0, -Infinity, this.zOf(0)), new Vector3(this.xOf(this.columns - 1), Infinity, 0));
  }

  /** Metres along the map's longer side. */
  get extent(): number {
    return Math.max(this.xOf(this.columns - 1), -this.zOf(0));
  }

  xOf(column: number): number {
    return column * this.cellX;
  }

  zOf(row: number): number {
    return (row - this.rows + 1) * this.cellY;
  }

  /** The column and row of a point of the scene, with their fractions; nothing off the map. */
  gridPlace({ x, z }: Vector3): Point | undefined {
    const [across, down] = [x / this.cellX, z / this.cellY + this.rows - 1];
    // Rounding must not push a point of the edge over it.
    const inside = (value: number, count: number) => value > -1e-6 && value < count - 1 + 1e-6;
    if (inside(across, this.columns) && inside(down, this.rows)) return [Math.max(0, across), Math.max(0, down)];
  }

  toScene(east: number, north: number, height: number): Vector3 {
    return new Vector3(east - this.origin[0], height, this.origin[1] - north);
  }

  toMap({ x, z }: Vector3): Point {
    return [this.origin[0] + x, this.origin[1] - z];
  }
}
