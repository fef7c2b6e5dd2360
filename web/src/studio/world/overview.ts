import { DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, RedFormat, RGBAFormat, Vector4 } from "three";
import type { Point } from "../../bake/records";
import type { Ground } from "../../scene/ground";
import { getBytes } from "../link/api";
import type { Window } from "../link/protocol";
import { spillLevels } from "./spill";

const longestSide = 2049;
/** Metres of cut or fill that get the strongest colour. */
export const deepestCut = 5;
/** Metres. A shallower hollow is not offered as a lake. */
export const shallowestLake = 0.3;

export interface Hollow {
  floor: number;
  brim: number;
}

/** A value from -1 to 1 as a byte, with the finest steps near 0. The shader's `unpacked` undoes it. */
const packed = (value: number) => 128.5 + 127 * Math.sign(value || 0) * Math.sqrt(Math.min(1, Math.abs(value || 0)));

export function mapTexture(bytes: Uint8Array, columns: number, rows: number): DataTexture {
  const texture = new DataTexture(bytes, columns, rows, bytes.length === columns * rows ? RedFormat : RGBAFormat);
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

/** The scale and offset from the scene's x and z to the UVs of a picture of every `stride`th sample. */
export function mapTransform(ground: Ground, columns: number, rows: number, stride: number): Vector4 {
  const [width, length] = [columns * stride * ground.cellX, rows * stride * ground.cellY];
  return new Vector4(1 / width, 1 / length, 0.5 / columns, 0.5 / rows - ground.zOf(0) / length);
}

/** The whole map on a lattice that is finer than distant tiles, whose shading it sharpens. */
export class Overview {
  readonly stride: number;
  readonly columns: number;
  readonly rows: number;
  readonly before: Float32Array;
  /** The normal's x and z after the carve, and before it. */
  readonly normals: DataTexture;
  readonly cut: DataTexture;
  readonly transform: Vector4;
  private readonly carved: Float32Array;
  private spills?: Float32Array;

  constructor(readonly ground: Ground) {
    this.stride = Math.ceil((Math.max(ground.columns, ground.rows) - 1) / (longestSide - 1));
    this.columns = Math.ceil((ground.columns - 1) / this.stride) + 1;
    this.rows = Math.ceil((ground.rows - 1) / this.stride) + 1;
    const count = this.columns * this.rows;
    this.before = new Float32Array(count);
    this.carved = new Float32Array(count);
    this.normals = mapTexture(new Uint8Array(4 * count), this.columns, this.rows);
    this.cut = mapTexture(new Uint8Array(count), this.columns, this.rows);
    this.transform = mapTransform(ground, this.columns, this.rows, this.stride);
  }

  /** The level at which water would spill from each point of the uncarved ground. The first call takes a while. */
  get brims(): Float32Array {
    this.spills ??= spillLevels(this.before, this.columns);
    return this.spills;
  }

  /** The uncarved ground at a map point; NaN off the map. */
  floorAt(at: Point): number {
    return this.before[this.slotOf(at)] ?? Number.NaN;
  }

  hollowAt(at: Point): Hollow {
    return { floor: this.floorAt(at), brim: this.brims[this.slotOf(at)] ?? Number.NaN };
  }

  /** Fetches the parts that have changed. The answer puts them on show. */
  async refetch(changed: Window[] | null): Promise<() => void> {
    const parts = changed?.map((window) => this.partOf(window)) ?? [[0, 0, this.columns, this.rows]];
    const { stride } = this;
    const answers = await Promise.all(
      parts.map(([left, top, columns, rows]) =>
        getBytes("heights", {
          column: left * stride,
          row: top * stride,
          columns,
          rows,
          stride,
          planes: "carved,before",
        }),
      ),
    );
    return () => {
      for (const [at, part] of parts.entries()) this.paste(part, new Float32Array(answers[at]));
      for (const part of parts) this.shade(part);
      if (parts.length > 0) this.normals.needsUpdate = this.cut.needsUpdate = true;
    };
  }

  private slotOf([east, north]: Point): number {
    const place = this.ground.gridPlace(this.ground.toScene(east, north, 0));
    return place ? Math.round(place[1] / this.stride) * this.columns + Math.round(place[0] / this.stride) : -1;
  }

  /** The lattice round a window, with the neighbours whose normals it bears on. */
  private partOf([column, row, columns, rows]: Window): Window {
    const span = (from: number, count: number, limit: number) => {
      const first = MathUtils.clamp(Math.floor(from / this.stride) - 1, 0, limit - 1);
      return [first, Math.min(limit, Math.ceil((from + count) / this.stride) + 2) - first];
    };
    const [[left, width], [top, height]] = [span(column, columns, this.columns), span(row, rows, this.rows)];
    return [left, top, width, height];
  }

  private paste([left, top, columns, rows]: Window, planes: Float32Array): void {
    for (const [plane, heights] of [this.carved, this.before].entries()) {
      for (let row = 0; row < rows; row++) {
        const from = (plane * rows + row) * columns;
        const [fresh, start] = [planes.subarray(from, from + columns), (top + row) * this.columns + left];
        const differs = (height: number, at: number) => !Object.is(height, heights[start + at]);
        if (this.spills && heights === this.before && fresh.some(differs)) this.spills = undefined;
        heights.set(fresh, start);
      }
    }
  }

  private shade([left, top, columns, rows]: Window): void {
    const [normals, cut] = [this.normals.image.data as Uint8Array, this.cut.image.data as Uint8Array];
    const [runX, runZ] = [2 * this.stride * this.ground.cellX, 2 * this.stride * this.ground.cellY];
    for (let row = top; row < top + rows; row++) {
      const north = row > 0 ? this.columns : 0;
      const south = row < this.rows - 1 ? this.columns : 0;
      for (let column = left; column < left + columns; column++) {
        const slot = row * this.columns + column;
        for (let plane = 0; plane < 2; plane++) {
          const heights = plane === 0 ? this.carved : this.before;
          const x =
            (heights[column > 0 ? slot - 1 : slot] - heights[column < this.columns - 1 ? slot + 1 : slot]) / runX;
          const z = (heights[slot - north] - heights[slot + south]) / runZ;
          const length = Math.sqrt(x * x + z * z + 1);
          normals[4 * slot + 2 * plane] = packed(x / length);
          normals[4 * slot + 2 * plane + 1] = packed(z / length);
        }
        cut[slot] = packed((this.before[slot] - this.carved[slot]) / deepestCut);
      }
    }
  }
}
