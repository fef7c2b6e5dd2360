import type { Pixel } from "../view/lens";
import { makeHex } from "./making";
import { atlas, isSameHex } from "./records";
import { type HexView, leastOutlined } from "./view";

/** Pixels that a press may move and still be a click. */
const slack = 4;
const keyStep = 60;

/** Drags, the wheel, clicks and keys on the hex map. */
export function followHexGestures(canvas: HTMLCanvasElement, view: HexView): void {
  let press: { from: Pixel; last: Pixel; dragged: boolean } | undefined;
  const pixelOf = ({ offsetX, offsetY }: MouseEvent): Pixel => [offsetX, offsetY];
  const hover = (pixel?: Pixel) => {
    const hex = pixel && view.hexAt(pixel);
    if (!isSameHex(hex, atlas.pointer.value)) atlas.pointer.value = hex;
    canvas.style.cursor = view.pixelsAHex < leastOutlined ? "zoom-in" : hex ? "pointer" : "";
  };
  const click = (pixel: Pixel) => {
    const hex = view.hexAt(pixel);
    if (view.pixelsAHex < leastOutlined) view.zoom(5, pixel);
    else if (hex) makeHex(hex);
  };

  canvas.onpointerdown = (event) => {
    press = { from: pixelOf(event), last: pixelOf(event), dragged: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const at = pixelOf(event);
    if (!press) return hover(at);
    press.dragged ||= Math.hypot(at[0] - press.from[0], at[1] - press.from[1]) > slack;
    if (!press.dragged) return;
    view.pan(at[0] - press.last[0], at[1] - press.last[1]);
    press.last = at;
  };
  canvas.onpointerup = canvas.onpointercancel = ({ type, button }) => {
    if (type === "pointerup" && button === 0 && press && !press.dragged) click(press.from);
    press = undefined;
  };
  canvas.onpointerleave = () => hover();
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    view.zoom(2 ** Math.max(-2, Math.min(2, -pixels / 200)), pixelOf(event));
    hover(pixelOf(event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });

  const keys: Record<string, () => void> = {
    arrowleft: () => view.pan(keyStep, 0),
    arrowright: () => view.pan(-keyStep, 0),
    arrowup: () => view.pan(0, keyStep),
    arrowdown: () => view.pan(0, -keyStep),
    "+": () => view.zoom(1.6),
    "=": () => view.zoom(1.6),
    "-": () => view.zoom(1 / 1.6),
    h: () => view.showWhole(),
  };
  addEventListener("keydown", (event) => {
    const act = keys[event.key.toLowerCase()];
    const taken = event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest("input, dialog");
    if (!act || taken) return;
    event.preventDefault();
    act();
  });
}
