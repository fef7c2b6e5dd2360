import type { Mesh } from "three";
import { floodTile } from "../../scene/flood";
import { type Patch, patchSide, type Square } from "../../scene/ground";
import type { Stage } from "../../scene/stage";
import { fetchFailed, getBytes } from "../link/api";
import type { Flood } from "../link/protocol";
import { keyOf, patchQuery } from "./remote-ground";

/** The ground's tiles come first. */
const fetchesAtOnce = 3;
/** About 50 MB. */
const tilesKept = 400;

/** Keeps a tile of the flood over each tile of the terrain. */
export class FloodTiles {
  private flood?: Flood;
  /** With no mesh where the flood does not reach. */
  private tiles = new Map<string, Mesh | undefined>();
  private fetching = new Set<string>();

  constructor(
    private readonly stage: Stage,
    private readonly onArrival: () => void,
  ) {}

  get loading(): boolean {
    return this.fetching.size > 0;
  }

  /** Call it once the terrain has chosen its tiles. The last full set stays on show until the next has come. */
  update(flood: Flood | undefined): void {
    const { stage } = this;
    if (flood !== this.flood) {
      this.flood = flood;
      stage.flood.show([]);
      for (const mesh of this.tiles.values()) mesh?.geometry.dispose();
      [this.tiles, this.fetching] = [new Map(), new Set()];
    }
    if (!flood || !stage.flood.object.visible || this.fetchMissing(flood)) return;
    const shown = new Set(stage.terrain.shown.map(({ square }) => keyOf(square)));
    stage.flood.show([...shown].flatMap((key) => this.tiles.get(key) ?? []));
    for (const [key, mesh] of this.tiles) {
      if (this.tiles.size <= tilesKept) break;
      if (shown.has(key)) continue;
      mesh?.geometry.dispose();
      this.tiles.delete(key);
    }
  }

  /** Says whether any is missing. */
  private fetchMissing(flood: Flood): boolean {
    const missing = this.stage.terrain.shown.filter(({ square }) => !this.tiles.has(keyOf(square)));
    for (const { square, patch } of missing) {
      if (this.fetching.size < fetchesAtOnce && !this.fetching.has(keyOf(square))) this.fetch(flood, square, patch);
    }
    return missing.length > 0;
  }

  private async fetch(flood: Flood, square: Square, { heights }: Patch): Promise<void> {
    const { tiles, fetching } = this;
    const key = keyOf(square);
    fetching.add(key);
    try {
      const bytes = await getBytes("flood-tile", { ...patchQuery(square), world: flood.world });
      const plane = (at: number) => new Float32Array(bytes, 4 * at * patchSide ** 2, patchSide ** 2);
      const patch = bytes.byteLength > 0 ? { rise: plane(0), reference: plane(1), share: plane(2) } : undefined;
      tiles.set(key, patch && floodTile(this.stage.ground, square, heights, patch, flood.max_rise));
    } catch (error) {
      fetchFailed(error as Error);
      await new Promise((resume) => setTimeout(resume, 2000));
    }
    fetching.delete(key);
    if (flood === this.flood && !(this.stage.flood.object.visible && this.fetchMissing(flood))) this.onArrival();
  }
}
