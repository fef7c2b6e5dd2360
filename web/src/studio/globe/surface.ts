import { Frustum, Group, Matrix4, type PerspectiveCamera, type Ray, Raycaster, Vector3 } from "three";
import { fetchFailed, getBytes } from "../link/api";
import type { Globe } from "./records";
import { type Address, type Looks, Tile } from "./tile";

/** A browser opens six connections, and the state and the read-out need one each. */
const mostCalls = 4;
/** Tiles whose quarters are kept, of which each takes about a megabyte. */
const mostSplit = 400;
/** Metres between samples, below which a tile is not split. */
const finestSpacing = 0.5;

const quartersOf = ({ face, level, x, y }: Address): Address[] =>
  [0, 1, 2, 3].map((at) => ({ face, level: level + 1, x: 2 * x + (at % 2), y: 2 * y + (at >> 1) }));

/** One revision of a planet, as a quadtree of tiles on each face of the cube. */
export class Surface {
  readonly object = new Group();
  private roots: Tile[] = [];
  private leaves: Tile[] = [];
  private readonly split = new Set<Tile>();
  private readonly asked = new Set<Tile>();
  private pass = 0;
  /** It is out of date or cannot be reached, so nothing more is fetched. */
  private closed = false;

  constructor(
    readonly globe: Globe,
    private readonly looks: Looks,
    private readonly arrived: () => void,
  ) {}

  get loading(): boolean {
    return this.asked.size > 0;
  }

  /** Fetches the whole planet at its coarsest. */
  async load(progress: (share: number) => void): Promise<void> {
    const all = [0, 1, 2, 3, 4, 5].flatMap((face) => quartersOf({ face, level: 0, x: 0, y: 0 }));
    const queue = all.values();
    const drain = async () => {
      for (const address of queue) {
        const quarters = await this.fetchQuarters(address);
        this.roots.push(...quarters);
        progress(this.roots.length / 4 / all.length);
      }
    };
    progress(0);
    await Promise.all(Array.from({ length: mostCalls }, drain));
    this.leaves = this.roots;
  }

  /** Shows the tiles whose samples are about `angle` radians apart in the camera, and asks for those that it lacks. */
  choose(camera: PerspectiveCamera, angle: number): void {
    const view = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    const frustum = new Frustum().setFromProjectionMatrix(view);
    const wanted: [coarseness: number, tile: Tile][] = [];
    this.pass++;
    this.leaves = [];
    this.object.clear();
    const visit = (tile: Tile) => {
      const seen = frustum.intersectsSphere(tile.bounds) && !this.isBelowHorizon(tile, camera.position);
      const coarseness = seen && tile.spacing > finestSpacing ? coarsenessOf(tile, camera.position) / angle : 0;
      if (coarseness > 1 && tile.quarters) {
        tile.splitAt = this.pass;
        tile.quarters.forEach(visit);
        return;
      }
      if (coarseness > 1 && !this.asked.has(tile)) wanted.push([coarseness, tile]);
      if (seen) this.object.add(tile.mesh);
      this.leaves.push(tile);
    };
    this.roots.forEach(visit);
    wanted.sort(([a], [b]) => b - a);
    for (const [, tile] of wanted.slice(0, this.closed ? 0 : mostCalls - this.asked.size)) this.refine(tile);
    this.prune();
  }

  /** Where a ray first meets the ground or the water. */
  hit(ray: Ray): Vector3 | undefined {
    const caster = new Raycaster(ray.origin, ray.direction);
    const met = this.leaves.filter(({ bounds }) => ray.intersectsSphere(bounds)).map(({ mesh }) => mesh);
    return caster.intersectObjects(met, false)[0]?.point;
  }

  /** Metres from the planet's centre to its surface. */
  radiusAt(direction: Vector3): number | undefined {
    // A little aside, since a ray can slip between two tiles.
    const from = new Vector3(3e-10, 5e-10, 7e-10).add(direction).normalize();
    const top = from.clone().multiplyScalar(1.5 * this.globe.radius + this.globe.highest);
    return this.hit(new Raycaster(top, from.negate()).ray)?.length();
  }

  dispose(): void {
    this.closed = true;
    this.object.removeFromParent();
    for (const root of this.roots) root.dispose();
  }

  private isBelowHorizon({ bounds, up }: Tile, eye: Vector3): boolean {
    const { radius, highest } = this.globe;
    const dip = (height: number) => Math.acos(Math.min(1, radius / height));
    return up.angleTo(eye) - (1.1 * bounds.radius) / radius > dip(eye.length()) + dip(radius + highest);
  }

  private async fetchQuarters(address: Address): Promise<Tile[]> {
    const bytes = await getBytes("globe-tiles", { globe: this.globe.revision, ...address });
    let start = 0;
    return quartersOf(address).map((quarter) => {
      const tile = new Tile(quarter, bytes, start, this.looks);
      start += tile.byteLength;
      return tile;
    });
  }

  private async refine(tile: Tile): Promise<void> {
    this.asked.add(tile);
    try {
      tile.quarters = await this.fetchQuarters(tile.address);
      tile.splitAt = this.pass;
      this.split.add(tile);
    } catch (error) {
      this.closed = true;
      fetchFailed(error as Error);
    }
    this.asked.delete(tile);
    this.arrived();
  }

  /** Drops the quarters that have gone unused for longest, the finest first. */
  private prune(): void {
    if (this.split.size <= mostSplit) return;
    const unused = [...this.split].filter(({ splitAt }) => splitAt < this.pass);
    unused.sort((a, b) => a.splitAt - b.splitAt || b.address.level - a.address.level);
    for (const tile of unused.slice(0, this.split.size - mostSplit)) {
      for (const quarter of tile.quarters ?? []) quarter.dispose();
      tile.quarters = undefined;
      this.split.delete(tile);
    }
  }
}

/** The radians between a tile's nearest samples. Ground that is seen at a slant needs fewer. */
function coarsenessOf({ bounds, spacing, up }: Tile, eye: Vector3): number {
  const toEye = eye.clone().sub(bounds.center);
  const range = toEye.length();
  const facing = Math.min(1, Math.max(0.1, (toEye.dot(up) + bounds.radius / 2) / range));
  return (spacing * Math.sqrt(facing)) / Math.max(range - bounds.radius, spacing);
}
