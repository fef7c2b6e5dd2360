import { Box3, Group, type Material, Mesh, Vector3 } from "three";
import type { Cell } from "../bake/records";
import type { Heights } from "./heights";
import { type Land, type Square, type SquareShore, shoreOf, tileGeometry, tileQuads } from "./terrain-tile";

/** A tile is split when the camera is within this many of its sides. Channels need more detail than hills. */
const splitWithin = { dry: 1.5, wet: 3.5 };

interface Tile extends Square {
  bounds: Box3;
  shore: SquareShore;
  mesh?: Mesh;
}

/** The ground as a quadtree of tiles, made when they are first needed and freed when they no longer are. */
export class Terrain {
  readonly object = new Group();
  private tiles = new Map<string, Tile>();
  private land: Land;

  constructor(
    heights: Heights,
    private readonly material: Material,
  ) {
    this.land = { heights, holes: new Set(), surface: [] };
  }

  /** The water colours the ground near it, and its culverts make holes. */
  setWater(surface: readonly Mesh[], holes: readonly Cell[]): void {
    const { heights } = this.land;
    this.land = { heights, surface, holes: new Set(holes.map(([column, row]) => row * heights.columns + column)) };
    this.invalidate();
  }

  /** Forgets the tiles that touch a box of the scene, or all, after the heights there have changed. */
  invalidate(changed?: Box3): void {
    for (const [key, tile] of this.tiles) {
      if (changed && !changed.intersectsBox(tile.bounds)) continue;
      tile.mesh?.geometry.dispose();
      this.tiles.delete(key);
    }
  }

  /** Chooses the tiles for a camera. Those round its target have every sample. */
  update(eye: Vector3, target: Vector3): void {
    const { columns, rows, cell } = this.land.heights;
    const visited = new Map<string, Tile>();
    this.object.clear();
    const visit = (square: Square) => {
      const { column, row, stride } = square;
      if (column >= columns - 1 || row >= rows - 1) return;
      const key = `${column} ${row} ${stride}`;
      const tile = this.tiles.get(key) ?? this.tileOf(square);
      visited.set(key, tile);
      const side = tileQuads * stride * cell;
      const plan = (point: Vector3) => tile.bounds.distanceToPoint(point);
      const near =
        Math.hypot(plan(eye), eye.y - target.y) < side * splitWithin[tile.shore.shore.hasWater ? "wet" : "dry"];
      if (stride === 1 || !(near || plan(target) < side / 2)) {
        this.object.add(this.meshOf(tile));
        return;
      }
      const half = (tileQuads * stride) / 2;
      for (const down of [0, half]) {
        for (const across of [0, half]) visit({ column: column + across, row: row + down, stride: stride / 2 });
      }
    };
    const levels = Math.max(0, Math.ceil(Math.log2((Math.max(columns, rows) - 1) / tileQuads)));
    visit({ column: 0, row: 0, stride: 2 ** levels });
    for (const [key, tile] of this.tiles) {
      if (!visited.has(key)) tile.mesh?.geometry.dispose();
    }
    this.tiles = visited;
  }

  private tileOf(square: Square): Tile {
    const { heights } = this.land;
    const corner = (offset: number, y: number) =>
      new Vector3(heights.xOf(square.column + offset), y, heights.zOf(square.row + offset));
    const bounds = new Box3(corner(0, -Infinity), corner(tileQuads * square.stride, Infinity));
    return { ...square, bounds, shore: shoreOf(this.land, square) };
  }

  private meshOf(tile: Tile): Mesh {
    if (!tile.mesh) {
      tile.mesh = new Mesh(tileGeometry(this.land, tile, tile.shore), this.material);
      tile.mesh.position.set(tile.bounds.min.x, 0, tile.bounds.min.z);
      tile.mesh.castShadow = true;
      tile.mesh.receiveShadow = true;
    }
    return tile.mesh;
  }
}
