import type { Shortcut } from "../edit/shortcuts";
import { watch } from "../signal";
import { store } from "../store";
import { button, el } from "./dom";
import { switchField } from "./fields";

const mouse = [
  { keys: ["Drag"], does: "Pan" },
  { keys: ["Right-drag", "Shift+drag"], does: "Orbit" },
  { keys: ["Wheel"], does: "Zoom to the pointer" },
];

export function helpDialog(shortcuts: Shortcut[]): HTMLDialogElement {
  const rows = [...mouse, ...shortcuts].flatMap(({ keys, does }) => [
    el("dt", {}, ...keys.map((key) => el("kbd", {}, key))),
    el("dd", {}, does),
  ]);
  const fast = switchField(
    "Fast graphics: plain ground, no shadows, still water",
    () => store.fast.value,
    (on) => {
      store.fast.value = on;
      localStorage.setItem("fast", String(on));
    },
  );
  watch([store.fast], fast.refresh);
  const footer = el(
    "footer",
    {},
    button("Close", () => dialog.close()),
  );
  const title = el("h2", {}, "Mouse and keys");
  const dialog: HTMLDialogElement = el(
    "dialog",
    { ariaLabel: "Help" },
    title,
    el("dl", {}, ...rows),
    fast.element,
    footer,
  );
  return dialog;
}
