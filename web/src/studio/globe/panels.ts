import { amount, counted, metres, roundStep } from "../format";
import { fetchFailed, get, post } from "../link/api";
import { copyPrompt } from "../panels/command";
import { diskPlaceEntry, featureEntry } from "../panels/disks";
import { button, choice, el, fill, icon, iconButton, refiller } from "../panels/dom";
import { oneAtATime, Signal, watch } from "../signal";
import { complain, store } from "../store";
import { type Choice, type Globe, planet, type Reading } from "./records";
import { directionOf, type LatLon, latLonWords, type Spot } from "./sphere";
import type { GlobeView } from "./view";

const compassPoints = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

function readingWords({ height, level, depth, flow: [east, north] }: Reading): string {
  const speed = Math.hypot(east, north);
  const way = compassPoints[Math.round((4 * Math.atan2(east, north)) / Math.PI + 8) % 8];
  const flow = speed > 0 ? `flowing ${way} at ${speed.toFixed(2)} m/s` : "still";
  const water = level === null ? ["dry"] : [`water at ${level.toFixed(1)} m`, `${depth.toFixed(1)} m deep`, flow];
  return [`ground at ${height.toFixed(1)} m`, ...water].join(" · ");
}

/** Keeps `answer` at what a call says of the point in `asked`. */
function followPoint<T>(call: string, asked: Signal<LatLon | undefined>, answer: Signal<T | undefined>): void {
  const ask = async () => {
    const at = planet.globe.value && asked.value;
    answer.value = at && ((await get<T>(call, { latitude: at[0], longitude: at[1] }).catch(fetchFailed)) ?? undefined);
  };
  watch([asked, planet.globe], oneAtATime(ask, fetchFailed));
}

export function footer(): HTMLElement[] {
  const [place, reading] = [el("span", "place"), new Signal<Reading | undefined>(undefined)];
  followPoint("reading", planet.pointer, reading);
  watch([reading], () => {
    place.textContent = reading.value ? `${latLonWords(reading.value.at)} · ${readingWords(reading.value)}` : "";
  });
  return [el("span", "hint", "Drag to turn, wheel to zoom, right-drag to tilt. Click to choose a patch."), place];
}

/** Each stage of the generation as it runs, and then the download. */
export function loading(): HTMLElement {
  const [finished, words, bar] = [el("ul"), el("b"), el("progress", { ariaLabel: "Progress of the planet" })];
  const card = el("div", "loading card", finished, words, bar);
  let stages: string[] = [];
  watch([store.status, store.outage, planet.download], () => {
    const [working, download] = [store.status.value?.working, planet.download.value];
    const now = working ?? (download === undefined ? undefined : { stage: "Downloading the globe", done: download });
    // The download starts on the same news that ends the generation.
    const between = (store.status.value?.globe ?? 0) > (planet.globe.value?.revision ?? 0);
    card.hidden = !now || Boolean(store.outage.value);
    card.classList.toggle("aside", Boolean(planet.globe.value));
    if (!now && !between) stages = [];
    if (!now) return;
    const again = stages.indexOf(now.stage);
    stages = [...stages.slice(0, again < 0 ? undefined : again), now.stage];
    fill(finished, ...stages.slice(0, -1).map((stage) => stage !== "Starting" && el("li", {}, stage)));
    words.textContent = `${now.stage}… ${Math.round(100 * now.done)}%`;
    bar.value = now.done;
  });
  return card;
}

/** What floats over the globe. */
export function controls(view: GlobeView): HTMLElement[] {
  const compass = iconButton("north", "Face north (N)", () => view.orbit?.faceNorth());
  const whole = iconButton("whole", "See the whole planet (H)", () => view.orbit?.flyTo());
  const bar = el("div", "bar");
  watch([view.moves], () => {
    if (!view.orbit) return;
    const { bearing, metresPerPixel } = view.orbit;
    const length = roundStep(120 * metresPerPixel);
    (compass.firstChild as SVGElement).style.rotate = `${-bearing}rad`;
    bar.style.width = `${length / metresPerPixel}px`;
    bar.textContent = metres(length);
  });
  const rivers = choice(planet.rivers, [
    [true, "River lines", "wider with more discharge"],
    [false, "Ground alone", "water shows only at its true width"],
  ]);
  return [
    el("div", "looks", rivers),
    el("div", "keys", el("div", "scale", bar)),
    el("div", "corner card", compass, whole),
  ];
}

