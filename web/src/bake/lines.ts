import type { Places, Point, Point3, Road } from "./records";

/** The nearest point of a polyline, the segment that holds it, and how far away it is. */
export function nearestOnLine(line: readonly Point[], [x, y]: Point): { segment: number; at: Point; gap: number } {
  let nearest = { segment: 0, at: line[0], gap: Infinity };
  for (let segment = 0; segment + 1 < line.length; segment++) {
    const [[ax, ay], [bx, by]] = [line[segment], line[segment + 1]];
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0;
    const share = Math.max(0, Math.min(1, along));
    const at: Point = [ax + share * (bx - ax), ay + share * (by - ay)];
    const gap = Math.hypot(at[0] - x, at[1] - y);
    if (gap < nearest.gap) nearest = { segment, at, gap };
  }
  return nearest;
}

/** For each point of a line, the step to a line that runs a metre to its left. Sharp corners are cut short. */
export function leftsOf(line: readonly (Point | Point3)[]): Point[] {
  const sides = line.slice(1).map(([x, y], at): Point => {
    const length = Math.hypot(x - line[at][0], y - line[at][1]) || 1;
    return [(line[at][1] - y) / length, (x - line[at][0]) / length];
  });
  return line.map((_, at) => {
    const [a, b] = [sides[at - 1] ?? sides[at], sides[at] ?? sides[at - 1]];
    const mitre = Math.max(0.5, 1 + a[0] * b[0] + a[1] * b[1]);
    return [(a[0] + b[0]) / mitre, (a[1] + b[1]) / mitre];
  });
}

/** Each bridge's deck, which follows its road from one abutment to the other at a steady grade. */
export function decksOf({ roads, crossings }: Places): { road: Road; line: Point3[] }[] {
  const named = new Map(roads.map((road) => [road.name, road]));
  return crossings.flatMap(({ road: name, kind, abutments: [start, end] }) => {
    const road = named.get(name);
    if (!road || kind !== "bridge") return [];
    const [first, last] = [start, end].map(([x, y]) => nearestOnLine(road.line, [x, y]).segment + 1);
    const plan = [start, ...road.line.slice(first, last), end];
    let length = 0;
    const along = plan.map(([x, y], at) => {
      if (at > 0) length += Math.hypot(x - plan[at - 1][0], y - plan[at - 1][1]);
      return length;
    });
    const line = plan.map(([x, y], at): Point3 => [x, y, start[2] + (end[2] - start[2]) * (along[at] / length || 0)]);
    return [{ road, line }];
  });
}
