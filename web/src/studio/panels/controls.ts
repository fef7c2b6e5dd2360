import { chooseTool, noHeightmap } from "../edit/commands";
import { fileOf, values } from "../edit/selection";
import { isLine, isLineKind, nouns, shapes } from "../edit/shapes";
import type { Shortcut } from "../edit/shortcuts";
import { watch } from "../signal";
import { canEdit, type LineKind, type Overlay, store, type Tool } from "../store";
import type { Viewport } from "../view/viewport";
import { button, choice, el, icon, iconButton } from "./dom";
import { floodCard } from "./flood-card";
import { helpDialog } from "./help-dialog";
import { legend, scaleBar } from "./legend";

/** Pixels between the controls and the whole map. */
const clearance = 10;

const tools: [tool: Tool, label: string, title: string][] = [
  ["select", "Select", "Select and move (V)"],
  ["river", "River", "Draw a river (R)"],
  ["pin", "Pin", "Fix a river's place, level or width (P)"],
  ["lake", "Lake", "Fill a hollow (L)"],
  ["spring", "Spring", "Start a stream that finds its own way (S)"],
  ["protect", "Protect", "Draw an area that keeps its ground (A)"],
  ["road", "Road", "Draw a road (O)"],
  ["place", "Place", "Name a place, to see when it floods (N)"],
  ["bed", "Terraform", "Cut a riverbed into the heightmap file itself (T)"],
];

function toolbox(): HTMLElement {
  const buttons = tools.map(([tool, label, title]) => {
    const element = button([icon(tool), label], () => chooseTool(tool), { title });
    watch([store.tool, store.recipe, store.outage], () => {
      element.ariaPressed = String(store.tool.value === tool);
      element.disabled = tool !== "select" && !canEdit();
      // It can still be pressed, and then says why it is off.
      const off = tool === "bed" && !values().terrain?.file;
      element.classList.toggle("stale", off);
      element.title = off ? noHeightmap : title;
    });
    return element;
  });
  return el("div", { className: "tools card", role: "toolbar", ariaLabel: "Tools" }, ...buttons);
}

function viewButtons({ rig, moves }: Viewport, shortcuts: Shortcut[]): HTMLElement {
  const help = helpDialog(shortcuts);
  const compass = iconButton("north", "Face north", () => rig.flyTo({ bearing: 0 }));
  watch([moves], () => {
    (compass.firstChild as SVGElement).style.rotate = `${-rig.bearing}deg`;
  });
  const charts = iconButton("charts", "Show or hide the charts (C)", () => {
    store.charts.value = !store.charts.value;
  });
  const whole = iconButton("whole", "See the whole map (H)", () => rig.frameMap());
  return el(
    "div",
    "corner card",
    compass,
    whole,
    charts,
    iconButton("help", "Mouse, keys and graphics", () => help.showModal()),
    help,
  );
}

/** Before a line's first point, and until it has enough. */
const drawingHints: Record<LineKind, [string, string]> = {
  river: [
    "Click where the river begins. A rough line will do: it finds the valley and flows downhill.",
    "Click along the valley.",
  ],
  protect: ["Click at a corner of the ground that must keep its heights.", "Click at the next corner."],
  road: ["Click where the road begins. It gets a crossing wherever it meets water.", "Click along the road."],
  bed: ["Click where the bed begins. Nothing is written until you apply it.", "Click along the bed."],
};

function hint(editable: boolean): string {
  const selection = store.selection.value;
  const points = store.draft.value.length;
  const tool = store.tool.value;
  if (isLineKind(tool)) {
    if (points === 0) return drawingHints[tool][0];
    if (points < shapes[tool].least) return `${drawingHints[tool][1]} Esc cancels.`;
    return "Click to go on. Double-click or press Enter to finish. Backspace takes a point back.";
  }
  if (tool === "pin") return "Click on or beside a drawn river to make it pass there. Then set a level or a width.";
  if (tool === "lake") return "The hollows are shown in blue. Click in one to fill it.";
  if (tool === "place") return "Click on a spot. The flood slider tells when it gets wet.";
  if (tool === "spring") return "Click on a hillside. The stream finds its own way down.";
  if (fileOf(selection)) return `Its points are in ${fileOf(selection)}. Edit that file, and the page reloads it.`;
  if (isLine(selection))
    return "Drag a point to move it, or the dashed line to add one. Alt-click a point to delete it.";
  if (selection && selection.kind !== "stream")
    return `Drag the ${nouns[selection.kind]} to move it. Delete removes it.`;
  const moving = `Drag to pan, ${store.map.value ? "" : "right-drag to orbit, "}scroll to zoom.`;
  return `${moving} Click a river to ${editable ? "edit it, or press R to draw one" : "see its profile"}.`;
}

export function hintLine(editable: boolean): HTMLElement[] {
  const [words, place] = [el("span", "hint"), el("span", "place")];
  watch([store.tool, store.draft, store.selection, store.map], () => {
    words.textContent = hint(editable);
  });
  watch([store.pointer], () => {
    const { at, height = 0 } = store.pointer.value ?? {};
    place.textContent = at ? `${at[0].toFixed(0)}, ${at[1].toFixed(0)} · ${height.toFixed(1)} m high` : "";
  });
  return [words, place];
}

/** What floats over the scene. */
export function controls(viewport: Viewport, shortcuts: Shortcut[], editable: boolean): HTMLElement[] {
  const looks = el(
    "div",
    "looks",
    choice(store.map, [
      [false, "3D", "M"],
      [true, "Map", "M"],
    ]),
    choice(store.before, [
      [true, "Before", "B"],
      [false, "After", "B"],
    ]),
    choice<Overlay>(store.overlay, [
      ["none", "Plain", "1"],
      ["cut", "Cut and fill", "2"],
      ["corridors", "Corridors", "3"],
      ["catchment", "Catchment", "4"],
    ]),
  );
  const keys = el("div", "keys", legend(viewport), scaleBar(viewport));
  const [left, corner] = [editable ? [toolbox()] : [], viewButtons(viewport, shortcuts)];
  viewport.rig.margins = () => [
    Math.max(...[...left, corner].map(({ offsetWidth }) => offsetWidth)) + looks.offsetTop + clearance,
    looks.offsetTop + looks.offsetHeight + clearance,
  ];
  return [...left, looks, keys, floodCard(viewport), corner];
}
