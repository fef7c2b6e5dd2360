import { BufferAttribute, BufferGeometry, Group, Mesh, type Sphere } from "three";
import { layers } from "./backdrop";
import { type Ground, patchSide, type Square, tileQuads } from "./ground";
import type { Style } from "./view";
import type { WaterMaterials } from "./water-materials";

/** The first-flood map on the samples of a patch, with NaN where it has no value. */
export interface FloodPatch {
  rise: Float32Array;
  reference: Float32Array;
  share: Float32Array;
}

/** A rise that no slider reaches. */
const never = 1e9;
const around = [0, -1, 1, -patchSide, patchSide, -patchSide - 1, patchSide + 1];

/**
 * The water over a square of the terrain, for every rise up to `greatest`. It has the terrain's own vertices and
 * diagonals, so its shore is where the two meet.
 */
export function floodTile(
  ground: Ground,
  square: Square,
  heights: Float32Array,
  flood: FloodPatch,
  greatest: number,
): Mesh {
  const { stride } = square;
  const [lastColumn, lastRow] = [ground.columns - 1 - square.column, ground.rows - 1 - square.row];
  const [across, down] = [lastColumn, lastRow].map((last) => Math.min(tileQuads, Math.ceil(last / stride)) + 1);
  const [positions, firsts] = [0, 1].map(() => new BufferAttribute(new Float32Array(3 * across * down), 3));
  const index: number[] = [];
  for (let vertex = 0; vertex < across * down; vertex++) {
    const [i, j] = [vertex % across, Math.floor(vertex / across)];
    const sample = (j + 1) * patchSide + i + 1;
    const [x, z] = [Math.min(i * stride, lastColumn) * ground.cellX, Math.min(j * stride, lastRow) * ground.cellY];
    positions.setXYZ(vertex, x, heights[sample] || 0, z);
    // A coarse tile's dry vertices are too far from the water to have a level of their own.
    const levelled = sample + (around.find((step) => !Number.isNaN(flood.reference[sample + step])) ?? 0);
    const rise = Number.isNaN(flood.rise[sample]) ? never : flood.rise[sample];
    firsts.setXYZ(vertex, rise, flood.reference[levelled] || 0, flood.share[levelled] || 0);
    if (i === 0 || j === 0) continue;
    if (
      Number.isNaN(
        heights[sample] + heights[sample - 1] + heights[sample - patchSide] + heights[sample - patchSide - 1],
      )
    )
      continue;
    const [nw, ne, sw, se] = [vertex - across - 1, vertex - across, vertex - 1, vertex];
    for (const triangle of [
      [nw, sw, se],
      [nw, se, ne],
    ]) {
      if (triangle.some((corner) => firsts.getX(corner) < never)) index.push(...triangle);
    }
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", positions)
    .setAttribute("first", firsts)
    .setIndex(index);
  geometry.computeBoundingSphere();
  (geometry.boundingSphere as Sphere).radius += greatest;
  const mesh = new Mesh(geometry);
  mesh.position.set(ground.xOf(square.column), 0, ground.zOf(square.row));
  mesh.layers.set(layers.water);
  mesh.receiveShadow = true;
  return mesh;
}

/** The rivers in flood. A new rise changes one uniform, and no geometry. */
export class Flood {
  readonly object = new Group();

  constructor(private readonly materials: WaterMaterials) {}

  /** Metres. */
  set rise(metres: number) {
    this.materials.rise.value = metres;
  }

  show(tiles: readonly Mesh[]): void {
    this.object.clear();
    for (const tile of tiles) this.object.add(tile);
  }

  setStyle({ look }: Style): void {
    for (const tile of this.object.children as Mesh[])
      tile.material = this.materials.floods[look === "shaded" ? look : "chart"];
  }
}
