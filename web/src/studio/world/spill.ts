/** Gives back the lowest of the slots that it holds. */
class Heap {
  size = 0;
  private readonly slots: Int32Array;
  /** Beside the slots, since looking them up in the whole map would miss the cache. */
  private readonly heights: Float32Array;

  constructor(capacity: number) {
    this.slots = new Int32Array(capacity);
    this.heights = new Float32Array(capacity);
  }

  push(slot: number, height: number): void {
    let at = this.size++;
    for (; at > 0 && this.heights[(at - 1) >> 1] > height; at = (at - 1) >> 1) this.move((at - 1) >> 1, at);
    this.slots[at] = slot;
    this.heights[at] = height;
  }

  pop(): number {
    const { heights } = this;
    const lowest = this.slots[0];
    const last = --this.size;
    let at = 0;
    for (let child = 1; child < last; at = child, child = 2 * at + 1) {
      if (child + 1 < last && heights[child + 1] < heights[child]) child++;
      if (heights[child] >= heights[last]) break;
      this.move(child, at);
    }
    this.move(last, at);
    return lowest;
  }

  private move(from: number, to: number): void {
    this.slots[to] = this.slots[from];
    this.heights[to] = this.heights[from];
  }
}

/** For each point of a lattice, the level at which water poured there would spill off the map or into NoData. */
export function spillLevels(heights: Float32Array, columns: number): Float32Array {
  const rows = heights.length / columns;
  const steps = [-1, 1, -columns - 1, -columns, -columns + 1, columns - 1, columns, columns + 1];
  const levels = heights.map((height) => (Number.isNaN(height) ? -Infinity : height));
  const reached = new Uint8Array(heights.length);
  const shore = new Heap(levels.length);
  /** Points at the flood's present level, which need no sorting. */
  const flooded: number[] = [];
  for (let slot = 0; slot < heights.length; slot++) {
    const [column, row] = [slot % columns, Math.floor(slot / columns)];
    if (Number.isNaN(heights[slot])) flooded.push(slot);
    else if (column === 0 || row === 0 || column === columns - 1 || row === rows - 1) shore.push(slot, levels[slot]);
    else continue;
    reached[slot] = 1;
  }
  while (flooded.length > 0 || shore.size > 0) {
    const slot = flooded.pop() ?? shore.pop();
    for (const step of steps) {
      // A step that wraps round lands on the far edge, which is reached from the start.
      const next = slot + step;
      if (reached[next] !== 0) continue;
      reached[next] = 1;
      if (levels[next] > levels[slot]) shore.push(next, levels[next]);
      else {
        levels[next] = levels[slot];
        flooded.push(next);
      }
    }
  }
  return levels;
}
