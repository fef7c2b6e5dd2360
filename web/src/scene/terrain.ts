import { Box3, type Frustum, Group, type Material, Mesh, Vector3 } from "three";
import type { Cell } from "../bake/records";
import { type Ground, type Patch, type Square, tileQuads } from "./ground";
import { type Land, type SquareShore, shoreOf, shoreReach, tileGeometry } from "./terrain-tile";

/** A tile is split when the camera is within this many of its sides. Channels need more detail than hills. */
const splitWithin = { dry: 1.5, wet: 3.5 };

interface Tile {
  /** In plan, at any height. */
  bounds: Box3;
  /** Round its ground, with room for what its samples miss. A tile that is out of view is not split. */
  solid: Box3;
  shore: SquareShore;
  /** What the mesh was made from. */
  patch?: Patch;
  mesh?: Mesh;
}

/** The ground as a quadtree of tiles, made when they are first needed and freed when they no longer are. */
export class Terrain {
  readonly object = new Group();
  /** Scales the distances at which tiles split. */
  detail = 1;
  /** Leaves out the shores and the holes. Change it only together with the ground's patches. */
  dry = false;
  /** The squares that the last `update` chose. They cover the map. */
  shown: { square: Square; patch: Patch }[] = [];
  private tiles = new Map<string, Tile>();
  private land: Land;

  constructor(
    ground: Ground,
    public material: Material,
  ) {
    this.land = { ground, holes: new Set(), surface: [] };
  }

  /** The water colours the ground near it, and its culverts make holes. `changed` is where they differ, if known. */
  setWater(surface: readonly Mesh[], holes: readonly Cell[], changed?: readonly Box3[]): void {
    const { ground } = this.land;
    this.land = { ground, surface, holes: new Set(holes.map(([column, row]) => row * ground.columns + column)) };
    const touched = changed?.map((box) => box.clone().expandByScalar(shoreReach(ground)));
    for (const [key, tile] of this.tiles) {
      if (touched && !touched.some((box) => box.intersectsBox(tile.bounds))) continue;
      tile.mesh?.geometry.dispose();
      this.tiles.delete(key);
    }
  }

  /** Chooses the tiles for a camera. A tile stands in for its quarters until the ground has all four. */
  update(eye: Vector3, target: Vector3, view: Frustum): void {
    const { ground } = this.land;
    const visited = new Map<string, Tile>();
    const distance = eye.distanceTo(target);
    this.object.clear();
    this.shown = [];
    const visit = (square: Square, patch: Patch) => {
      const key = `${square.column} ${square.row} ${square.stride}`;
      const tile = this.tiles.get(key) ?? this.tileOf(square, patch);
      visited.set(key, tile);
      const side = tileQuads * square.stride * ground.cell;
      const reach = side * this.detail * splitWithin[tile.shore.shore.hasWater ? "wet" : "dry"];
      const near = Math.hypot(tile.bounds.distanceToPoint(eye), eye.y - target.y) < reach;
      // What is looked at has every sample, unless they are much smaller than a pixel.
      const watched = tile.bounds.distanceToPoint(target) < side / 2 && distance < 8 * side * this.detail;
      const quarters =
        square.stride > 1 && (near || watched) && view.intersectsBox(tile.solid) ? this.quartersOf(square) : [];
      const patches = quarters.flatMap((quarter) => ground.patch(quarter) ?? []);
      if (quarters.length === 0 || patches.length < quarters.length) {
        this.object.add(this.meshOf(tile, square, patch));
        this.shown.push({ square, patch });
      } else for (const [at, quarter] of quarters.entries()) visit(quarter, patches[at]);
    };
    const whole = ground.patch(ground.root);
    if (whole) visit(ground.root, whole);
    for (const [key, tile] of this.tiles) {
      if (!visited.has(key)) tile.mesh?.geometry.dispose();
    }
    this.tiles = visited;
  }

  private quartersOf({ column, row, stride }: Square): Square[] {
    const { columns, rows } = this.land.ground;
    const offsets = [0, (tileQuads * stride) / 2];
    return offsets
      .flatMap((down) => offsets.map((across) => ({ column: column + across, row: row + down, stride: stride / 2 })))
      .filter((quarter) => quarter.column < columns - 1 && quarter.row < rows - 1);
  }

  private tileOf(square: Square, { heights }: Patch): Tile {
    const { ground } = this.land;
    const corner = (offset: number, y: number) =>
      new Vector3(ground.xOf(square.column + offset), y, ground.zOf(square.row + offset));
    const bounds = new Box3(corner(0, -Infinity), corner(tileQuads * square.stride, Infinity));
    const solid = bounds.clone();
    [solid.min.y, solid.max.y] = [Infinity, -Infinity];
    for (const height of heights) {
      if (height < solid.min.y) solid.min.y = height;
      if (height > solid.max.y) solid.max.y = height;
    }
    solid.expandByScalar((tileQuads * square.stride * ground.cell) / 4);
    return { bounds, solid, shore: shoreOf(this.land, square) };
  }

  private meshOf(tile: Tile, square: Square, patch: Patch): Mesh {
    if (!tile.mesh || tile.patch !== patch) {
      tile.mesh?.geometry.dispose();
      tile.patch = patch;
      const land = this.dry ? { ...this.land, surface: [], holes: new Set<number>() } : this.land;
      tile.mesh = new Mesh(tileGeometry(land, square, patch, this.dry ? shoreOf(land, square) : tile.shore));
      tile.mesh.position.set(tile.bounds.min.x, 0, tile.bounds.min.z);
      tile.mesh.updateMatrix();
      tile.mesh.matrixAutoUpdate = false;
      tile.mesh.castShadow = true;
      tile.mesh.receiveShadow = true;
    }
    tile.mesh.material = this.material;
    return tile.mesh;
  }
}
