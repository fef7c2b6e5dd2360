import type { Point } from "../../bake/records";
import type { Values } from "../link/protocol";
import type { Selection } from "../store";
import { isLine, typedPoints } from "./shapes";

interface Thing {
  name?: string;
  at?: Point;
  sketch?: Point[];
  area?: Point[] | string;
  line?: Point[] | string;
  points?: Point[];
}

const placeOf = ({ at, sketch, area, line, points }: Thing) => JSON.stringify(at ?? sketch ?? area ?? line ?? points);

/** Where an entry of a list has gone: known by its name, by its place on the map, or as the only one that moved. */
function indexAfter(index: number, before: Thing[] = [], after: Thing[] = []): number | undefined {
  const thing = before[index];
  if (!thing) return;
  if (JSON.stringify(thing) === JSON.stringify(after[index])) return index;
  const isNamesake = ({ name }: Thing) => name !== undefined && name === thing.name;
  const isThere = (other: Thing) => placeOf(other) === placeOf(thing);
  for (const matches of [isNamesake, isThere]) {
    if (before.filter(matches).length === 1 && after.filter(matches).length === 1) return after.findIndex(matches);
  }
  const stays = (other: Thing, at: number) =>
    at === index ? other.name === thing.name || isThere(other) : placeOf(other) === placeOf(before[at]);
  return before.length === after.length && after.every(stays) ? index : undefined;
}

/** The same thing in a changed recipe; nothing if it is gone, or cannot be told from the others. */
export function selectionAfter(selection: Selection, before: Values, after: Values): Selection | undefined {
  if (selection.kind === "stream") return selection;
  const list = selection.kind === "pin" ? "river" : selection.kind;
  const index = indexAfter(selection.index, before[list], after[list]);
  if (index === undefined) return;
  if (selection.kind === "pin") {
    const pin = indexAfter(selection.pin, before.river?.[selection.index].pin, after.river?.[index].pin);
    return pin === undefined ? { kind: "river", index } : { kind: "pin", index, pin };
  }
  const moved = { ...selection, index };
  const keepsPoints =
    isLine(selection) && typedPoints(before, selection).length === typedPoints(after, { ...selection, index }).length;
  return keepsPoints ? moved : { kind: selection.kind, index };
}
