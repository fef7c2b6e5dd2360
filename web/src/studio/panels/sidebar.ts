import { type Crossing, type ForcedFeature, noPlaces, type Places, type Point } from "../../bake/records";
import { visitCrossing, visitFault } from "../edit/clicks";
import { faultsShown } from "../edit/handles";
import { fileOf, isFromDisk, isSame, placeName, pointsOf, sketchName, solvedRiver, values } from "../edit/selection";
import { nouns, wholeOf } from "../edit/shapes";
import { amount, counted, crossingWords, metres } from "../format";
import { bedPreview } from "../link/beds";
import { watch } from "../signal";
import { canEdit, type Selection, store } from "../store";
import type { Viewport } from "../view/viewport";
import { lengthOf, longestFirst } from "../world/stations";
import { diskPlaceEntry, featureEntry } from "./disks";
import { button, el, fill, icon, refiller } from "./dom";
import type { Field } from "./fields";
import { formOf, networkForm } from "./forms";
import { storedBeds, writing } from "./terraform";

/** Of the things that the user has not drawn one by one. */
const mostListed = 200;

interface Row {
  selection: Selection;
  name: string;
  detail: string;
}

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

function placeRows(): Row[] {
  const rows = (["protect", "road", "place"] as const).flatMap((kind) =>
    (values()[kind] ?? []).map((table, index): Row => {
      const detail = fileOf({ kind, index }) ? "from a file" : "state" in table && table.state?.toLowerCase();
      return { selection: { kind, index }, name: placeName(kind, index), detail: detail || "" };
    }),
  );
  const bed = store.bed.value;
  return bed ? [...rows, { selection: { kind: "bed", index: 0 }, name: bed.name, detail: "not applied" }] : rows;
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
  watch([store.recipe, store.bed, store.world, store.selection], () => {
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
    return longestFirst(store.world.value?.rivers.values() ?? []).filter(
      (river) => !own.has(river) && !isFromDisk(river.name),
    );
  };
  const rows = () =>
    streams()
      .slice(0, mostListed)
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
  watch(
    [store.recipe, store.sending, store.world, store.selection, store.outage, store.bed, bedPreview, writing],
    () => {
      element.disabled = store.status.value?.mode === "studio" && !canEdit();
      for (const field of fields()) field.refresh();
    },
  );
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
    title.textContent = selection ? `Selected ${nouns[selection.kind]}` : "";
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

/** A section that lists a part of the world's places, and is hidden while there are none. */
function sights<T>(title: string, things: (places: Places) => T[], entry: (thing: T) => HTMLElement): HTMLElement {
  const list = el("div", "rows");
  const section = el("section", {}, el("h2", {}, title), list);
  let shown: Places | undefined;
  watch([store.world], () => {
    const places = store.world.value?.places ?? noPlaces;
    if (places === shown) return;
    shown = places;
    const all = things(places);
    section.hidden = all.length === 0;
    fill(
      list,
      ...all.slice(0, mostListed).map(entry),
      all.length > mostListed && el("p", "note", `And ${all.length - mostListed} more.`),
    );
  });
  return section;
}

function crossings(viewport: Viewport): HTMLElement {
  const entry = (crossing: Crossing) => {
    const [what, sizes] = crossingWords(crossing);
    const words = el("span", "words", what, el("span", "detail", sizes));
    return button([icon("crossing"), words], () => visitCrossing(viewport, crossing), { title: "Fly there" });
  };
  return sights("Crossings", (places) => places.crossings, entry);
}

function disks({ rig }: Viewport): HTMLElement {
  const list = el("div", "rows tall");
  const section = el("section", {}, el("h2", {}, "From disks"), list);
  const refill = refiller(list);
  watch([store.world], () => {
    const { places = [], features = [] } = store.world.value?.disks ?? {};
    const visit = ({ name, kind, line }: ForcedFeature) => {
      if (kind === "river") store.selection.value = { kind: "stream", name };
      rig.frame(line);
    };
    section.hidden = places.length + features.length === 0;
    refill([places, features], () => [
      ...places.slice(0, mostListed).map((place) => diskPlaceEntry(place, () => rig.frame(place.footprint))),
      ...features.slice(0, mostListed).map((feature) => featureEntry(feature, () => visit(feature))),
    ]);
  });
  return section;
}

/** For a finished bake, which has no recipe to list them from. */
function bakedPlaces({ rig }: Viewport): HTMLElement {
  type Sight = [look: "protect" | "road" | "place", name: string, points: Point[]];
  const things = (places: Places) => [
    ...places.protected.map(({ name, parts }): Sight => ["protect", name, parts.flatMap(({ outline }) => outline)]),
    ...places.places.filter(({ disk }) => !disk).map(({ name, at }): Sight => ["place", name, [at]]),
    ...places.roads.map(({ name, line }): Sight => ["road", name, line]),
  ];
  const entry = ([look, name, points]: Sight) =>
    button([icon(look), el("span", "name", name)], () => rig.frame(points), { title: "Fly there" });
  return sights("Areas, places and roads", things, entry);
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

export function notices(): HTMLElement {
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
  const things = editable
    ? rowList(viewport, () => [...recipeRows(), ...placeRows()], empty)
    : streamList(viewport, false);
  const title = el("h2", {}, editable ? "Drawn" : "Rivers");
  const rest = [
    disks(viewport),
    crossings(viewport),
    ...(editable ? [storedBeds(viewport), network(viewport)] : [bakedPlaces(viewport)]),
    checks(viewport),
    notices(),
  ];
  return [el("section", {}, title, things), inspector(viewport), ...rest];
}
