import { post } from "../link/api";
import { Signal, watch } from "../signal";
import { complain, store, tell } from "../store";
import { button, type Child, el } from "./dom";

interface Job {
  name: "bake" | "export";
  title: string;
  /** What stands above the folder. */
  fields: Child[];
  folder: HTMLInputElement;
  /** What the call takes beside the folder. */
  choices?: () => object;
}

function jobDialog({ name, title, fields, folder, choices }: Job): HTMLDialogElement {
  const refusal = new Signal("");
  const ask = (call: string, body?: object) => {
    refusal.value = "";
    post(call, body).catch((error: Error) => {
      refusal.value = error.message;
    });
  };
  const [bar, outcome] = [el("progress"), el("p", { ariaLive: "polite" })];
  const start = el("button", { className: "primary" }, `Start the ${name}`);
  const stop = button("Stop", () => ask("cancel-bake"));
  const onsubmit = (event: Event) => {
    event.preventDefault();
    ask(name, { folder: folder.value, ...choices?.() });
  };
  const close = button("Close", () => dialog.close());
  const dialog: HTMLDialogElement = el(
    "dialog",
    { ariaLabel: title },
    el("form", { onsubmit }, el("h2", {}, title), ...fields, bar, outcome, el("footer", {}, close, stop, start)),
  );

  let wasRunning = false;
  watch([store.status, refusal], () => {
    const last = store.status.value?.bake;
    const job = last?.job === name ? last : undefined;
    const running = job?.status === "running";
    bar.hidden = stop.hidden = !running;
    start.hidden = folder.disabled = running;
    bar.value = job?.done ?? 0;
    outcome.textContent = refusal.value || (running ? `${job.stage || "Starting"}…` : (job?.message ?? ""));
    outcome.className = refusal.value || job?.status === "failed" ? "bad" : "";
    if (wasRunning && job && !running && !dialog.open) (job.status === "failed" ? complain : tell)(job.message);
    wasRunning = running;
  });
  return dialog;
}

const folderInput = () => el("input", { type: "text", required: true, spellcheck: false });

export function bakeDialog(): HTMLDialogElement {
  const folder = folderInput();
  const dialog = jobDialog({
    name: "bake",
    title: "Bake to a folder",
    folder,
    fields: [
      el(
        "p",
        "note",
        "Writes the heightmap, the water's meshes, the maps and the report, from the recipe as it is now.",
      ),
      el("label", {}, "Folder, from where the recipe is", folder),
    ],
  });
  watch([store.recipe], () => {
    if (!dialog.open) folder.value ||= store.recipe.value?.bake_folder ?? "";
  });
  return dialog;
}

const engines = { unreal: "Unreal", unity: "Unity", godot: "Godot 4", beamng: "BeamNG.drive", gis: "GIS (GeoPackage)" };

export function exportDialog(ofRecipe: boolean): HTMLDialogElement {
  const folder = folderInput();
  const engine = el("select", {}, ...Object.entries(engines).map(([value, words]) => el("option", { value }, words)));
  const carve = el("input", { type: "checkbox" });
  const dialog = jobDialog({
    name: "export",
    title: "Export for an engine",
    folder,
    fields: [
      el("p", "note", "Writes the files as the engine takes them, with the numbers to type and a how-to in README.md."),
      el("label", {}, "Engine", engine),
      el("label", "switch", carve, "Carve again on the engine's grid, instead of padding"),
      el("label", {}, `Export to, from where the ${ofRecipe ? "recipe" : "bake"} is`, folder),
    ],
    choices: () => ({ engine: engine.value, carve: carve.checked && !carve.disabled }),
  });

  // The folder follows the engine until the user types another.
  let suggested = "";
  const suggest = () => {
    const stem = ofRecipe ? store.recipe.value?.bake_folder : store.status.value?.name;
    if (stem && folder.value === suggested) folder.value = suggested = `${stem}-${engine.value}`;
    carve.disabled = engine.value === "gis";
  };
  engine.onchange = suggest;
  watch([store.recipe, store.status], () => {
    if (!dialog.open) suggest();
  });
  return dialog;
}
