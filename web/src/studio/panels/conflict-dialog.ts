import { editor } from "../link/editor";
import { watch } from "../signal";
import { store } from "../store";
import { button, el, refiller } from "./dom";

/** A text with the lines marked that the other lacks. */
function compared(text: string, other: string): HTMLElement {
  const shared = new Set(other.split("\n"));
  return el(
    "pre",
    {},
    ...text.split("\n").map((line) => (shared.has(line) ? `${line}\n` : el("mark", {}, `${line}\n`))),
  );
}

/** Opens by itself when the file changes under unsaved edits. */
export function conflictDialog(): HTMLDialogElement {
  const sides = el("div", "sides");
  const dialog: HTMLDialogElement = el(
    "dialog",
    { className: "wide", ariaLabel: "Conflict" },
    el("h2", {}, "The recipe was changed outside while you had unsaved edits"),
    el("p", "note", "Choose which to go on with. Neither is lost."),
    sides,
    el(
      "footer",
      {},
      button("Decide later", () => dialog.close(), { autofocus: true }),
    ),
  );
  const side = (title: string, text: HTMLElement, label: string, keep: string, effect: string) => {
    const choose = button(label, () => editor.send("resolve", { keep }), { className: "primary" });
    return el("div", {}, el("h3", {}, title), text, choose, el("p", "note", effect));
  };
  const refill = refiller(sides);
  let announced: string | null = null;
  watch([store.recipe], () => {
    const { text: mine = "", outside_text: theirs = null } = store.recipe.value ?? {};
    if (theirs === null) dialog.close();
    else {
      refill([mine, theirs], () => [
        side(
          "In the studio",
          compared(mine, theirs),
          "Keep mine",
          "mine",
          "Saves it, and keeps the other as a copy beside it.",
        ),
        side("On disk", compared(theirs, mine), "Load theirs", "theirs", "Undo brings your edits back."),
      ]);
      if (theirs !== announced && dialog.isConnected) {
        dialog.showModal();
        for (const text of sides.querySelectorAll("pre"))
          text.querySelector("mark")?.scrollIntoView({ block: "center" });
      }
    }
    announced = theirs;
  });
  return dialog;
}
