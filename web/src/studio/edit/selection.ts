import type { Point, River } from "../../bake/records";
import type { Values } from "../link/protocol";
import { watch } from "../signal";
import { type Selection, store } from "../store";
import { lengthOf, longestFirst } from "../world/stations";
import { selectionAfter } from "./identity";
import { isLine, type LineSelection, sourceOf, typedPoints } from "./shapes";

export const values = (): Values => ({ ...store.recipe.value?.values, bed: store.bed.value && [store.bed.value] });

export const sketchName = (index: number) =>
  values().river?.[index]?.name ?? store.recipe.value?.rivers[index]?.name ?? `river-${index + 1}`;

/** As the recipe gives it, or by default. */
export const placeName = (kind: "protect" | "road" | "place", index: number) =>
  values()[kind]?.[index]?.name ?? `${kind === "protect" ? "area" : kind}-${index + 1}`;

/** The line that is selected, or the river that the selected pin belongs to. */
export function selectedLine(selection = store.selection.value): LineSelection | undefined {
  if (selection?.kind === "pin") return { kind: "river", index: selection.index };
  return isLine(selection) ? { kind: selection.kind, index: selection.index } : undefined;
}

/** The solved river that a selection stands for. */
export function solvedRiver(selection = store.selection.value): River | undefined {
  if (!selection) return;
  const rivers = store.world.value?.rivers;
  if (selection.kind === "stream") return rivers?.get(selection.name);
  if (selection.kind === "spring") return rivers?.get(values().spring?.[selection.index]?.name ?? "");
  if (selection.kind === "river" || selection.kind === "pin") return rivers?.get(sketchName(selection.index));
}

export const isFromDisk = (river: string) =>
  store.world.value?.disks.features.some(({ kind, name }) => kind === "river" && name === river) ?? false;

/** A solved river's sketch, or the river itself if it has none. */
export function selectionOf({ name }: River): Selection {
  const index = (values().river ?? []).findIndex((_, at) => sketchName(at) === name);
  return index < 0 ? { kind: "stream", name } : { kind: "river", index };
}

/** Of an area or a road that is in a file. The world does not say which file a road is from, so it takes them all. */
function pointsFromFile({ kind, index }: LineSelection): Point[] {
  const places = store.world.value?.places;
  if (kind === "protect") return places?.protected[index]?.parts.flatMap(({ outline }) => outline) ?? [];
  const typed = new Set(values().road?.map(({ line }, at) => Array.isArray(line) && placeName("road", at)));
  return places?.roads.flatMap(({ name, line }) => (typed.has(name) ? [] : line)) ?? [];
}

export const fileOf = (selection?: Selection) => {
  const source = isLine(selection) && sourceOf(values(), selection);
  return typeof source === "string" ? source : undefined;
};

/** The map points of a selection; none if it is no longer there. */
export function pointsOf(selection: Selection): Point[] {
  if (selection.kind === "stream") {
    const stations = solvedRiver(selection)?.stations;
    return stations?.x.map((x, at) => [x, stations.y[at]]) ?? [];
  }
  if (isLine(selection)) return fileOf(selection) ? pointsFromFile(selection) : typedPoints(values(), selection);
  const thing =
    selection.kind === "pin"
      ? values().river?.[selection.index]?.pin?.[selection.pin]
      : values()[selection.kind]?.[selection.index];
  return thing ? [thing.at] : [];
}

export const isSame = (a?: Selection, b?: Selection) => JSON.stringify(a) === JSON.stringify(b);

/** Keeps the selection on its thing as the recipe changes, and the charts on the selected river, or on some river. */
export function followSelection(): void {
  let known = values();
  watch([store.recipe, store.bed, store.world], () => {
    const selection = store.selection.value;
    const next = selection && selectionAfter(selection, known, values());
    known = values();
    if (!next || (!fileOf(next) && pointsOf(next).length === 0)) store.selection.value = undefined;
    else if (!isSame(next, selection)) store.selection.value = next;
  });
  watch([store.selection, store.world], () => {
    const rivers = store.world.value?.rivers;
    const cursor = store.cursor.value;
    const river = solvedRiver() ?? rivers?.get(cursor?.river ?? "") ?? longestFirst(rivers?.values() ?? [])[0];
    if (river?.name !== cursor?.river)
      store.cursor.value = river && { river: river.name, distance: lengthOf(river) / 2 };
  });
}