/** Makes the chosen spot's patch, and links to its page. */
function patchMaker(): HTMLElement {
  const [asked, element] = [new Signal<{ number: number; of: Choice } | undefined>(undefined), el("div", "outcome")];
  const make = (of: Choice) =>
    post<{ number: number }>("patch", { at: of.at }).then(
      ({ number }) => {
        asked.value = { number, of };
      },
      (error: Error) => complain(error.message),
    );
  const refill = refiller(element);
  watch([planet.choice, asked, store.status], () => {
    const [chosen, latest] = [planet.choice.value, store.status.value?.patch];
    const patch = asked.value?.of === chosen && latest?.number === asked.value?.number ? latest : undefined;
    const href = `/?patch=${patch?.number}${location.hash}`;
    refill([chosen?.at, patch], () => [
      patch?.status === "running" && el("progress", { value: patch.done, ariaLabel: "Progress of the patch" }),
      patch?.status === "running" && el("p", "note", `${patch.stage}…`),
      patch?.status === "failed" && el("p", "bad", patch.message),
      patch?.status === "done" && el("a", { href, target: "_blank", className: "open" }, "Open the patch"),
      (!patch || patch.status === "failed") &&
        button("Make this patch", () => planet.choice.value && make(planet.choice.value), { className: "primary" }),
    ]);
  });
  return element;
}

function spotSection(view: GlobeView): HTMLElement {
  followPoint("spot", planet.spot, planet.choice);
  const box = el("input", { type: "text", ariaLabel: "Latitude and longitude", placeholder: "Latitude, longitude" });
  const fly = (at: LatLon) =>
    view.orbit?.flyTo(directionOf(at), 2.5 * Math.max(...(planet.choice.value?.size ?? [4096])));
  const onsubmit = (event: Event) => {
    event.preventDefault();
    const at = box.value
      .trim()
      .split(/\s*[,;\s]\s*/)
      .map((text) => (text ? Number(text.replace("−", "-")) : NaN));
    if (at.length !== 2 || !(Math.abs(at[0]) <= 90 && Math.abs(at[1]) <= 180)) {
      return complain("Give a latitude from -90 to 90 and a longitude from -180 to 180, as in 12.5, -48.");
    }
    planet.spot.value = [at[0], at[1]];
    fly(planet.spot.value);
  };
  const [words, command] = [el("p", "note"), el("code")];
  const details = el("div", "outcome", patchMaker(), copyPrompt(command), command);
  watch([planet.choice], () => {
    const chosen = planet.choice.value;
    details.hidden = !chosen;
    if (chosen) box.value = chosen.at.join(", ");
    command.textContent = chosen?.command ?? "";
    words.textContent = chosen
      ? `${chosen.size.map(metres).join(" × ")} in cells of ${metres(chosen.cell_size)}. Its middle: ${readingWords(chosen)}.`
      : "Click the globe, or type a spot.";
  });
  const form = el("form", { onsubmit, className: "spot" }, box, el("button", {}, "Go"));
  return el("section", {}, el("h2", {}, "Patch"), form, words, details);
}

function listSection(title: string, entries: (globe: Globe) => HTMLElement[]): HTMLElement {
  const list = el("div", "rows");
  const section = el("section", {}, el("h2", {}, title), list);
  watch([planet.globe], () => {
    fill(list, ...(planet.globe.value ? entries(planet.globe.value) : []));
    section.hidden = list.children.length === 0;
  });
  return section;
}

export function sidebar(view: GlobeView): HTMLElement[] {
  const visit = (at: Spot, range: number) => {
    planet.spot.value = [at[0], at[1]];
    view.orbit?.flyTo(directionOf(at), range);
  };
  const frame = (line: Spot[], radius: number) => {
    const points = line.map(directionOf);
    const middle = points.reduce((sum, point) => sum.add(point), points[0].clone().setScalar(0)).normalize();
    view.orbit?.flyTo(middle, 4 * radius * points.reduce((most, point) => Math.max(most, point.angleTo(middle)), 0));
  };
  const about = el("p", "note");
  const planetSection = el("section", {}, el("h2", {}, "Planet"), about);
  let patch: string | undefined;
  watch([planet.globe], () => {
    const globe = planet.globe.value;
    planetSection.hidden = !globe;
    if (!globe) return;
    const rivers = `${counted(globe.river_count, "river")}, ${metres(globe.river_length)} in all`;
    about.textContent = `Radius ${metres(globe.radius)}. ${rivers}. World ${globe.world}.`;
    if (globe.patch && String(globe.patch) !== patch) planet.spot.value = globe.patch;
    patch = String(globe.patch);
  });
  const riverEntry = ({ name, at, width, discharge }: Globe["rivers"][number]) =>
    button(
      [icon("river"), el("span", "name", name), el("span", "detail", amount(discharge, "m³/s"))],
      () => visit(at, Math.max(300, 8 * width)),
      { title: "Fly to its lower course" },
    );
  return [
    planetSection,
    spotSection(view),
    listSection("From disks", ({ places, features, radius }) => [
      ...places.map((place) => diskPlaceEntry(place, () => visit(place.at, Math.max(600, 12 * place.radius)))),
      ...features.map((feature) => featureEntry(feature, () => frame(feature.line, radius))),
    ]),
    listSection("Largest rivers", ({ rivers }) => rivers.map(riverEntry)),
  ];
}
