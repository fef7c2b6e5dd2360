/** The lowest of some slots, by the heights that they hold. */
class Heap {
  private readonly slots: number[] = [];

  constructor(private readonly heights: Float32Array) {}

  get size(): number {
    return this.slots.length;
  }

  push(slot: number): void {
    const { slots, heights } = this;
    let at = slots.length;
    for (; at > 0 && heights[slots[(at - 1) >> 1]] > heights[slot]; at = (at - 1) >> 1)
      slots[at] = slots[(at - 1) >> 1];
    slots[at] = slot;
  }

  pop(): number {
    const { slots, heights } = this;
    const [lowest, last] = [slots[0], slots.pop() as number];
    let at = 0;
    for (let child = 1; child < slots.length; at = child, child = 2 * at + 1) {
      if (child + 1 < slots.length && heights[slots[child + 1]] < heights[slots[child]]) child++;
      if (heights[slots[child]] >= heights[last]) break;
      slots[at] = slots[child];
    }
    if (slots.length > 0) slots[at] = last;
    return lowest;
  }
}

/** For each point of a lattice, the level at which water poured there would spill off the map or into NoData. */
export function spillLevels(heights: Float32Array, columns: number): Float32Array {
  const rows = heights.length / columns;
  const steps = [-1, 1, -columns - 1, -columns, -columns + 1, columns - 1, columns, columns + 1];
  const levels = heights.map((height) => (Number.isNaN(height) ? -Infinity : height));
  const reached = new Uint8Array(heights.length);
  const shore = new Heap(levels);
  /** Points at the flood's present level, which need no sorting. */
  const flooded: number[] = [];
  for (let slot = 0; slot < heights.length; slot++) {
    const [column, row] = [slot % columns, Math.floor(slot / columns)];
    if (Number.isNaN(heights[slot])) flooded.push(slot);
    else if (column === 0 || row === 0 || column === columns - 1 || row === rows - 1) shore.push(slot);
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
      if (levels[next] > levels[slot]) shore.push(next);
      else {
        levels[next] = levels[slot];
        flooded.push(next);
      }
    }
  }
  return levels;
}
