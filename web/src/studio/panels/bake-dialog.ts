import { post } from "../link/api";
import { Signal, watch } from "../signal";
import { complain, store, tell } from "../store";
import { button, el } from "./dom";

export function bakeDialog(): HTMLDialogElement {
  const refusal = new Signal("");
  const ask = (name: string, body?: object) => {
    refusal.value = "";
    post(name, body).catch((error: Error) => {
      refusal.value = error.message;
    });
  };
  const folder = el("input", { type: "text", required: true, spellcheck: false });
  const [bar, outcome] = [el("progress"), el("p", { ariaLive: "polite" })];
  const start = el("button", { className: "primary" }, "Start the bake");
  const stop = button("Stop", () => ask("cancel-bake"));
  const onsubmit = (event: Event) => {
    event.preventDefault();
    ask("bake", { folder: folder.value });
  };
  const dialog: HTMLDialogElement = el(
    "dialog",
    { ariaLabel: "Bake" },
    el(
      "form",
      { onsubmit },
      el("h2", {}, "Bake to a folder"),
      el(
        "p",
        "note",
        "Writes the heightmap, the water's meshes, the maps and the report, from the recipe as it is now.",
      ),
      el("label", {}, "Folder, from where the recipe is", folder),
      bar,
      outcome,
      el(
        "footer",
        {},
        button("Close", () => dialog.close()),
        stop,
        start,
      ),
    ),
  );

  watch([store.recipe], () => {
    if (!dialog.open) folder.value ||= store.recipe.value?.bake_folder ?? "";
  });
  let wasRunning = false;
  watch([store.status, refusal], () => {
    const bake = store.status.value?.bake;
    const running = bake?.status === "running";
    bar.hidden = stop.hidden = !running;
    start.hidden = folder.disabled = running;
    bar.value = bake?.done ?? 0;
    outcome.textContent = refusal.value || (running ? `${bake.stage || "Starting"}…` : (bake?.message ?? ""));
    outcome.className = refusal.value || bake?.status === "failed" ? "bad" : "";
    if (wasRunning && bake && !running && !dialog.open) (bake.status === "failed" ? complain : tell)(bake.message);
    wasRunning = running;
  });
  return dialog;
}
