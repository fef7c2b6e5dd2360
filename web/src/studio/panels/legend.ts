import { amount, metres, roundStep } from "../format";
import { watch } from "../signal";
import { shownOverlay, store } from "../store";
import { catchmentRange, deepestHollow, overlayStyles } from "../view/overlays";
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
  const { cut, corridors, catchment, hollows } = overlayStyles;
  const [least, most] = catchmentRange(ground).map((area) => amount(area / 1e6, "km²"));
  const contents = {
    none: () => [],
    cut: () =>
      ramp(
        "Fill in blue, and cut in red",
        cut.colours,
        [-1, -0.5, 0, 0.5, 1].map((share) => amount(deepestCut * share ** 4, "m", 1)),
      ),
    corridors: () => [
      store.recipe.value && swatch(corridors.colours[0], "Where a drawn river may go"),
      swatch(corridors.colours[1], "Ground that the carve may change"),
    ],
    hollows: () => ramp("Hollows that can hold a lake", hollows.colours, ["shallow", `${deepestHollow} m deep`]),
    catchment: () => ramp("Land that drains through here", catchment.colours, [least, most]),
  };
  const refill = refiller(element);
  watch([store.overlay, store.tool], () => {
    element.hidden = shownOverlay() === "none";
    refill(shownOverlay(), contents[shownOverlay()]);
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
