import "./styles/base.css";
import "./styles/layout.css";
import "./styles/panels.css";
import { followPointer } from "./edit/pointer";
import { followSelection } from "./edit/selection";
import { followKeys, shortcutsOf } from "./edit/shortcuts";
import { showGlobe } from "./globe/page";
import { showHexMap } from "./hexes/page";
import { madeHexSection } from "./hexes/panels";
import { get } from "./link/api";
import { followBeds } from "./link/beds";
import { editor } from "./link/editor";
import { followFlood } from "./link/flood";
import type { Changes, Status } from "./link/protocol";
import { followStatus } from "./link/status";
import { controls, hintLine } from "./panels/controls";
import { el } from "./panels/dom";
import { header } from "./panels/header";
import { messages } from "./panels/messages";
import { profileChart } from "./panels/profile-chart";
import { sectionChart } from "./panels/section-chart";
import { sidebar } from "./panels/sidebar";
import { watch } from "./signal";
import { store } from "./store";
import { followMarks } from "./view/marks";
import { followOverlay } from "./view/overlays";
import { Viewport } from "./view/viewport";
import { followWorld } from "./world/loader";

const scene = el("canvas", "scene");
const marks = el("canvas", { className: "marks", tabIndex: 0, ariaLabel: "The world" });
const waiting = el("p", "waiting", "Loading the ground…");
const [top, side, charts, bottom] = [el("header"), el("aside"), el("div", "charts"), el("footer")];
const main = el("main", {}, scene, marks, waiting, messages());

function statusWhen(holds: (status: Status) => boolean): Promise<Status> {
  return new Promise((resolve) =>
    watch([store.status], () => {
      if (store.status.value && holds(store.status.value)) resolve(store.status.value);
    }),
  );
}

async function start(): Promise<void> {
  const { mode, planet, hexes, hex } = await statusWhen(() => true);
  const editable = mode === "studio";
  top.append(...header(editable));
  editor.follow();
  // The other kind of world needs another page. The server holds every edit, so nothing is lost.
  statusWhen((status) => status.planet !== planet || status.hexes !== hexes).then(() => location.reload());
  if (planet || hexes) {
    waiting.remove();
    store.charts.value = false;
    return (hexes ? showHexMap : showGlobe)({ scene, marks, main, side, bottom });
  }
  followSelection();
  followFlood();
  if (editable) followBeds();

  await statusWhen(({ world }) => world > 0);
  const first = await get<Changes>("world");
  const viewport = await Viewport.open(scene, first);
  const shortcuts = shortcutsOf(viewport).filter(({ edits }) => editable || !edits);
  main.append(...controls(viewport, shortcuts, editable));
  if (hex) side.append(madeHexSection(hex));
  side.append(...sidebar(viewport, editable));
  charts.append(profileChart(viewport), sectionChart());
  bottom.append(...hintLine(editable));
  // The controls now have their sizes.
  viewport.measure();
  viewport.rig.frameMap(true);
  followWorld(viewport, first.grid);
  followOverlay(viewport);
  followMarks(marks, viewport);
  followPointer(marks, viewport);
  followKeys(shortcuts);
}

document.body.append(top, main, side, charts, bottom);
watch([store.world, store.outage, store.status], () => {
  waiting.hidden = Boolean(store.world.value || store.outage.value || store.status.value?.error);
});
watch([store.charts], () => {
  charts.hidden = !store.charts.value;
});
// A new address in this tab differs only in its token, which the browser would not load.
addEventListener("hashchange", () => location.reload());
followStatus();
start().catch((error: Error) => {
  waiting.remove();
  main.append(
    el("p", "waiting bad", `The page could not start: ${error.message} It needs WebGL 2. Reload to try again.`),
  );
});
