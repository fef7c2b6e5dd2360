import { amount, counted, metres, roundStep } from "../format";
import { fetchFailed, get } from "../link/api";
import type { Status } from "../link/protocol";
import { copyPrompt } from "../panels/command";
import { button, el, fill, icon, iconButton, refiller } from "../panels/dom";
import { switchField } from "../panels/fields";
import { oneAtATime, Signal, watch } from "../signal";
import { complain, store } from "../store";
import { download, makeHex, pageOf, progress } from "./making";
import { atlas, type Hex, type HexMap, type HexReading, isSameHex } from "./records";
import { landColours } from "./tiles";
import type { HexView } from "./view";

const hexCount = (count: number) => `${count.toLocaleString("en")} ${count === 1 ? "hex" : "hexes"}`;

function readingWords({ q, r, column, row, height, water, exit }: HexReading): string {
  const parts = [
    `Hex ${q},${r}`,
    column !== undefined && `column ${column}, row ${row}`,
    amount(height, "m"),
    water !== "river" && water,
    exit && `${amount(exit.discharge, "m³/s")} leave for ${exit.to} at ${amount(exit.level, "m")}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** What the server says of the hex in `asked`. */
function readingOf(asked: Signal<Hex | undefined>): Signal<HexReading | undefined> {
  const answer = new Signal<HexReading | undefined>(undefined);
  const ask = async () => {
    const hex = atlas.map.value && asked.value;
    answer.value = hex && ((await get<HexReading>("hex", { q: hex[0], r: hex[1] }).catch(fetchFailed)) ?? undefined);
  };
  watch([asked, atlas.map], oneAtATime(ask, fetchFailed));
  return answer;
}

export function footer(): HTMLElement[] {
  const [place, reading] = [el("span", "place"), readingOf(atlas.pointer)];
  watch([reading], () => {
    place.textContent = reading.value ? readingWords(reading.value) : "";
  });
  return [el("span", "hint", "Drag to pan, wheel to zoom. Click a hex to make it."), place];
}

/** What floats over the map. */
export function controls(view: HexView): HTMLElement[] {
  const [bar, ramp, ticks] = [el("div", "bar"), el("div", "ramp"), el("div", "ticks")];
  const keys = el("div", "keys", el("div", "legend card", "Height", ramp, ticks), el("div", "scale", bar));
  ramp.style.background = `linear-gradient(to right, ${landColours.map((colour) => `rgb(${colour})`)})`;
  watch([view.moves], () => {
    keys.hidden = view.pixelsAHex === 0;
    if (keys.hidden) return;
    const length = roundStep(120 * view.metresPerPixel);
    bar.style.width = `${length / view.metresPerPixel}px`;
    bar.textContent = metres(length);
  });
  watch([atlas.map], () =>
    fill(ticks, ...(atlas.map.value?.land ?? []).map((height) => el("span", {}, amount(Math.round(height), "m")))),
  );

  const [words, done] = [el("b"), el("progress", { ariaLabel: "Progress of the hex" })];
  const card = el("div", "loading card aside", words, done);
  watch([store.status, store.outage, atlas.asked], () => {
    const making = progress()?.status === "running" ? progress() : undefined;
    const now = store.status.value?.working ?? making;
    card.hidden = !now || Boolean(store.outage.value);
    words.textContent = `${now === making ? `Hex ${atlas.asked.value?.hex}: ` : ""}${now?.stage}…`;
    done.value = now?.done ?? 0;
  });
  const whole = iconButton("whole", "See the whole map (H)", () => view.showWhole());
  return [keys, card, el("div", "corner card", whole)];
}

function downloads(hex: Hex): HTMLElement {
  return el(
    "div",
    "spot",
    button("Sheet to print", () => download(hex, "svg"), { title: "Download hex.svg, an A4 page" }),
    button("Figures", () => download(hex, "json"), { title: "Download hex.json: the sub-hexes and the river graph" }),
  );
}

function verdict({ checks, faults }: HexMap["made"][number]): HTMLElement {
  return faults > 0
    ? el("span", "badge bad", counted(faults, "fault"))
    : el("span", "badge good", `all ${checks} pass`);
}

function chosenSection(view: HexView): HTMLElement {
  const box = el("input", { type: "text", ariaLabel: "The hex's q and r", placeholder: "q, r" });
  const onsubmit = (event: Event) => {
    event.preventDefault();
    const [, q, r] = /^\s*(-?\d{1,6})\s*[,;\s]\s*(-?\d{1,6})\s*$/.exec(box.value.replaceAll("−", "-")) ?? [];
    if (!q) return complain("Give two whole numbers, as in 3, -1.");
    const hex: Hex = [Number(q), Number(r)];
    const go = () => {
      atlas.chosen.value = hex;
      view.visit(hex);
    };
    get("hex", { q, r }).then(go, (error: Error) => complain(error.message));
  };
  const [words, actions, command] = [el("p", "note"), el("div", "outcome"), el("code")];
  const details = el("div", "outcome", actions, copyPrompt(command), command);
  const [reading, refill] = [readingOf(atlas.chosen), refiller(actions)];
  watch([reading], () => {
    details.hidden = !reading.value;
    words.textContent = reading.value ? readingWords(reading.value) : "Click a hex, or type its number.";
    command.textContent = reading.value?.command ?? "";
  });
  watch([atlas.chosen, atlas.asked, atlas.map, store.status], () => {
    const hex = atlas.chosen.value;
    if (!hex) return;
    const patch = isSameHex(hex, atlas.asked.value?.hex) ? progress() : undefined;
    const made = atlas.map.value?.made.find((one) => isSameHex(one.hex, hex));
    refill([hex, patch?.status, patch?.number, made], () => [
      patch?.status === "failed" && el("p", "bad", patch.message),
      patch?.status === "done"
        ? el("a", { href: pageOf(patch.number), className: "open" }, "Open in 3D")
        : button(made ? "Show in 3D" : "Make this hex", () => makeHex(hex), {
            className: "primary",
            disabled: patch?.status === "running",
          }),
      made && downloads(hex),
    ]);
  });
  const follow = (on: boolean) => {
    atlas.follows.value = on;
  };
  const follows = switchField("Go to 3D once it is made", () => atlas.follows.value, follow);
  follows.refresh();
  const form = el("form", { onsubmit, className: "spot" }, box, el("button", {}, "Go"));
  return el("section", {}, el("h2", {}, "Hex"), form, words, details, follows.element);
}

export function sidebar(view: HexView): HTMLElement[] {
  const choose = (hex: Hex) => () => {
    atlas.chosen.value = hex;
    view.visit(hex);
  };
  const listed = (title: string, entries: (map: HexMap) => HTMLElement[]) => {
    const list = el("div", "rows");
    const section = el("section", {}, el("h2", {}, title), list);
    watch([atlas.map], () => {
      fill(list, ...(atlas.map.value ? entries(atlas.map.value) : []));
      section.hidden = list.children.length === 0;
    });
    return section;
  };
  return [
    listed("Map", ({ count, width, world }) => [
      el("p", "note", `${hexCount(count)}, each ${metres(width)} across. World ${world}.`),
    ]),
    chosenSection(view),
    listed("Made", ({ made }) =>
      made.map((one) => button([icon("hex"), el("span", "name", `Hex ${one.hex}`), verdict(one)], choose(one.hex))),
    ),
    listed("Fixed rivers", ({ fixed }) =>
      fixed.map(({ name, hex }) => button([icon("river"), el("span", "name", name)], choose(hex))),
    ),
  ];
}

/** For the page that shows a made hex in 3D. */
export function madeHexSection({ at, beside }: NonNullable<Status["hex"]>): HTMLElement {
  const back = el("a", { href: `/${location.hash}` }, "Back to the hex map");
  const company =
    beside > 0 && el("p", "note", `With ${hexCount(beside)} near it, each made alone. The checks are this one's.`);
  return el("section", {}, el("h2", {}, `Hex ${at}`), el("div", "outcome", company, downloads(at), back));
}
