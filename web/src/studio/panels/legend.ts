import { amount, metres, roundStep } from "../format";
import { watch } from "../signal";
import { store } from "../store";
import { catchmentRange, overlayStyles } from "../view/overlays";
import type { Viewport } from "../view/viewport";
import { deepestCut } from "../world/overview";
import { el, refiller } from "./dom";

function ramp(title: string, colours: string[], labels: string[]): HTMLElement[] {
  const bar = el("div", "ramp");
  bar.style.background = `linear-gradient(to right, ${colours.join()})`;
  return [el("b", {}, title), bar, el("div", "ticks", ...labels.map((label) => el("span", {}, label)))];
}

export function swatch(colour: string, label: string): HTMLElement {
  const chip = el("i");
  chip.style.background = colour;
  return el("span", "swatch", chip, label);
}

export function legend({ ground }: Viewport): HTMLElement {
  const element = el("div", "legend card");
  const { cut, corridors, catchment } = overlayStyles;
  const [least, most] = catchmentRange(ground).map((area) => amount(area / 1e6, "km²"));
  const contents = {
    none: () => [],
    cut: () => ramp("Change in the ground", cut.colours, [`${deepestCut} m of fill`, "0", `${deepestCut} m of cut`]),
    corridors: () => [
      store.recipe.value && swatch(corridors.colours[0], "Where a drawn river may go"),
      swatch(corridors.colours[1], "Ground that the carve may change"),
    ],
    catchment: () => ramp("Land that drains through here", catchment.colours, [least, most]),
  };
  const refill = refiller(element);
  watch([store.overlay], () => {
    element.hidden = store.overlay.value === "none";
    refill(store.overlay.value, contents[store.overlay.value]);
  });
  return element;
}

/** True in the middle of the view. */
export function scaleBar(viewport: Viewport): HTMLElement {
  const [bar, contours] = [el("div", "bar"), el("span")];
  watch([viewport.moves], () => {
    const length = roundStep(120 * viewport.metresPerPixel);
    bar.style.width = `${length / viewport.metresPerPixel}px`;
    bar.textContent = metres(length);
    contours.textContent = store.map.value || store.fast.value ? `Contours every ${metres(viewport.contourStep)}` : "";
  });
  return el("div", "scale", bar, contours);
}
