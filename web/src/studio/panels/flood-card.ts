import { riseWords } from "../format";
import { highestRise, isWet, setRise, usualRise } from "../link/flood";
import type { Flood } from "../link/protocol";
import { watch } from "../signal";
import { store } from "../store";
import type { Viewport } from "../view/viewport";
import { button, el, fill, icon } from "./dom";

/** The first to get wet. */
const placesListed = 200;

interface Entry {
  name: string;
  look: "river" | "protect" | "place";
  at: [number, number];
  rise: number | null;
}

function entriesOf({ first_bank: bank, places }: Flood): Entry[] {
  const entries = places.map(
    ({ kind, ...place }): Entry => ({ ...place, look: kind === "area" ? "protect" : "place" }),
  );
  entries.sort((a, b) => (a.rise ?? Number.MAX_VALUE) - (b.rise ?? Number.MAX_VALUE));
  const ofBank: Entry[] = bank ? [{ ...bank, name: "First bank", look: "river" }] : [];
  return [...ofBank, ...entries.slice(0, placesListed)];
}

/** The slider, and the rise at which each place gets wet. */
export function floodCard(viewport: Viewport): HTMLElement {
  const slider = el("input", {
    type: "range",
    min: "0",
    max: String(usualRise),
    step: "0.01",
    ariaLabel: "Flood slider",
  });
  const box = el("input", { type: "number", min: "0", max: String(highestRise), step: "any", ariaLabel: "Rise" });
  const again = button("The world has changed. Flood it again", () => setRise(store.rise.value), { className: "link" });
  const [waiting, list] = [el("p", "note", "Working out the flood…"), el("div", "rows")];
  slider.oninput = () => setRise(slider.valueAsNumber);
  box.onchange = () => setRise(box.valueAsNumber || 0);

  let entries: Entry[] = [];
  watch([store.flood], () => {
    const flood = store.flood.value;
    entries = flood ? entriesOf(flood) : [];
    const row = ({ name, look, at, rise }: Entry) => {
      const when =
        rise === null
          ? `dry at ${flood?.max_rise}\u00a0m`
          : `${look === "river" ? "topped" : "wet"} at ${riseWords(rise)}`;
      return button(
        [icon(look), el("span", "name", name), el("span", "detail", when)],
        () => viewport.rig.frame([at]),
        { title: look === "river" ? `Fly there, on ${flood?.first_bank?.river}` : "Fly there" },
      );
    };
    fill(list, ...entries.map(row));
  });
  watch([store.rise, store.flood, store.flooding], () => {
    const [rise, flood] = [store.rise.value, store.flood.value];
    slider.max = String(Math.max(usualRise, rise, flood?.max_rise ?? 0));
    slider.value = box.value = String(rise);
    slider.classList.toggle("automatic", !flood);
    waiting.hidden = !store.flooding.value;
    again.hidden = rise === 0 || Boolean(flood) || store.flooding.value;
    list.hidden = rise === 0 || entries.length === 0;
    for (const [at, entry] of entries.entries()) list.children[at].classList.toggle("wet", isWet(entry));
  });
  const row = el(
    "div",
    { className: "rise", title: "Metres that the rivers have risen" },
    "Flood",
    slider,
    box,
    el("span", "unit", "m"),
  );
  return el("div", { className: "flood card", role: "group", ariaLabel: "Flood" }, list, waiting, again, row);
}
