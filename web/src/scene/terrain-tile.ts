import { BufferAttribute, BufferGeometry, MathUtils, type Mesh, Vector3 } from "three";
import { type Ground, type Patch, patchSide, type Square, tileQuads } from "./ground";
import { Shore } from "./shore";

/** What tiles are made from. */
export interface Land {
  ground: Ground;
  /** Cells to leave out, each as the index of its north-west sample. */
  holes: ReadonlySet<number>;
  surface: readonly Mesh[];
}

/** The shore on a square's vertices and on a margin round them, so that neighbours agree. */
export interface SquareShore {
  shore: Shore;
  margin: number;
}

/** Metres from water beyond which it has no effect on the ground's look. */
export const shoreReach = (ground: Ground) => Math.min(16, 48 * ground.cell);

export function shoreOf({ ground, surface }: Land, { column, row, stride }: Square): SquareShore {
  const [stepX, stepZ] = [stride * ground.cellX, stride * ground.cellY];
  const margin = Math.ceil(shoreReach(ground) / Math.min(stepX, stepZ));
  const [x, z] = [ground.xOf(column) - margin * stepX, ground.zOf(row) - margin * stepZ];
  return { shore: new Shore({ x, z, stepX, stepZ, size: tileQuads + 1 + 2 * margin }, surface), margin };
}

/**
 * Positions are from the square's corner. The attribute `land` holds the nearness to water, from 1 in it to 0, the
 * height over it, the depth of the cut, and the stride. An extra ring of vertices hangs down as a skirt, which closes
 * the gaps between two strides.
 */
export function tileGeometry(land: Land, square: Square, patch: Patch, { shore, margin }: SquareShore): BufferGeometry {
  const { ground, holes } = land;
  const { stride } = square;
  const { clamp } = MathUtils;
  const reach = shoreReach(ground);
  const across = Math.min(tileQuads, Math.ceil((ground.columns - 1 - square.column) / stride));
  const down = Math.min(tileQuads, Math.ceil((ground.rows - 1 - square.row) / stride));
  const width = across + 3;
  const count = width * (down + 3);
  const [positions, normals, lands] = [3, 3, 4].map(
    (size) => new BufferAttribute(new Float32Array(size * count), size),
  );
  const known = new Uint8Array(count);
  const normal = new Vector3();

  for (let vertex = 0; vertex < count; vertex++) {
    const [i, j] = [(vertex % width) - 1, Math.floor(vertex / width) - 1];
    const [u, v] = [clamp(i, 0, across), clamp(j, 0, down)];
    const column = Math.min(u * stride, ground.columns - 1 - square.column);
    const row = Math.min(v * stride, ground.rows - 1 - square.row);
    const sample = (v + 1) * patchSide + u + 1;
    const slot = (v + margin) * (tileQuads + 1 + 2 * margin) + u + margin;
    const distance = shore.distance[slot];
    const height = (distance === 0 ? patch.lowest : patch.heights)[sample];
    const skirt = u === i && v === j ? 0 : stride * ground.cell;
    positions.setXYZ(vertex, column * ground.cellX, (height || 0) - skirt, row * ground.cellY);
    const east = patch.heights[sample + 1] - patch.heights[sample - 1] || 0;
    const south = patch.heights[sample + patchSide] - patch.heights[sample - patchSide] || 0;
    normal.set(-east / ground.cellX, 2 * stride, -south / ground.cellY).normalize();
    normals.setXYZ(vertex, normal.x, normal.y, normal.z);
    // Down a slope, ground well away from a stream is level with some part of it, and still dry.
    const dryness = Math.min(reach, distance - 0.5 * stride * ground.cell) * Math.hypot(normal.x, normal.z) * 3;
    const overWater = shore.hasWater
      ? Math.max(height - shore.level[slot] || 0, dryness > 0 ? dryness : -reach)
      : reach;
    const cut = patch.before[sample] - patch.heights[sample] || 0;
    lands.setXYZW(vertex, Math.max(0, 1 - distance / reach), overWater, cut, stride);
    known[vertex] = Number.isNaN(height) ? 0 : 1;
  }

  const isHole = (i: number, j: number) =>
    stride === 1 && holes.size > 0 && holes.has((square.row + j - 1) * ground.columns + square.column + i - 1);
  const index: number[] = [];
  for (let j = 0; j < down + 2; j++) {
    for (let i = 0; i < across + 2; i++) {
      // A skirt would stand across a culvert's barrel, so it goes with the cell on either side of it.
      if (isHole(i, j) || isHole(clamp(i, 1, across), clamp(j, 1, down))) continue;
      const [nw, ne, sw, se] = [j * width + i, j * width + i + 1, (j + 1) * width + i, (j + 1) * width + i + 1];
      if (known[nw] && known[ne] && known[sw] && known[se]) index.push(nw, sw, se, nw, se, ne);
    }
  }

  return new BufferGeometry()
    .setAttribute("position", positions)
    .setAttribute("normal", normals)
    .setAttribute("land", lands)
    .setIndex(index);
}
