import { fromArrayBuffer } from "geotiff";
import { MathUtils, type Vector3 } from "three";
import type { Point } from "../bake/records";
import { Ground, type Patch, patchSide, type Square } from "./ground";

/** Ground whose samples are all in memory, north row first, with NaN for NoData. */
export class Heights extends Ground {
  private readonly patches = new Map<string, Patch>();

  constructor(
    readonly samples: Float32Array,
    ...grid: ConstructorParameters<typeof Ground>
  ) {
    super(...grid);
  }

  static async fromGeoTiff(bytes: ArrayBuffer): Promise<Heights> {
    const image = await (await fromArrayBuffer(bytes)).getImage();
    const [samples] = await image.readRasters();
    const [west, north] = image.getOrigin();
    const [cellX, cellY] = image.getResolution().map(Math.abs);
    const origin: Point = [west + cellX / 2, north - (image.getHeight() - 0.5) * cellY];
    return new Heights(samples as Float32Array, image.getWidth(), image.getHeight(), cellX, cellY, origin);
  }

  patch(square: Square): Patch {
    const key = `${square.column} ${square.row} ${square.stride}`;
    const patch = this.patches.get(key) ?? this.cut(square);
    this.patches.set(key, patch);
    return patch;
  }

  under(point: Vector3): number {
    const place = this.gridPlace(point);
    if (!place) return Number.NaN;
    const [column, row] = place.map(Math.floor);
    const along = (r: number) => MathUtils.lerp(this.at(column, r), this.at(column + 1, r), place[0] - column);
    return MathUtils.lerp(along(row), along(row + 1), place[1] - row);
  }

  /** Beyond the map, the nearest sample. */
  private at(column: number, row: number): number {
    const { clamp } = MathUtils;
    return this.samples[clamp(row, 0, this.rows - 1) * this.columns + clamp(column, 0, this.columns - 1)];
  }

  private lowestNear(column: number, row: number, stride: number): number {
    let lowest = this.at(column, row);
    for (let offset = -(stride >> 1); offset <= stride >> 1; offset++) {
      lowest = Math.min(lowest, this.at(column + offset, row), this.at(column, row + offset));
    }
    return lowest;
  }

  private cut({ column, row, stride }: Square): Patch {
    const plane = (read: (column: number, row: number) => number) =>
      Float32Array.from({ length: patchSide ** 2 }, (_, slot) =>
        read(column + ((slot % patchSide) - 1) * stride, row + (Math.floor(slot / patchSide) - 1) * stride),
      );
    const heights = plane((c, r) => this.at(c, r));
    return { heights, lowest: plane((c, r) => this.lowestNear(c, r, stride)), before: heights };
  }
}
