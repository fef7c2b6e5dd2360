import { complain, tell } from "../store";
import { button, el } from "./dom";

/** What goes over a command that bakes the thing on show. */
export function copyPrompt(command: HTMLElement): HTMLElement {
  const copy = () =>
    navigator.clipboard.writeText(command.textContent ?? "").then(
      () => tell("The command is copied."),
      () => complain("The browser would not copy it. Select the command, and copy that."),
    );
  return el("p", "note", "To write its files:", button("copy", copy, { className: "link" }));
}
