import { editor } from "../link/editor";
import { applied, setOrRemove } from "../link/operations";
import type { Bed, Operation, Path } from "../link/protocol";
import { store } from "../store";

/** The bed is no part of the recipe, so the page keeps its steps. */
let undone: Bed[] = [];
let steps: { before: Bed; gesture?: string }[] = [];

/** Edits the recipe, or the bed. Changes that share a `gesture` are one step of undo. */
export function change(operation: Operation, gesture?: string): void {
  if (operation.path[0] !== "bed") {
    editor.edit([operation], gesture);
    return;
  }
  const before = store.bed.value;
  if (!before) return;
  if (!gesture || gesture !== steps.at(-1)?.gesture) steps.push({ before, gesture });
  undone = [];
  store.bed.value = applied({ bed: [before] }, operation).bed?.[0];
}

/** Sets a key, or with `undefined` goes back to its default. */
export const writer = (path: Path) => (value: unknown, gesture?: string) => change(setOrRemove(path, value), gesture);

export function cancelGesture(gesture: string): void {
  if (gesture !== steps.at(-1)?.gesture) editor.cancel(gesture);
  else stepBed("undo");
}

function stepBed(way: "undo" | "redo"): void {
  const bed = store.bed.value;
  if (!bed || (way === "undo" ? steps : undone).length === 0) return;
  editor.interruptions.value++;
  if (way === "undo") undone.push(bed);
  else steps.push({ before: bed });
  store.bed.value = way === "undo" ? steps.pop()?.before : undone.pop();
}

/** Whether there is a step that way: of the bed while it is selected, and otherwise of the recipe. */
export function canStep(way: "undo" | "redo"): boolean {
  if (store.selection.value?.kind === "bed") return (way === "undo" ? steps : undone).length > 0;
  return store.status.value?.[`can_${way}`] ?? false;
}

export function step(way: "undo" | "redo"): void {
  if (store.selection.value?.kind === "bed") stepBed(way);
  else editor.send(way);
}

/** Starts afresh with another bed, or with none. */
export function replaceBed(bed?: Bed): void {
  [steps, undone] = [[], []];
  store.bed.value = bed;
  if (bed) store.selection.value = { kind: "bed", index: 0 };
}
