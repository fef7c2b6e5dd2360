import { replaceBed, writer } from "../edit/changes";
import { amount, counted, metres } from "../format";
import { bedPreview, bedsProblem, type Preview, previewOf } from "../link/beds";
import { editor } from "../link/editor";
import type { Bed, BedReport, StoredBed } from "../link/protocol";
import { Signal, watch } from "../signal";
import { store, tell } from "../store";
import type { Viewport } from "../view/viewport";
import { button, type Child, el, fill, icon, refiller } from "./dom";
import { type Field, type NumberOptions, nameField, numberField } from "./fields";
import { deleteFields } from "./place-forms";

/** The heightmap is being written. */
export const writing = new Signal(false);

async function write(call: "terraform" | "revert", request: object, { base }: BedReport): Promise<boolean> {
  writing.value = true;
  const written = await editor.rewrite(call, request, base);
  writing.value = false;
  return written;
}

function reportLines({ report, refusal }: Preview, takesOut: string): Child[] {
  if (!report) return [el("p", "bad", refusal)];
  const { lowered, raised, changed, reverted, kept } = report;
  const side = (to: number) =>
    metres(changed ? Math.hypot(changed[to][0] - changed[0][0], changed[to][1] - changed[0][1]) : 0);
  return [
    reverted.length > 0 && `${takesOut} ${reverted.map((name) => `“${name}”`).join(", ")}.`,
    lowered > 0 &&
      `Lowers ${counted(lowered, "sample")} by up to ${metres(report.greatest_lowering)}, and cuts ${amount(report.cut, "m³")}.`,
    raised > 0 && `Restores ${counted(raised, "sample")}, and fills ${amount(report.fill, "m³")}.`,
    changed ? `The footprint spans ${side(1)} by ${side(3)}.` : "No sample changes.",
    kept > 0 && `Keeps ${counted(kept, "sample")} sculpted since.`,
    ...report.notices.map((notice) => `Note: ${notice}`),
  ].map((line) => line && el("p", {}, line));
}

/** The report, and the button that does what it says. */
function applyField(): Field {
  const lines = el("div", { className: "report", ariaLive: "polite" });
  const current = () => {
    const { request, report } = bedPreview.value ?? {};
    return request === store.bed.value && report?.base === store.recipe.value?.revision ? report : undefined;
  };
  const onApply = async () => {
    const [bed, report] = [store.bed.value, current()];
    if (!bed || !report || !(await write("terraform", bed, report))) return;
    if (store.bed.value === bed) replaceBed();
    tell(`${bed.name} is now in ${report.file}. The old heights are in ${report.undo_file}.`);
  };
  const apply = button("", onApply, { className: "primary" });
  const refresh = () => {
    const preview = bedPreview.value;
    fill(lines, ...(preview ? reportLines(preview, "Replaces") : ["Working out the cut…"]));
    lines.classList.toggle("stale", preview?.request !== store.bed.value);
    const file = preview?.report?.file;
    apply.hidden = !file;
    apply.textContent = writing.value ? `Writing ${file}…` : `Apply to ${file}`;
    apply.disabled = writing.value || !current()?.changed;
  };
  return { element: el("div", "outcome", lines, apply), refresh };
}

export function bedForm(widths: () => [number, number]): Field[] {
  const number = (key: Exclude<keyof Bed, "name" | "points">, options: Omit<NumberOptions, "read" | "write">) =>
    numberField({ ...options, read: () => store.bed.value?.[key], write: writer(["bed", 0, key]) });
  return [
    nameField(() => store.bed.value?.name ?? "", writer(["bed", 0, "name"])),
    number("width", { label: "Width", unit: "m", range: widths, logarithmic: true }),
    number("depth", { label: "Depth", unit: "m", range: () => [0.1, 50], logarithmic: true }),
    number("sharpness", { label: "Bank sharpness", unit: "", range: () => [0.5, 16], logarithmic: true }),
    number("excess", { label: "Excess to each side", unit: "m", range: () => [0, widths()[1] / 4] }),
    number("smoothing", { label: "Smoothing passes", unit: "", range: () => [0, 20], whole: true }),
    applyField(),
    ...deleteFields({ kind: "bed", index: 0 }, "Discard"),
  ];
}

/** Shows what a revert would do, and does it only when asked again. */
async function offerRevert(dialog: HTMLDialogElement, request: { name: string } | { all: true }): Promise<void> {
  const title = el("h2", {}, "name" in request ? `Revert ${request.name}` : "Revert every bed");
  const cancel = button("Cancel", () => dialog.close());
  fill(dialog, title, el("p", "note", "Comparing the samples…"), el("footer", {}, cancel));
  dialog.showModal();
  const preview = await previewOf("revert", request);
  const { report } = preview;
  if (!title.isConnected) return;
  const revert = async (report: BedReport) => {
    dialog.close();
    if (await write("revert", request, report))
      tell(`Took ${counted(report.reverted.length, "bed")} out of ${report.file}.`);
  };
  const confirm = report && button(`Revert in ${report.file}`, () => revert(report), { className: "primary" });
  fill(dialog, title, el("div", "report", ...reportLines(preview, "Takes out")), el("footer", {}, cancel, confirm));
}

/** The beds that are in the heightmap. */
export function storedBeds({ rig }: Viewport): HTMLElement {
  const [list, dialog] = [el("div", "rows"), el("dialog", { ariaLabel: "Revert" })];
  const link = (words: string, ariaLabel: string, run: () => void) =>
    button(words, run, { className: "link", ariaLabel });
  const row = ({ has_z, width, ...bed }: StoredBed) =>
    el(
      "div",
      "stored",
      button(
        [icon("bed"), el("span", "name", bed.name), el("span", "detail", `${metres(bed.depth)} deep`)],
        () => rig.frame(bed.points),
        { title: "Fly there" },
      ),
      // The form has no place for a height or a width at each point.
      width !== null && !has_z && link("edit", `Edit ${bed.name}`, () => replaceBed({ ...bed, width })),
      link("revert", `Revert ${bed.name}`, () => offerRevert(dialog, { name: bed.name })),
    );
  const all = link("revert all", "Revert all", () => offerRevert(dialog, { all: true }));
  const section = el("section", {}, el("h2", {}, "Beds in the heightmap", all), list, dialog);
  const refill = refiller(list);
  watch([store.beds, bedsProblem], () => {
    const [beds, problem] = [store.beds.value, bedsProblem.value];
    section.hidden = beds.length === 0 && !problem && !dialog.open;
    all.hidden = beds.length < 2;
    refill([beds, problem], () => [...beds.map(row), problem && el("p", "note bad", problem)]);
  });
  return section;
}
