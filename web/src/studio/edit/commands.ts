import { nearestOnLine } from "../../bake/lines";
import type { Point } from "../../bake/records";
import { editor } from "../link/editor";
import { append, remove, set } from "../link/operations";
import { canEdit, complain, type LineKind, type SpotKind, store, type Tool, tell } from "../store";
import { type Hollow, type Overview, shallowestLake } from "../world/overview";
import { change, replaceBed, step } from "./changes";
import { selectedLine, sketchName, solvedRiver, values } from "./selection";
import { isLine, isLineKind, type LineSelection, nouns, shapes, typedPoints } from "./shapes";

function freshName(noun: string): string {
  const { river = [], lake = [], spring = [], protect = [], road = [], place = [] } = values();
  const taken = new Set(
    [...river, ...lake, ...spring, ...protect, ...road, ...place, ...store.beds.value].map(({ name }) => name),
  );
  let number = 1;
  while (taken.has(`${noun} ${number}`)) number++;
  return `${noun} ${number}`;
}

export const noHeightmap =
  "Terraforming edits a heightmap file, and this recipe's ground is generated. Draw a river instead, or open a recipe whose [terrain] has a file.";

export function chooseTool(tool: Tool): void {
  if (tool === store.tool.value || (tool !== "select" && !canEdit())) return;
  if (tool === "bed" && !values().terrain?.file) {
    complain(noHeightmap);
    return;
  }
  finishLine();
  store.draft.value = [];
  store.tool.value = tool;
  if (tool !== "select") store.before.value = false;
}

function add(kind: LineKind | SpotKind, table: object): void {
  const index = values()[kind]?.length ?? 0;
  editor.edit([append([kind], table)]);
  store.selection.value = { kind, index };
  store.tool.value = "select";
}

export function finishLine(): void {
  const [kind, points] = [store.tool.value, store.draft.value];
  if (!isLineKind(kind) || points.length < shapes[kind].least) return;
  store.draft.value = [];
  if (kind === "river") add(kind, { name: freshName("River"), sketch: points });
  else if (kind === "protect") add(kind, { name: freshName("Area"), area: points });
  // One that is drawn here is seldom in the heightmap already.
  else if (kind === "road") add(kind, { name: freshName("Road"), state: "planned", line: points });
  else {
    const width = Number((8 * (store.world.value?.cell ?? 1)).toPrecision(1));
    replaceBed({
      width,
      depth: 2,
      sharpness: 2,
      excess: 0,
      smoothing: 0,
      ...store.bed.value,
      name: freshName("Bed"),
      points,
    });
    store.tool.value = "select";
  }
}

export function addPlace(at: Point): void {
  add("place", { name: freshName("Place"), at });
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
  } else if (isLine(selection) && selection.point !== undefined) deletePoint(selection, selection.point);
  else if (selection.kind === "bed") replaceBed();
  else {
    const name = selection.kind === "river" ? sketchName(index) : values()[selection.kind]?.[index].name;
    store.selection.value = undefined;
    editor.edit([remove([selection.kind, index])]);
    tell(`Deleted ${name ?? `the ${nouns[selection.kind]}`}. Undo brings it back.`);
  }
}

function deletePoint({ kind, index }: LineSelection, point: number): void {
  const { key, least } = shapes[kind];
  if (typedPoints(values(), { kind, index }).length <= least) {
    complain(
      `A ${nouns[kind]} needs ${least === 2 ? "two" : "three"} points. Delete the whole ${nouns[kind]} instead.`,
    );
    return;
  }
  store.selection.value = { kind, index };
  change(remove([kind, index, key, point]));
}

/** While a line is being drawn, it takes back a point. */
export function undo(): void {
  if (store.draft.value.length > 0) store.draft.value = store.draft.value.slice(0, -1);
  else step("undo");
}

/** Backs out by one step: of the drawing, the tool, the point, and then the selection. */
export function backOut(): void {
  const selection = store.selection.value;
  if (store.draft.value.length > 0) store.draft.value = [];
  else if (store.tool.value !== "select") store.tool.value = "select";
  else if (selection?.kind === "pin" || (isLine(selection) && selection.point !== undefined)) {
    store.selection.value = selectedLine();
  } else store.selection.value = undefined;
}
