import { visitFault } from "../edit/clicks";
import { faultsShown } from "../edit/handles";
import { isSame, pointsOf, sketchName, solvedRiver, values } from "../edit/selection";
import { amount, counted, metres } from "../format";
import { watch } from "../signal";
import { canEdit, type Selection, store } from "../store";
import type { Viewport } from "../view/viewport";
import { lengthOf, longestFirst } from "../world/stations";
import { button, el, fill, icon, refiller } from "./dom";
import type { Field } from "./fields";
import { formOf, networkForm } from "./forms";

const streamsListed = 200;

interface Row {
  selection: Selection;
  name: string;
  detail: string;
}

/** A river stands for its points too. */
const wholeOf = (selection?: Selection): Selection | undefined =>
  selection?.kind === "river" ? { kind: "river", index: selection.index } : selection;

function rowOf(selection: Selection, name: string): Row {
  const river = selection.kind === "pin" ? undefined : solvedRiver(selection);
  return { selection, name, detail: river ? metres(lengthOf(river)) : "" };
}

function recipeRows(): Row[] {
  const { river = [], lake = [], spring = [] } = values();
  return [
    ...river.flatMap(({ pin = [] }, index) => [
      rowOf({ kind: "river", index }, sketchName(index)),
      ...pin.map((_, pin) => rowOf({ kind: "pin", index, pin }, `Pin ${pin + 1}`)),
    ]),
    ...lake.map(({ name }, index) => rowOf({ kind: "lake", index }, name ?? "Lake")),
    ...spring.map(({ name }, index) => rowOf({ kind: "spring", index }, name ?? "Spring")),
  ];
}

function rowList({ rig }: Viewport, rows: () => Row[], empty: () => string): HTMLElement {
  const list = el("div", "rows");
  const refill = refiller(list);
  const entry = ({ selection, name, detail }: Row) => {
    const pick = () => {
      // A second click flies there.
      if (isSame(wholeOf(store.selection.value), selection)) rig.frame(pointsOf(selection));
      store.selection.value = selection;
    };
    const label = [icon(selection.kind), el("span", "name", name), el("span", "detail", detail)];
    return button(label, pick, { className: selection.kind, title: "Click to select, and again to fly there" });
  };
  watch([store.recipe, store.world, store.selection], () => {
    const all = rows();
    refill([all, empty()], () => (all.length > 0 ? all.map(entry) : [el("p", "note", empty())]));
    for (const [at, { selection }] of all.entries()) {
      list.children[at].ariaCurrent = String(isSame(selection, wholeOf(store.selection.value)));
    }
  });
  return list;
}

function streamList(viewport: Viewport, editable: boolean): HTMLElement {
  const streams = () => {
    const own = new Set(recipeRows().map(({ selection }) => solvedRiver(selection)));
    return longestFirst(store.world.value?.rivers.values() ?? []).filter((river) => !own.has(river));
  };
  const rows = () =>
    streams()
      .slice(0, streamsListed)
      .map(({ name }) => rowOf({ kind: "stream", name }, name));
  const list = rowList(viewport, rows, () => "This world has no rivers.");
  if (!editable) return list;
  const summary = el("summary");
  const details = el("details", {}, summary, list);
  watch([store.world], () => {
    const found = streams();
    const length = found.reduce((sum, river) => sum + lengthOf(river), 0);
    summary.textContent = `${counted(found.length, "stream")}, ${metres(length)}`;
    details.hidden = found.length === 0;
  });
  return details;
}

function form(fields: () => Field[]): HTMLFieldSetElement {
  const element = el("fieldset");
  watch([store.recipe, store.sending, store.world, store.selection, store.outage], () => {
    element.disabled = store.status.value?.mode === "studio" && !canEdit();
    for (const field of fields()) field.refresh();
  });
  return element;
}

