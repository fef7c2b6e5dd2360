import { fromArrayBuffer } from "geotiff";
import { MathUtils, Vector3 } from "three";
import type { Point } from "../bake/records";

/**
 * The ground's samples, north row first, with NaN for NoData.
 * The scene has glTF's axes: x east, y up and z south, from the bottom-left sample.
 */
export class Heights {
  constructor(
    readonly samples: Float32Array,
    readonly columns: number,
    readonly rows: number,
    readonly cellX: number,
    readonly cellY: number,
    /** The map point of the bottom-left sample. */
    readonly origin: Point,
  ) {}

  static async fromGeoTiff(bytes: ArrayBuffer): Promise<Heights> {
    const image = await (await fromArrayBuffer(bytes)).getImage();
    const [samples] = await image.readRasters();
    const [west, north] = image.getOrigin();
    const [cellX, cellY] = image.getResolution().map(Math.abs);
    const origin: Point = [west + cellX / 2, north - (image.getHeight() - 0.5) * cellY];
    return new Heights(samples as Float32Array, image.getWidth(), image.getHeight(), cellX, cellY, origin);
  }

  /** The longer side of a cell. */
  get cell(): number {
    return Math.max(this.cellX, this.cellY);
  }

  /** Beyond the map, the nearest sample. */
  at(column: number, row: number): number {
    const { clamp } = MathUtils;
    return this.samples[clamp(row, 0, this.rows - 1) * this.columns + clamp(column, 0, this.columns - 1)];
  }

  xOf(column: number): number {
    return column * this.cellX;
  }

  zOf(row: number): number {
    return (row - this.rows + 1) * this.cellY;
  }

  /** The interpolated height under a point of the scene; NaN off the map. */
  under({ x, z }: Vector3): number {
    const across = x / this.cellX;
    const down = z / this.cellY + this.rows - 1;
    if (across < 0 || down < 0 || across > this.columns - 1 || down > this.rows - 1) return Number.NaN;
    const column = Math.floor(across);
    const row = Math.floor(down);
    const along = (r: number) => MathUtils.lerp(this.at(column, r), this.at(column + 1, r), across - column);
    return MathUtils.lerp(along(row), along(row + 1), down - row);
  }

  toScene(east: number, north: number, height: number): Vector3 {
    return new Vector3(east - this.origin[0], height, this.origin[1] - north);
  }
}
