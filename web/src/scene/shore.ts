import { Box3, type Mesh, Vector3 } from "three";

/** Evenly spaced points in the scene's plan, row by row. */
export interface Lattice {
  x: number;
  z: number;
  stepX: number;
  stepZ: number;
  /** Points along each side. */
  size: number;
}

const knownBounds = new WeakMap<Mesh, Box3>();

/** Water does not move, and each tile asks about each chunk. */
function boundsOf(mesh: Mesh): Box3 {
  const bounds = knownBounds.get(mesh) ?? new Box3().setFromObject(mesh);
  knownBounds.set(mesh, bounds);
  return bounds;
}

/** For each point of a lattice, how far away the nearest water is, and how high it stands. */
export class Shore {
  /** Metres; infinite if no water is on the lattice. */
  readonly distance: Float32Array;
  readonly level: Float32Array;
  readonly hasWater: boolean;

  constructor(
    private readonly lattice: Lattice,
    surface: readonly Mesh[],
  ) {
    const { x, z, stepX, stepZ, size } = lattice;
    this.distance = new Float32Array(size * size).fill(Infinity);
    this.level = new Float32Array(size * size);
    const area = new Box3(new Vector3(x, -Infinity, z), new Vector3(x + size * stepX, Infinity, z + size * stepZ));
    for (const mesh of surface) {
      if (boundsOf(mesh).intersectsBox(area)) this.addMesh(mesh);
    }
    this.hasWater = this.distance.includes(0);
    if (this.hasWater) {
      this.spread(1);
      this.spread(-1);
    }
  }

  private addMesh({ geometry, matrixWorld }: Mesh): void {
    const { x, z, stepX, stepZ } = this.lattice;
    const corners = [new Vector3(), new Vector3(), new Vector3()] as const;
    const { position } = geometry.attributes;
    const index = geometry.index?.array ?? [];
    for (let at = 0; at < index.length; at++) {
      const corner = corners[at % 3].fromBufferAttribute(position, index[at]).applyMatrix4(matrixWorld);
      corner.set((corner.x - x) / stepX, corner.y, (corner.z - z) / stepZ);
      if (at % 3 === 2) this.addTriangle(...corners);
    }
  }

  private addTriangle(a: Vector3, b: Vector3, c: Vector3): void {
    const last = this.lattice.size - 1;
    const west = Math.max(0, Math.ceil(Math.min(a.x, b.x, c.x)));
    const east = Math.min(last, Math.max(a.x, b.x, c.x));
    const north = Math.max(0, Math.ceil(Math.min(a.z, b.z, c.z)));
    const south = Math.min(last, Math.max(a.z, b.z, c.z));
    const area = (b.x - a.x) * (c.z - a.z) - (c.x - a.x) * (b.z - a.z);
    // A stream can pass between the points, so a corner also marks the nearest.
    this.mark(Math.round(a.x), Math.round(a.z), a.y, false);
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) {
        const towardsB = ((column - a.x) * (c.z - a.z) - (c.x - a.x) * (row - a.z)) / area;
        const towardsC = ((b.x - a.x) * (row - a.z) - (column - a.x) * (b.z - a.z)) / area;
        if (towardsB >= 0 && towardsC >= 0 && towardsB + towardsC <= 1) {
          this.mark(column, row, a.y + towardsB * (b.y - a.y) + towardsC * (c.y - a.y), true);
        }
      }
    }
  }

  private mark(column: number, row: number, level: number, exact: boolean): void {
    const { size } = this.lattice;
    if (column < 0 || row < 0 || column >= size || row >= size) return;
    const slot = row * size + column;
    if (exact || this.distance[slot] > 0) this.level[slot] = level;
    this.distance[slot] = 0;
  }

  /** One pass of a chamfer distance transform, which carries the level along. */
  private spread(way: 1 | -1): void {
    const { stepX, stepZ, size } = this.lattice;
    const { distance, level } = this;
    const diagonal = Math.hypot(stepX, stepZ);
    const offer = (slot: number, from: number, gap: number) => {
      if (distance[from] + gap < distance[slot]) {
        distance[slot] = distance[from] + gap;
        level[slot] = level[from];
      }
    };
    for (let count = 0; count < size * size; count++) {
      const slot = way > 0 ? count : size * size - 1 - count;
      const along = count % size;
      if (along > 0) offer(slot, slot - way, stepX);
      if (count < size) continue;
      offer(slot, slot - way * size, stepZ);
      if (along > 0) offer(slot, slot - way * (size + 1), diagonal);
      if (along < size - 1) offer(slot, slot - way * (size - 1), diagonal);
    }
  }
}
