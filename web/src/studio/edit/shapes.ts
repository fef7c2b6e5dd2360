import type { Point } from "../../bake/records";
import type { Values } from "../link/protocol";
import type { LineKind, Selection } from "../store";

/** The key that holds each kind's points, and the fewest that it needs. */
export const shapes = {
  river: { key: "sketch", least: 2 },
  protect: { key: "area", least: 3 },
  road: { key: "line", least: 2 },
  bed: { key: "points", least: 2 },
} as const;

export const lineKinds = Object.keys(shapes) as LineKind[];

export const nouns: Record<Selection["kind"], string> = {
  river: "river",
  stream: "river",
  pin: "pin",
  lake: "lake",
  spring: "spring",
  protect: "protected area",
  road: "road",
  place: "place",
  bed: "bed",
};

export type LineSelection = Extract<Selection, { kind: LineKind }>;

export const isLineKind = (kind?: string): kind is LineKind => lineKinds.includes(kind as LineKind);
export const isLine = (selection?: Selection): selection is LineSelection => isLineKind(selection?.kind);

/** A line's points, or the path of the file that it comes from. */
export function sourceOf(values: Values, { kind, index }: LineSelection): Point[] | string | undefined {
  return (values[kind]?.[index] as Record<string, Point[] | string> | undefined)?.[shapes[kind].key];
}

/** None if they are in a file. */
export function typedPoints(values: Values, line: LineSelection): Point[] {
  const source = sourceOf(values, line);
  return Array.isArray(source) ? source : [];
}

/** An area's goes back to its first point. */
export const outlineOf = (kind: LineKind, points: Point[]) =>
  kind === "protect" ? [...points, ...points.slice(0, 1)] : points;

export function linesIn(values: Values): LineSelection[] {
  return lineKinds.flatMap((kind) => (values[kind] ?? []).map((_, index) => ({ kind, index })));
}

/** A line stands for its points too. */
export const wholeOf = (selection?: Selection): Selection | undefined =>
  isLine(selection) ? { kind: selection.kind, index: selection.index } : selection;
