import { amount, metres } from "../format";
import { fetchFailed, get } from "../link/api";
import type { Section } from "../link/protocol";
import { oneAtATime, watch } from "../signal";
import { store } from "../store";
import { el } from "./dom";
import { type Columns, groundPlot } from "./plot";

/** The water spreads from the middle until ground stops it. Low land behind a bank stays dry. */
function waterOf({ offset, after, surface, kind, width }: Section): Columns[3] {
  if (kind === "underground") return offset.map((across) => (Math.abs(across) <= width / 2 ? surface : null));
  const middle = offset.findIndex((across) => across >= 0);
  const isWet = (at: number) => (after[at] ?? Infinity) < surface;
  let [left, right] = [middle, middle];
  while (left > 0 && isWet(left)) left--;
  while (right < offset.length - 1 && isWet(right)) right++;
  return offset.map((_, at) => (at >= left && at <= right && left < right ? surface : null));
}

function figuresOf({ width, depth, velocity, discharge, kind, surface, after }: Section): string {
  const floor = Math.min(...after.map((height) => height ?? surface));
  if (kind === "lake") return `In a lake · ${amount(surface - floor, "m", 2)} deep`;
  const figures = [
    `${metres(width)} wide`,
    `${amount(depth, "m", 2)} deep`,
    amount(velocity, "m/s", 2),
    amount(discharge, "m³/s", 2),
  ];
  return [...(kind === "open" ? [] : [kind]), ...figures].join(" · ");
}

/** The ground across the river at the cursor, looking downstream. */
export function sectionChart(): HTMLElement {
  const [place, figures, holder] = [el("span", "subject"), el("p", "note"), el("div", "plot")];
  const plot = groundPlot(holder, (across) => `${Math.abs(across)} m`, { cursor: { show: false } });
  const update = async () => {
    const cursor = store.charts.value ? store.cursor.value : undefined;
    const section =
      cursor && (await get<Section>("section", { ...cursor, distance: Math.max(0, cursor.distance).toFixed(2) }));
    store.section.value = section;
    place.textContent = section ? `at ${metres(section.distance)}` : "";
    figures.textContent = section ? figuresOf(section) : "";
    plot.setData(section ? [section.offset, section.before, section.after, waterOf(section)] : [[], [], [], []]);
  };
  watch([store.cursor, store.world, store.charts], oneAtATime(update, fetchFailed));
  return el("section", { ariaLabel: "Cross-section" }, el("h2", {}, "Cross-section", place), holder, figures);
}
