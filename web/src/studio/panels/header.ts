import { canStep, step } from "../edit/changes";
import { undo } from "../edit/commands";
import { counted } from "../format";
import { editor } from "../link/editor";
import { watch } from "../signal";
import { isSettled, store } from "../store";
import { button, el, icon, iconButton } from "./dom";
import { bakeDialog, exportDialog } from "./job-dialogs";

function activity(): [kind: string, words: string] {
  const status = store.status.value;
  if (store.outage.value) return ["bad", "Not connected"];
  if (!isSettled()) return ["busy", `${status?.working?.stage || "Updating"}…`];
  if (status?.error) return ["bad", "The recipe has a problem"];
  return ["good", status?.mode === "view" ? "A finished bake" : "Up to date"];
}

function isRunning(job: string): boolean {
  const last = store.status.value?.bake;
  return last?.job === job && last.status === "running";
}

function exportButton(editable: boolean): HTMLElement[] {
  const dialog = exportDialog(editable);
  const open = button("", () => dialog.showModal(), {
    title: "Write the world for Unreal, Unity, Godot, BeamNG or a GIS",
  });
  watch([store.status, store.outage], () => {
    open.hidden = Boolean(store.status.value?.planet);
    open.disabled = !store.status.value || Boolean(store.outage.value);
    open.textContent = isRunning("export") ? "Exporting…" : "Export";
  });
  return [open, dialog];
}

function editButtons(): HTMLElement[] {
  const dialog = bakeDialog();
  const back = iconButton("undo", "Undo (Ctrl+Z)", undo);
  const forth = iconButton("redo", "Redo (Ctrl+Y)", () => step("redo"));
  const save = button("Save", () => editor.send("save"), { title: "Write the recipe (Ctrl+S)" });
  const bake = button("", () => dialog.showModal(), {
    className: "primary",
    title: "Write the finished files to a folder",
  });
  watch([store.status, store.outage, store.draft, store.bed, store.selection], () => {
    const status = store.outage.value ? undefined : store.status.value;
    back.disabled = !(status && canStep("undo")) && store.draft.value.length === 0;
    forth.disabled = !(status && canStep("redo"));
    save.disabled = !status?.unsaved;
    bake.disabled = !status;
    bake.textContent = isRunning("bake") ? "Baking…" : "Bake";
  });
  return [back, forth, save, bake, dialog];
}

/** The list of checks is often below the fold. */
function failedChecks(): HTMLElement {
  const show = () => document.getElementById("checks")?.scrollIntoView();
  const badge = button("", show, { className: "badge bad", title: "Show the faults" });
  watch([store.report, store.status], () => {
    const status = store.status.value;
    const count = store.report.value?.checks.filter(({ faults }) => faults.length > 0).length ?? 0;
    badge.hidden = count === 0;
    badge.textContent = counted(count, "failed check");
    badge.classList.toggle("stale", status?.checks !== status?.world || Boolean(status?.error));
  });
  return badge;
}

export function header(editable: boolean): HTMLElement[] {
  const name = el("span", "file");
  const unsaved = el("span", "badge unsaved", "Unsaved");
  const state = el("span", { role: "status" });
  const bar = el("progress", { ariaLabel: "Progress of the update" });
  watch([store.status, store.outage, store.world, store.recipe, store.sending], () => {
    const status = store.status.value;
    name.textContent = status?.name ?? "";
    unsaved.hidden = !status?.unsaved;
    document.title = `${status?.unsaved ? "• " : ""}${status?.name ?? ""} – Headwater`;
    const [kind, words] = activity();
    state.className = `state ${kind}`;
    if (state.textContent !== words) state.textContent = words;
    bar.hidden = kind !== "busy";
    bar.value = status?.working?.done ?? 1;
  });
  return [
    el("h1", {}, icon("logo"), "Headwater"),
    name,
    unsaved,
    state,
    failedChecks(),
    bar,
    ...(editable ? editButtons() : []),
    ...exportButton(editable),
  ];
}
