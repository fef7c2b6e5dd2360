import { MathUtils, type Vector3 } from "three";
import { Ground, type Patch, patchSide, type Square, tileQuads } from "../../scene/ground";
import { fetchFailed, getBytes } from "../link/api";
import type { Changes, Window } from "../link/protocol";

/** Browsers open six connections to a host. One waits for the status, and one is left for edits. */
const fetchesAtOnce = 4;
/** About 50 MB. */
const patchesKept = 1000;

interface Entry {
  square: Square;
  carved: Patch;
  uncarved: Patch;
}

export const keyOf = ({ column, row, stride }: Square) => `${column} ${row} ${stride}`;

export function patchQuery({ column, row, stride }: Square) {
  return { column: column - stride, row: row - stride, columns: patchSide, rows: patchSide, stride };
}

async function fetchEntry(square: Square): Promise<Entry> {
  const bytes = await getBytes("heights", { ...patchQuery(square), planes: "carved,lowest,before" });
  const [heights, lowest, before] = [0, 1, 2].map(
    (at) => new Float32Array(bytes, 4 * at * patchSide ** 2, patchSide ** 2),
  );
  return { square, carved: { heights, lowest, before }, uncarved: { heights: before, lowest: before, before } };
}

function touches({ column, row, stride }: Square, [left, top, columns, rows]: Window): boolean {
  const overlaps = (start: number, from: number, count: number) =>
    from <= start + (tileQuads + 2) * stride && from + count > start - 2 * stride;
  return overlaps(column, left, columns) && overlaps(row, top, rows);
}

/** Ground that is fetched from the server a tile at a time, as the terrain asks for it. */
export class RemoteGround extends Ground {
  showUncarved = false;
  /** Called when a tile has come. */
  onArrival = () => {};
  private readonly entries = new Map<string, Entry>();
  /** What the terrain has asked for since `beginPass`. */
  private readonly wanted = new Map<string, Square>();
  private readonly fetching = new Set<string>();
  private generation = 0;

  constructor({ columns, rows, cell_x, cell_y, origin }: Changes["grid"]) {
    super(columns, rows, cell_x, cell_y, origin);
  }

  get loading(): boolean {
    return this.fetching.size > 0;
  }

  async fetchRoot(): Promise<void> {
    this.entries.set(keyOf(this.root), await fetchEntry(this.root));
  }

  /** Call before the terrain chooses its tiles, so that those which it no longer wants are not fetched. */
  beginPass(): void {
    for (const key of this.entries.keys()) {
      if (this.entries.size <= patchesKept) break;
      if (!this.wanted.has(key)) this.entries.delete(key);
    }
    this.wanted.clear();
  }

  patch(square: Square): Patch | undefined {
    const key = keyOf(square);
    this.wanted.set(key, square);
    const entry = this.entries.get(key);
    if (!entry) this.fetch(key, square);
    return this.showUncarved ? entry?.uncarved : entry?.carved;
  }

  /** From the finest tile that has come. */
  under(point: Vector3): number {
    const place = this.gridPlace(point);
    if (!place) return Number.NaN;
    const [across, down] = [Math.min(place[0], this.columns - 1.001), Math.min(place[1], this.rows - 1.001)];
    for (let stride = 1, coarsest = this.root.stride; stride <= coarsest; stride *= 2) {
      const side = tileQuads * stride;
      const [column, row] = [side * Math.floor(across / side), side * Math.floor(down / side)];
      const patch = this.entries.get(keyOf({ column, row, stride }))?.carved;
      if (!patch) continue;
      const heights = this.showUncarved ? patch.before : patch.heights;
      const [u, v] = [(across - column) / stride + 1, (down - row) / stride + 1];
      const slot = Math.floor(v) * patchSide + Math.floor(u);
      const along = (at: number) => MathUtils.lerp(heights[at], heights[at + 1], u % 1);
      return MathUtils.lerp(along(slot), along(slot + patchSide), v % 1);
    }
    return Number.NaN;
  }

  /** Fetches the tiles in use that have changed, and drops the idle ones. The answer puts the new tiles on show. */
  async refetch(changed: Window[] | null): Promise<() => void> {
    this.generation++;
    const fetches: Promise<Entry>[] = [];
    for (const [key, { square }] of this.entries) {
      if (changed && !changed.some((window) => touches(square, window))) continue;
      if (this.wanted.has(key) || key === keyOf(this.root)) fetches.push(fetchEntry(square));
      else this.entries.delete(key);
    }
    const fresh = await Promise.all(fetches);
    return () => {
      for (const entry of fresh) this.entries.set(keyOf(entry.square), entry);
    };
  }

  private async fetch(key: string, square: Square): Promise<void> {
    if (this.fetching.size >= fetchesAtOnce || this.fetching.has(key)) return;
    this.fetching.add(key);
    const { generation } = this;
    try {
      const entry = await fetchEntry(square);
      // Otherwise it may be of the world before, and `refetch` did not know of it.
      if (generation === this.generation) this.entries.set(key, entry);
    } catch (error) {
      fetchFailed(error as Error);
      await new Promise((resume) => setTimeout(resume, 2000));
    }
    this.fetching.delete(key);
    for (const [next, wanted] of this.wanted) {
      if (!this.entries.has(next)) this.fetch(next, wanted);
    }
    this.onArrival();
  }
}
