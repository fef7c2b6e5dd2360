import type uPlot from "uplot";
import { metres } from "../format";
import { fetchFailed, get } from "../link/api";
import type { Profile } from "../link/protocol";
import { oneAtATime, watch } from "../signal";
import { store } from "../store";
import type { Viewport } from "../view/viewport";
import { stationAt } from "../world/stations";
import { el } from "./dom";
import { swatch } from "./legend";
import { chartInk, groundPlot } from "./plot";

/** The colours of the strip under the profile. */
const kinds: Record<string, string> = {
  rapids: "#dfe9f2",
  fall: "#ff9f43",
  underground: "#a581e8",
  lake: "#2f7fd0",
  broad: "#35d0b0",
};

function drawKinds(plot: uPlot, { distance, kind }: Profile): void {
  const { ctx, bbox } = plot;
  const thickness = 3 * devicePixelRatio;
  const across = (at: number) =>
    Math.min(bbox.left + bbox.width, Math.max(bbox.left, plot.valToPos(distance[at], "x", true)));
  ctx.save();
  for (let from = 0, to = 1; to < kind.length; to++) {
    if (kind[to] === kind[from] && to < kind.length - 1) continue;
    ctx.fillStyle = kinds[kind[from]] ?? "transparent";
    ctx.fillRect(across(from), bbox.top + bbox.height - thickness, across(to) - across(from), thickness);
    from = to;
  }
  ctx.restore();
}

/** The charted river from source to mouth. The pointer here moves the cursor in the scene, and the other way round. */
export function profileChart({ rig, ground }: Viewport): HTMLElement {
  const [name, keys, holder, needle] = [
    el("span", "subject"),
    el("span", "swatches"),
    el("div", "plot"),
    el("div", "needle"),
  ];
  let shown: { key: string; river: string; profile: Profile } | undefined;

  const placeNeedle = (plot: uPlot) => {
    const left = plot.valToPos(store.cursor.value?.distance ?? 0, "x");
    needle.hidden = !(left >= 0 && left <= plot.bbox.width / devicePixelRatio);
    needle.style.left = `${left}px`;
  };
  const plot = groundPlot(holder, (along) => (along < 1000 ? `${along} m` : `${along / 1000} km`), {
    cursor: { x: false, y: false, points: { show: false }, drag: { x: true, y: false, dist: 6 } },
    hooks: { draw: [(self) => shown && drawKinds(self, shown.profile), placeNeedle] },
  });
  plot.over.append(needle);
  plot.over.title = "Click to fly there. Drag to zoom in, and double-click to zoom out.";
  plot.over.addEventListener("pointermove", ({ clientX }) => {
    const distance = plot.posToVal(clientX - plot.over.getBoundingClientRect().left, "x");
    if (shown && shown.river === store.cursor.value?.river) store.cursor.value = { river: shown.river, distance };
  });
  plot.over.addEventListener("click", () => {
    const cursor = store.cursor.value;
    const river = cursor && store.world.value?.rivers.get(cursor.river);
    if (!river) return;
    const { x, y, surface, width } = river.stations;
    const at = stationAt(river, cursor.distance);
    rig.flyTo({ target: ground.toScene(x[at], y[at], surface[at]), distance: 60 + 8 * width[at] });
  });

  const update = async () => {
    const river = store.cursor.value?.river;
    const key = `${store.world.value?.revision} ${river}`;
    if (key === shown?.key || !store.charts.value) return;
    const none: Profile = { distance: [], before: [], after: [], bed: [], surface: [], kind: [] };
    const profile = river === undefined ? none : await get<Profile>("profile", { river });
    shown = { key, river: river ?? "", profile };
    name.textContent = river === undefined ? "No river yet" : `${river}, ${metres(profile.distance.at(-1) ?? 0)}`;
    const present = Object.entries(kinds).filter(([kind]) => profile.kind.includes(kind));
    const all = [["old ground", chartInk.before], ["water", chartInk.water], ["bed", chartInk.ground], ...present];
    keys.replaceChildren(...all.map(([label, colour]) => swatch(colour, label)));
    // A lake or a pit is deeper than the channel that was planned through it.
    const bed = profile.bed.map((planned, at) => Math.min(planned, profile.after[at] ?? planned));
    plot.setData([profile.distance, profile.before, bed, profile.surface]);
  };
  watch([store.cursor, store.world, store.charts], oneAtATime(update, fetchFailed));
  watch([store.cursor], () => placeNeedle(plot));
  return el("section", { ariaLabel: "Long profile" }, el("h2", {}, "Profile", name, keys), holder);
}
