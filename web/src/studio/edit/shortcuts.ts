import { editor } from "../link/editor";
import { type Overlay, store } from "../store";
import type { Viewport } from "../view/viewport";
import { step } from "./changes";
import { backOut, chooseTool, deleteSelection, finishLine, undo } from "./commands";
import { cancelDrag } from "./drags";
import { pointsOf } from "./selection";

export interface Shortcut {
  /** As `nameOf` gives them. */
  keys: string[];
  does: string;
  edits?: boolean;
  /** Told which of the keys was pressed. */
  run(which: number): void;
}

const overlays: Overlay[] = ["none", "cut", "corridors", "catchment"];
const tools = ["select", "river", "pin", "lake", "spring"] as const;
const landTools = ["protect", "road", "place", "bed"] as const;

const toggle = (flag: { value: boolean }) => () => {
  flag.value = !flag.value;
};

export function shortcutsOf({ rig }: Viewport): Shortcut[] {
  const frame = () => (store.selection.value ? rig.frame(pointsOf(store.selection.value)) : rig.frameMap());
  const takeBack = () => (store.draft.value.length > 0 ? undo() : deleteSelection());
  const overlay = (which: number) => {
    store.overlay.value = overlays[which];
  };
  const nudge = (which: number) => rig.nudge([-0.08, 0.08, 0, 0][which], [0, 0, 0.08, -0.08][which]);
  return [
    {
      keys: ["V", "R", "P", "L", "S"],
      does: "Select, river, pin, lake, spring",
      edits: true,
      run: (at) => chooseTool(tools[at]),
    },
    {
      keys: ["A", "O", "N", "T"],
      does: "Protected area, road, named place, terraform",
      edits: true,
      run: (at) => chooseTool(landTools[at]),
    },
    { keys: ["Enter"], does: "Finish the line", edits: true, run: finishLine },
    { keys: ["Delete", "Backspace"], does: "Delete what is selected", edits: true, run: takeBack },
    { keys: ["Ctrl+Z"], does: "Undo", edits: true, run: undo },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", edits: true, run: () => step("redo") },
    { keys: ["Ctrl+S"], does: "Save", edits: true, run: () => editor.send("save") },
    { keys: ["Escape"], does: "Cancel, or select nothing", run: () => cancelDrag() || backOut() },
    { keys: ["M"], does: "Map or 3D", run: toggle(store.map) },
    { keys: ["B"], does: "Before or after", run: toggle(store.before) },
    { keys: ["1", "2", "3", "4"], does: "Plain, cut and fill, corridors, catchment", run: overlay },
    { keys: ["C"], does: "Show or hide the charts", run: toggle(store.charts) },
    { keys: ["F"], does: "Fly to the selection", run: frame },
    { keys: ["H"], does: "See the whole map", run: () => rig.frameMap() },
    { keys: ["←", "→", "↑", "↓"], does: "Pan", run: nudge },
    { keys: ["Q", "E"], does: "Turn", run: (which) => rig.orbit(which ? -15 : 15, 0) },
    { keys: ["-", "+", "="], does: "Zoom", run: (which) => rig.zoom(which ? 0.75 : 1 / 0.75) },
  ];
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const arrows: Record<string, string> = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
  const name = key.length === 1 ? key.toUpperCase() : (arrows[key] ?? key);
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** Keys that the control with the focus needs for itself. */
function isTaken(name: string, target: Element): boolean {
  if (target.matches("input[type=text], input[type=number]")) return name !== "Ctrl+S";
  if (target.matches("input[type=range]")) return "←→↑↓".includes(name);
  return name === "Enter" && store.draft.value.length === 0;
}

export function followKeys(shortcuts: Shortcut[]): void {
  addEventListener("keydown", (event) => {
    const [name, target] = [nameOf(event), event.target as HTMLElement];
    const shortcut = shortcuts.find(({ keys }) => keys.includes(name));
    if (!shortcut || event.altKey || isTaken(name, target) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    // What has been typed is part of what is saved.
    if (name === "Ctrl+S") target.blur();
    shortcut.run(shortcut.keys.indexOf(name));
  });
}
