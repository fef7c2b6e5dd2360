import { crossingWords } from "../format";
import { Signal } from "../signal";
import { canEdit, store } from "../store";
import type { Pixel } from "../view/lens";
import type { Viewport } from "../view/viewport";
import { distancesOf } from "../world/stations";
import { click, crossingAt, faultAt, stationAtPixel } from "./clicks";
import { deleteSelection } from "./commands";
import { type Drag, handleDrag, orbitDrag, panDrag } from "./drags";
import { type Handle, handleAt } from "./handles";

/** Pixels that a press may wander and still be a click. */
const slop = 4;

/** Where the pointer is with no button down, and the handle that it would take. */
export const hover = new Signal<{ pixel: Pixel; handle?: Handle } | undefined>(undefined);

/** Turns the pointer's events on an element into camera moves and edits. */
export function followPointer(surface: HTMLElement, viewport: Viewport): void {
  const { lens, rig } = viewport;
  let press: { drag: Drag; start: Pixel; moved: boolean; pointer: number } | undefined;

  const pixelOf = ({ clientX, clientY }: MouseEvent): Pixel => {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const grabbable = (pixel: Pixel) => (store.tool.value === "select" && canEdit() ? handleAt(lens, pixel) : undefined);

  const dragFor = (event: PointerEvent, pixel: Pixel): Drag | undefined => {
    const turns = event.button === 2 || event.shiftKey || event.ctrlKey;
    if (turns && !store.map.value) return orbitDrag(viewport, pixel);
    if (turns || event.button !== 0) return panDrag(viewport, pixel, () => {});
    const handle = grabbable(pixel);
    if (!handle) return panDrag(viewport, pixel, () => click(viewport, pixel));
    if (!event.altKey) return handleDrag(viewport, pixel, handle);
    if (!handle.unborn) deleteSelection(handle.selection);
  };

  const look = (pixel: Pixel) => {
    const handle = grabbable(pixel);
    const place = lens.pick(pixel);
    hover.value = { pixel, handle };
    store.pointer.value = place && { at: lens.ground.toMap(place), height: place.y };
    const charted = store.world.value?.rivers.get(store.cursor.value?.river ?? "");
    const station = charted && stationAtPixel(viewport, pixel, [charted]);
    if (station) store.cursor.value = { river: charted.name, distance: distancesOf(charted)[station.index] };
    const fault = faultAt(viewport, pixel);
    const crossing = crossingAt(viewport, pixel);
    surface.title = fault?.what ?? (crossing ? crossingWords(crossing).join("\n") : "");
    if (store.tool.value !== "select") surface.style.cursor = "crosshair";
    else if (handle) surface.style.cursor = handle.unborn ? "copy" : "move";
    else surface.style.cursor = fault || crossing || stationAtPixel(viewport, pixel) ? "pointer" : "grab";
  };

  surface.addEventListener("pointerdown", (event) => {
    if (press) return;
    const start = pixelOf(event);
    // A field that is being typed in commits first, while its own thing is still selected.
    surface.focus();
    const drag = dragFor(event, start);
    if (!drag) return;
    press = { drag, start, moved: false, pointer: event.pointerId };
    viewport.held = true;
    hover.value = undefined;
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    if (!press) look(pixel);
    else if (press.pointer === event.pointerId) {
      press.moved ||= Math.hypot(pixel[0] - press.start[0], pixel[1] - press.start[1]) > slop;
      if (press.moved) press.drag.move(pixel);
    }
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    surface.addEventListener(type, (event) => {
      if (press?.pointer !== event.pointerId) return;
      press.drag.end(press.moved || type === "pointercancel");
      press = undefined;
      viewport.held = false;
      look(pixelOf(event));
    });
  }
  surface.addEventListener("pointerleave", () => {
    hover.value = store.pointer.value = undefined;
  });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a trackpad comes as small steps with Ctrl.
      rig.zoom(Math.exp(Math.max(-0.7, Math.min(0.7, pixels * (event.ctrlKey ? 0.01 : 0.002)))), pixelOf(event));
    },
    { passive: false },
  );
}
