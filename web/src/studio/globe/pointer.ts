import type { Vector3 } from "three";
import type { Pixel } from "../view/lens";
import { planet } from "./records";
import { latLonOf } from "./sphere";
import type { GlobeView } from "./view";

/** Pixels that a press may move and still be a click. */
const slack = 4;
const keyStep = 60;

/** Drags, the wheel, clicks and keys on the globe. */
export function followGestures(canvas: HTMLCanvasElement, view: GlobeView): void {
  let press: { from: Pixel; last: Pixel; point?: Vector3; circles: boolean; dragged: boolean } | undefined;
  let hovered: Pixel | undefined;
  const pixelOf = ({ offsetX, offsetY }: MouseEvent): Pixel => [offsetX, offsetY];
  const latLonAt = (pixel?: Pixel) => {
    const point = pixel && view.orbit?.pick(pixel);
    return point && latLonOf(point);
  };
  const read = () => {
    const at = latLonAt(hovered);
    if (String(at) !== String(planet.pointer.value)) planet.pointer.value = at;
  };
  view.moves.watchers.push(read);

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    const from = pixelOf(event);
    const circles = event.button !== 0 || event.shiftKey;
    press = { from, last: from, point: view.orbit?.pick(from), circles, dragged: false };
    view.held = true;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    hovered = pixelOf(event);
    if (!press) return read();
    press.dragged ||= Math.hypot(hovered[0] - press.from[0], hovered[1] - press.from[1]) > slack;
    if (!press.dragged) return;
    const [right, down] = [hovered[0] - press.last[0], hovered[1] - press.last[1]];
    press.last = hovered;
    if (press.circles) view.orbit?.circle(0.3 * right, -0.25 * down);
    else if (!press.point || !view.orbit?.hold(press.point, hovered)) {
      // Off the planet's edge there is nothing to hold.
      press.point = undefined;
      view.orbit?.nudge(-right, down);
    }
  };
  canvas.onpointerup = canvas.onpointercancel = ({ type }) => {
    if (type === "pointerup" && press && !press.dragged && !press.circles) planet.spot.value = latLonAt(press.from);
    press = undefined;
    view.held = false;
  };
  canvas.onpointerleave = () => {
    hovered = undefined;
    read();
  };
  canvas.ondblclick = (event) => view.orbit?.zoom(0.25, pixelOf(event));
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    view.orbit?.zoom(2 ** Math.max(-2, Math.min(2, pixels / 200)), pixelOf(event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });

  const keys: Record<string, (orbit: NonNullable<GlobeView["orbit"]>) => void> = {
    arrowleft: (orbit) => orbit.nudge(-keyStep, 0),
    arrowright: (orbit) => orbit.nudge(keyStep, 0),
    arrowup: (orbit) => orbit.nudge(0, keyStep),
    arrowdown: (orbit) => orbit.nudge(0, -keyStep),
    "+": (orbit) => orbit.zoom(0.6),
    "=": (orbit) => orbit.zoom(0.6),
    "-": (orbit) => orbit.zoom(1 / 0.6),
    q: (orbit) => orbit.circle(-10, 0),
    e: (orbit) => orbit.circle(10, 0),
    n: (orbit) => orbit.faceNorth(),
    h: (orbit) => orbit.flyTo(),
    escape: () => {
      planet.spot.value = undefined;
    },
  };
  addEventListener("keydown", (event) => {
    const act = keys[event.key.toLowerCase()];
    const taken = event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest("input, dialog");
    if (!act || taken || !view.orbit) return;
    event.preventDefault();
    act(view.orbit);
  });
}
