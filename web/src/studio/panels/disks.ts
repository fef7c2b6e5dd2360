import type { DiskPlace, ForcedFeature } from "../../bake/records";
import { metres } from "../format";
import { button, el, icon } from "./dom";

const look = { className: "disk", title: "Fly there" };
const origin = (disk: string | null) => (disk === null ? "from a disk" : `from disk ${disk}`);

/** With what was measured over its footprint, and what its disk asked for. */
export function diskPlaceEntry({ name, disk, radius, figures }: DiskPlace<unknown>, visit: () => void): HTMLElement {
  const lines = [
    `${metres(2 * radius)} across, ${origin(disk)}`,
    ...figures.map(({ what, measured, asked }) => `${what}: ${measured}${asked && ` (asked: ${asked})`}`),
  ];
  return button(
    [icon("place"), el("span", "words", name, ...lines.map((line) => el("span", "detail", line)))],
    visit,
    look,
  );
}

export function featureEntry({ name, disk, kind }: ForcedFeature<unknown>, visit: () => void): HTMLElement {
  return button(
    [icon(kind), el("span", "words", name, el("span", "detail", `A ${kind} ${origin(disk)}`))],
    visit,
    look,
  );
}
