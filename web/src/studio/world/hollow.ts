import type { Point } from "../../bake/records";
import type { Overview } from "./overview";

/** The lowest of some slots, by the heights that they hold. */
class Heap {
  private readonly slots: number[] = [];

  constructor(private readonly heights: Float32Array) {}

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

/** The uncarved ground at a map point, and the level at which water poured there would spill off the map. */
export function hollowAt(overview: Overview, [east, north]: Point): { floor: number; brim: number } | undefined {
  const { ground, before, columns, rows } = overview;
  const start = overview.slotOf(ground.toScene(east, north, 0));
  const floor = before[start];
  if (start < 0 || Number.isNaN(floor)) return;
  const neighbours = [-1, 1, -columns - 1, -columns, -columns + 1, columns - 1, columns, columns + 1];
  const seen = new Uint8Array(before.length);
  const frontier = new Heap(before);
  frontier.push(start);
  for (let brim = floor; ; ) {
    const slot = frontier.pop();
    brim = Math.max(brim, before[slot]);
    const [column, row] = [slot % columns, Math.floor(slot / columns)];
    if (column === 0 || row === 0 || column === columns - 1 || row === rows - 1) return { floor, brim };
    for (const step of neighbours) {
      if (Number.isNaN(before[slot + step])) return { floor, brim };
      if (!seen[slot + step]) frontier.push(slot + step);
      seen[slot + step] = 1;
    }
  }
}
