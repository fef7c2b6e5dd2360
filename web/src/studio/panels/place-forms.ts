import { writer } from "../edit/changes";
import { deleteSelection } from "../edit/commands";
import { fileOf, placeName, values } from "../edit/selection";
import { isLine } from "../edit/shapes";
import { editor } from "../link/editor";
import { remove, set, setOrRemove } from "../link/operations";
import { type Selection, store } from "../store";
import { actionField, type Field, nameField, noteField, numberField, optionField, shownIf } from "./fields";

export function deleteFields(whole: Selection, label: string): Field[] {
  const hasPoint = () => isLine(store.selection.value) && store.selection.value.point !== undefined;
  return [
    actionField("Delete point", () => deleteSelection(), hasPoint),
    actionField(label, () => deleteSelection(whole)),
  ];
}

function heading(kind: "protect" | "road" | "place", index: number): Field[] {
  const file = () => fileOf({ kind, index });
  return [
    nameField(() => placeName(kind, index), writer([kind, index, "name"])),
    noteField(() => (file() ? `From ${file()}. Its points can be changed only there.` : "")),
  ];
}

export function areaForm(index: number): Field[] {
  return [
    ...heading("protect", index),
    noteField(() => "The ground inside keeps its heights. Rivers go round it, or under it in a culvert."),
    ...deleteFields({ kind: "protect", index }, "Delete area"),
  ];
}

export function placeForm(index: number): Field[] {
  return [...heading("place", index), actionField("Delete place", () => deleteSelection())];
}

export function roadForm(index: number): Field[] {
  const pathOf = (key: string) => ["road", index, key];
  const road = () => values().road?.[index];
  const state = () => road()?.state?.toLowerCase() ?? (fileOf({ kind: "road", index }) ? "" : "existing");
  const crossing = () => road()?.crossing?.toLowerCase() ?? "auto";
  const isPlanned = () => state() === "planned";
  const mayBridge = (kind = crossing()) => kind === "auto" || kind === "bridge";
  // The recipe refuses a key that would do nothing, so those go first, in the same step.
  const setState = (next: string) => {
    const idle = ["clearance", "max_grade", "side_slope", ...(crossing() === "ford" ? ["crossing"] : [])];
    editor.edit([...(next === "planned" ? [] : idle).map((key) => remove(pathOf(key))), set(pathOf("state"), next)]);
  };
  const setCrossing = (next: string) =>
    editor.edit([
      ...(mayBridge(next) ? [] : [remove(pathOf("clearance"))]),
      setOrRemove(pathOf("crossing"), next === "auto" ? undefined : next),
    ]);
  const number = (
    key: "width" | "clearance" | "max_grade" | "side_slope",
    label: string,
    unit: string,
    usual: number,
    ends: [number, number],
  ) =>
    numberField({
      label,
      unit,
      range: () => ends,
      logarithmic: true,
      read: () => road()?.[key],
      otherwise: () => usual,
      write: writer(pathOf(key)),
    });
  const kinds = (options: string[]) => optionField("Crossing", options, crossing, setCrossing);
  return [
    ...heading("road", index),
    optionField("State", ["existing", "planned"], state, setState),
    noteField(() => (isPlanned() ? "It is graded up to each crossing." : "An existing road keeps its heights.")),
    shownIf(isPlanned, kinds(["auto", "bridge", "ford", "culvert"])),
    shownIf(() => !isPlanned(), kinds(["auto", "bridge", "culvert"])),
    number("width", "Width", "m", 7, [2, 40]),
    shownIf(() => isPlanned() && mayBridge(), number("clearance", "Clearance under a bridge", "m", 2, [0.3, 30])),
    shownIf(isPlanned, number("max_grade", "Steepest approach", "m/m", 0.08, [0.01, 0.5])),
    shownIf(isPlanned, number("side_slope", "Side slope, across for 1 up", "m", 2, [1.2, 10])),
    ...deleteFields({ kind: "road", index }, "Delete road"),
  ];
}
