import { BufferGeometry, Float32BufferAttribute, type Mesh, Vector3 } from "three";
import type { Heights } from "./heights";
import { Shore } from "./shore";

/** Quads along a side of a tile. */
export const tileQuads = 64;

/** A square of the terrain that takes every `stride`th sample from a north-west corner. */
export interface Square {
  column: number;
  row: number;
  stride: number;
}

/** What tiles are made from. */
export interface Land {
  heights: Heights;
  /** Cells to leave out, each as the index of its north-west sample. */
  holes: ReadonlySet<number>;
  surface: readonly Mesh[];
}

/** The shore on a square's vertices and on a margin round them, so that neighbours agree. */
export interface SquareShore {
  shore: Shore;
  margin: number;
  /** Metres from water beyond which it has no effect. */
  reach: number;
}

export function shoreOf({ heights, surface }: Land, { column, row, stride }: Square): SquareShore {
  const reach = Math.min(16, 48 * heights.cell);
  const [stepX, stepZ] = [stride * heights.cellX, stride * heights.cellY];
  const margin = Math.ceil(reach / Math.min(stepX, stepZ));
  const [x, z] = [heights.xOf(column) - margin * stepX, heights.zOf(row) - margin * stepZ];
  return { shore: new Shore({ x, z, stepX, stepZ, size: tileQuads + 1 + 2 * margin }, surface), margin, reach };
}

function normalAt(heights: Heights, column: number, row: number, stride: number): number[] {
  const rise = (across: number, down: number) =>
    heights.at(column + across, row + down) - heights.at(column - across, row - down) || 0;
  return new Vector3(-rise(stride, 0) / heights.cellX, 2 * stride, -rise(0, stride) / heights.cellY)
    .normalize()
    .toArray();
}

/** The lowest sample on a cross through a vertex, so that a coarse tile does not bury a channel. */
function lowestNear(heights: Heights, column: number, row: number, stride: number): number {
  let lowest = heights.at(column, row);
  for (let offset = -(stride >> 1); offset <= stride >> 1; offset++) {
    lowest = Math.min(lowest, heights.at(column + offset, row), heights.at(column, row + offset));
  }
  return lowest;
}

/**
 * Positions are from the square's corner. The attribute `shore` holds the nearness to water, from 1 in it to 0, and
 * the height over it. An extra ring of vertices hangs down as a skirt, which closes the gaps between two strides.
 */
export function tileGeometry(land: Land, square: Square, { shore, margin, reach }: SquareShore): BufferGeometry {
  const { heights, holes } = land;
  const { stride } = square;
  const across = Math.min(tileQuads, Math.ceil((heights.columns - 1 - square.column) / stride));
  const down = Math.min(tileQuads, Math.ceil((heights.rows - 1 - square.row) / stride));
  const width = across + 3;
  const [positions, normals, shores, index, holed]: number[][] = [[], [], [], [], []];
  const known: boolean[] = [];

  for (let j = -1; j <= down + 1; j++) {
    for (let i = -1; i <= across + 1; i++) {
      const [u, v] = [Math.max(0, Math.min(i, across)), Math.max(0, Math.min(j, down))];
      const column = Math.min(square.column + u * stride, heights.columns - 1);
      const row = Math.min(square.row + v * stride, heights.rows - 1);
      const slot = (v + margin) * (tileQuads + 1 + 2 * margin) + u + margin;
      const distance = shore.distance[slot];
      const height = distance === 0 ? lowestNear(heights, column, row, stride) : heights.at(column, row);
      const skirt = u === i && v === j ? 0 : stride * heights.cell;
      positions.push(heights.xOf(column - square.column), (height || 0) - skirt, (row - square.row) * heights.cellY);
      normals.push(...normalAt(heights, column, row, stride));
      shores.push(Math.max(0, 1 - distance / reach), shore.hasWater ? height - shore.level[slot] || 0 : reach);
      known.push(!Number.isNaN(height));
      holed.push(stride === 1 && holes.has(row * heights.columns + column) ? 1 : 0);
    }
  }

  // A skirt would stand across a culvert's barrel, so it goes with the cell on either side of it.
  const besideHole = (i: number, j: number) =>
    stride === 1 && holes.has((square.row + j - 1) * heights.columns + square.column + i - 1);
  for (let j = 0; j < down + 2; j++) {
    for (let i = 0; i < across + 2; i++) {
      const [nw, ne, sw, se] = [j * width + i, j * width + i + 1, (j + 1) * width + i, (j + 1) * width + i + 1];
      const inner = Math.max(1, Math.min(j, down)) * width + Math.max(1, Math.min(i, across));
      if (holed[inner] || besideHole(i, j)) continue;
      if (known[nw] && known[ne] && known[sw] && known[se]) index.push(nw, sw, se, nw, se, ne);
    }
  }

  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new Float32BufferAttribute(normals, 3))
    .setAttribute("shore", new Float32BufferAttribute(shores, 2))
    .setIndex(index);
}
