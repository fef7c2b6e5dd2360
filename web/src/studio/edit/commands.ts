import type { Point } from "../../bake/records";
import { editor } from "../link/editor";
import { append, remove, set } from "../link/operations";
import { canEdit, complain, store, type Tool, tell } from "../store";
import { type Hollow, type Overview, shallowestLake } from "../world/overview";
import { nearestOnLine } from "../world/stations";
import { sketchName, solvedRiver, values } from "./selection";

function freshName(noun: string): string {
  const { river = [], lake = [], spring = [] } = values();
  const taken = new Set([...river, ...lake, ...spring].map(({ name }) => name));
  let number = 1;
  while (taken.has(`${noun} ${number}`)) number++;
  return `${noun} ${number}`;
}

export function chooseTool(tool: Tool): void {
  if (tool === store.tool.value || (tool !== "select" && !canEdit())) return;
  if (store.draft.value.length > 1) finishRiver();
  store.draft.value = [];
  store.tool.value = tool;
  if (tool !== "select") store.before.value = false;
}

function add(kind: "river" | "lake" | "spring", table: object): void {
  const index = values()[kind]?.length ?? 0;
  editor.edit([append([kind], table)]);
  store.selection.value = { kind, index };
  store.tool.value = "select";
}

export function finishRiver(): void {
  const sketch = store.draft.value;
  if (sketch.length < 2) return;
  store.draft.value = [];
  add("river", { name: freshName("River"), sketch });
}

export function addSpring(at: Point): void {
  add("spring", { name: freshName("Spring"), at });
}

/** Just under the brim of the hollow round a point, so that the lake has an outlet. */
function fullLevel({ floor, brim }: Hollow): number | undefined {
  if (!(brim - floor >= shallowestLake)) return;
  return Math.floor(100 * (brim - Math.min(0.5, 0.2 * (brim - floor)))) / 100;
}

export function addLake(at: Point, overview: Overview): void {
  const level = fullLevel(overview.hollowAt(at));
  if (level === undefined) complain("Water would run away from here. Click in one of the blue hollows.");
  else add("lake", { name: freshName("Lake"), at, level });
}

/** A lake that was dragged to another hollow takes a level that this one can hold. */
export function refitLake(index: number, overview: Overview, gesture: string): void {
  const lake = values().lake?.[index];
  const hollow = lake && overview.hollowAt(lake.at);
  if (!hollow || (lake.level > hollow.floor && lake.level < hollow.brim)) return;
  const level = fullLevel(hollow);
  if (level !== undefined) editor.edit([set(["lake", index, "level"], level)], gesture);
}

/** On the sketched river that is nearest, by its sketch or by its water. */
export function addPin(at: Point): void {
  const rivers = values().river ?? [];
  const gaps = rivers.map(({ sketch }, index) => {
    const stations = solvedRiver({ kind: "river", index })?.stations;
    const line = stations?.x.map((x, station): Point => [x, stations.y[station]]) ?? sketch;
    return Math.min(nearestOnLine(sketch, at).gap, nearestOnLine(line, at).gap);
  });
  const index = gaps.indexOf(Math.min(...gaps));
  if (index < 0) {
    complain("A pin belongs to a drawn river. Draw one first.");
    return;
  }
  editor.edit([append(["river", index, "pin"], { at })]);
  store.selection.value = { kind: "pin", index, pin: rivers[index].pin?.length ?? 0 };
  store.tool.value = "select";
}

export function deleteSelection(selection = store.selection.value): void {
  if (!selection || selection.kind === "stream" || !canEdit()) return;
  const { index } = selection;
  if (selection.kind === "pin") {
    store.selection.value = { kind: "river", index };
    editor.edit([remove(["river", index, "pin", selection.pin])]);
  } else if (selection.kind !== "river" || selection.point === undefined) {
    const name = selection.kind === "river" ? sketchName(index) : values()[selection.kind]?.[index].name;
    store.selection.value = undefined;
    editor.edit([remove([selection.kind, index])]);
    tell(`Deleted ${name ?? `the ${selection.kind}`}. Undo brings it back.`);
  } else if (values().river?.[index].sketch.length === 2) {
    complain("A river needs two points. Delete the whole river instead.");
  } else {
    store.selection.value = { kind: "river", index };
    editor.edit([remove(["river", index, "sketch", selection.point])]);
  }
}

/** While a river is being drawn, it takes back a point. */
export function undo(): void {
  if (store.draft.value.length > 0) store.draft.value = store.draft.value.slice(0, -1);
  else editor.send("undo");
}

/** Backs out by one step: of the drawing, the tool, the point, and then the selection. */
export function backOut(): void {
  const selection = store.selection.value;
  if (store.draft.value.length > 0) store.draft.value = [];
  else if (store.tool.value !== "select") store.tool.value = "select";
  else if (selection?.kind === "pin" || (selection?.kind === "river" && selection.point !== undefined)) {
    store.selection.value = { kind: "river", index: selection.index };
  } else store.selection.value = undefined;
}