function inspector({ overview }: Viewport): HTMLElement {
  let [shown, fields]: [Selection | undefined, Field[]] = [undefined, []];
  const [title, body] = [el("h2"), form(() => fields)];
  const section = el("section", { className: "inspector", hidden: true }, title, body);
  watch([store.selection], () => {
    const selection = wholeOf(store.selection.value);
    if (isSame(selection, shown)) return;
    shown = selection;
    fields = selection ? formOf(selection, overview) : [];
    section.hidden = !selection;
    title.textContent = `Selected ${selection?.kind === "stream" ? "river" : selection?.kind}`;
    // A half-typed field commits as it is removed, and its index may now be another thing's.
    const discard = (event: Event) => event.stopPropagation();
    for (const type of ["change", "blur"]) body.addEventListener(type, discard, true);
    fill(body, ...fields.map(({ element }) => element));
    for (const type of ["change", "blur"]) body.removeEventListener(type, discard, true);
    for (const field of fields) field.refresh();
  });
  return section;
}

function network(viewport: Viewport): HTMLElement {
  const fields = networkForm(viewport.overview);
  const body = form(() => fields);
  fill(body, ...fields.map(({ element }) => element));
  return el("section", {}, el("h2", {}, "Network"), body, streamList(viewport, true));
}

function checks(viewport: Viewport): HTMLElement {
  const [verdict, list] = [el("span"), el("div", "faults")];
  watch([store.report], () => {
    const report = store.report.value;
    const entries = (report?.checks ?? []).flatMap(({ name, rule, faults }) => [
      ...faults.slice(0, faultsShown).map((fault) => {
        const place = fault.river && `${fault.river}, at ${metres(fault.distance)}: `;
        return button([el("b", {}, name), ` ${place}${fault.what}`], () => visitFault(viewport, fault), {
          title: rule,
        });
      }),
      faults.length > faultsShown && el("p", "note", `And ${faults.length - faultsShown} more of ${name}.`),
    ]);
    const earth = report && `Cut ${amount(report.figures.cut, "m³")}, fill ${amount(report.figures.fill, "m³")}`;
    fill(list, ...entries, earth && el("p", "note", earth));
  });
  watch([store.report, store.status], () => {
    const [report, status] = [store.report.value, store.status.value];
    const count = report?.checks.reduce((sum, { faults }) => sum + faults.length, 0) ?? 0;
    const stale = !report || status?.checks !== status?.world || Boolean(status?.error);
    list.classList.toggle("stale", stale);
    if (stale) fill(verdict, el("span", "badge", status?.checking ? "checking…" : "not run yet"));
    else if (count > 0) fill(verdict, el("span", "badge bad", counted(count, "fault")));
    else fill(verdict, el("span", "badge good", `all ${report.checks.length} pass`));
  });
  return el("section", { id: "checks" }, el("h2", {}, "Checks", verdict), list);
}

function notices(): HTMLElement {
  const section = el("section", "notices");
  const refill = refiller(section);
  watch([store.status], () => {
    const all = store.status.value?.notices ?? [];
    section.hidden = all.length === 0;
    const title = el("h2", {}, "Notices", el("span", "badge", String(all.length)));
    refill(all, () => [title, ...all.map((notice) => el("p", "note", notice))]);
  });
  return section;
}

export function sidebar(viewport: Viewport, editable: boolean): HTMLElement[] {
  const empty = () =>
    store.recipe.value?.values === null
      ? "The recipe has an error, so its rivers cannot be listed. Mend the file, or undo."
      : "Nothing is drawn yet. Choose River on the left, and click along a valley.";
  const things = editable ? rowList(viewport, recipeRows, empty) : streamList(viewport, false);
  const title = el("h2", {}, editable ? "Rivers, lakes and springs" : "Rivers");
  const rest = [...(editable ? [network(viewport)] : []), checks(viewport), notices()];
  return [el("section", {}, title, things), inspector(viewport), ...rest];
}
