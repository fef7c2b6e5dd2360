import { writer } from "../edit/changes";
import { deleteSelection } from "../edit/commands";
import { isFromDisk, sketchName, solvedRiver, values } from "../edit/selection";
import { amount, metres } from "../format";
import { editor } from "../link/editor";
import { remove, set } from "../link/operations";
import { type Selection, store, tell } from "../store";
import type { Overview } from "../world/overview";
import { lengthOf, nearestStation } from "../world/stations";
import {
  actionField,
  type Field,
  nameField,
  noteField,
  numberField,
  optionField,
  shownIf,
  switchField,
} from "./fields";
import { areaForm, deleteFields, placeForm, roadForm } from "./place-forms";
import { bedForm } from "./terraform";

const widthRange = (overview: Overview) => (): [number, number] => [
  2 * overview.ground.cell,
  100 * overview.ground.cell,
];

function summary(selection: Selection): Field {
  return noteField(() => {
    const river = solvedRiver(selection);
    if (!river) return "";
    const { surface } = river.stations;
    const ends: Record<string, string> = { sea: "into the sea", edge: "off the map", end: "to a dead end" };
    const into = ends[river.into.kind] ?? `into ${river.into.name}`;
    return `${metres(lengthOf(river))} long. It falls ${metres(surface[0] - surface[surface.length - 1])} and runs ${into}.`;
  });
}

function riverForm(index: number, overview: Overview): Field[] {
  const path = ["river", index];
  const whole: Selection = { kind: "river", index };
  const river = () => values().river?.[index];
  const settled = () => store.recipe.value?.rivers[index];
  const statedWidths = () => {
    const width = river()?.width;
    return typeof width === "number" ? [width, width] : width;
  };
  const usualWidths = () => {
    const solved = solvedRiver(whole)?.stations.width ?? [4, 12];
    // Its very ends taper or flare.
    return settled()?.width ?? [0.1, 0.9].map((share) => Number(solved[Math.floor(share * solved.length)].toFixed(1)));
  };
  const widthField = (label: string, end: number) =>
    numberField({
      label,
      unit: "m",
      range: widthRange(overview),
      logarithmic: true,
      read: () => statedWidths()?.[end],
      otherwise: () => usualWidths()[end],
      write(value, gesture) {
        const widths = (statedWidths() ?? usualWidths()).map((width, at) => (at === end ? value : width));
        writer([...path, "width"])(value === undefined ? undefined : widths, gesture);
      },
    });
  const style = () => river()?.carve?.style?.toLowerCase() ?? settled()?.style ?? "natural";
  return [
    nameField(() => sketchName(index), writer([...path, "name"])),
    summary(whole),
    noteField(() =>
      settled()?.sketch_file ? `From ${settled()?.sketch_file}. An edit copies its points into the recipe.` : "",
    ),
    widthField("Width at the source", 0),
    widthField("Width at the mouth", 1),
    numberField({
      label: "Corridor to each side",
      unit: "m",
      range: () => [0, Math.min(2000, Math.max(200, Math.round(overview.ground.extent / 800) * 100))],
      read: () => river()?.corridor,
      otherwise: () => settled()?.corridor,
      write: writer([...path, "corridor"]),
    }),
    numberField({
      label: "Meanders",
      unit: "×",
      range: () => [0, 2],
      read: () => river()?.meander,
      otherwise: () => (style() === "embanked" ? 0 : 1),
      write: writer([...path, "meander"]),
    }),
    optionField("Style", ["natural", "embanked"], style, writer([...path, "carve", "style"])),
    actionField(
      "Shape the land round it",
      () => writer([...path, "valley"])(undefined),
      () => river()?.valley !== undefined,
      "wide",
    ),
    ...deleteFields(whole, "Delete river"),
  ];
}

function pinForm(index: number, number: number, overview: Overview): Field[] {
  const path = ["river", index, "pin", number];
  const pin = () => values().river?.[index]?.pin?.[number];
  const solved = (column: "surface" | "width") => {
    const [river, at] = [solvedRiver({ kind: "river", index }), pin()?.at];
    const nearest = river && at && nearestStation([river], at);
    return nearest?.river.stations[column][nearest.index];
  };
  const levels = (): [number, number] => {
    // Round the uncarved ground, which does not move as the slider does.
    const middle = Math.round(overview.floorAt(pin()?.at ?? overview.ground.origin) || 0);
    return [middle - 12, middle + 8];
  };
  return [
    noteField(() => `On ${sketchName(index)}. A pin overrules the solver.`),
    switchField(
      "The river passes through it",
      () => pin()?.position ?? true,
      (on) => writer([...path, "position"])(on ? undefined : false),
    ),
    numberField({
      label: "Water level",
      unit: "m",
      range: levels,
      read: () => pin()?.level,
      otherwise: () => solved("surface"),
      write: writer([...path, "level"]),
    }),
    numberField({
      label: "Width",
      unit: "m",
      range: widthRange(overview),
      logarithmic: true,
      read: () => pin()?.width,
      otherwise: () => solved("width"),
      write: writer([...path, "width"]),
    }),
    actionField("Delete pin", () => deleteSelection()),
  ];
}

function lakeForm(index: number, overview: Overview): Field[] {
  const lake = () => values().lake?.[index];
  const hollow = () => overview.hollowAt(lake()?.at ?? overview.ground.origin);
  const words = ({ floor, brim } = hollow()) =>
    brim > floor
      ? `The ground here is at ${amount(floor, "m", 4)}, and the hollow spills at about ${amount(brim, "m", 4)}.`
      : "This is not in a hollow. Drag it into one.";
  return [
    nameField(() => lake()?.name ?? "", writer(["lake", index, "name"])),
    noteField(words),
    numberField({
      label: "Water level",
      unit: "m",
      range: () => [hollow().floor + 0.05, Math.max(hollow().floor + 0.1, hollow().brim - 0.05)],
      read: () => lake()?.level,
      write: writer(["lake", index, "level"]),
    }),
    actionField("Delete lake", () => deleteSelection()),
  ];
}

function springForm(index: number): Field[] {
  const spring = () => values().spring?.[index];
  return [
    nameField(() => spring()?.name ?? "", writer(["spring", index, "name"])),
    summary({ kind: "spring", index }),
    numberField({
      label: "Flow",
      unit: "m³/s",
      range: () => [0.01, 100],
      logarithmic: true,
      read: () => spring()?.discharge,
      otherwise: () => 0.1,
      write: writer(["spring", index, "discharge"]),
    }),
    actionField("Delete spring", () => deleteSelection()),
  ];
}

export function formOf(selection: Selection, overview: Overview): Field[] {
  switch (selection.kind) {
    case "river":
      return riverForm(selection.index, overview);
    case "pin":
      return pinForm(selection.index, selection.pin, overview);
    case "lake":
      return lakeForm(selection.index, overview);
    case "spring":
      return springForm(selection.index);
    case "protect":
      return areaForm(selection.index);
    case "road":
      return roadForm(selection.index);
    case "place":
      return placeForm(selection.index);
    case "bed":
      return bedForm(widthRange(overview));
    case "stream":
      return [
        noteField(() => selection.name),
        summary(selection),
        noteField(() =>
          isFromDisk(selection.name) ? "It comes from a disk. Edit it there, and the page follows." : "",
        ),
      ];
  }
}

export function networkForm({ ground }: Overview): Field[] {
  const squareKilometres = (ground.xOf(ground.columns - 1) * -ground.zOf(0)) / 1e6;
  const isOn = () => values().network !== undefined;
  // Turning it off and on again must not forget its settings.
  let last: object = { min_catchment: Math.max(0.0001, Number((squareKilometres / 80).toPrecision(1))) };
  const turn = (on: boolean) => {
    if (!on) {
      const { rainfall, rainfall_range: _, ...others } = values().network ?? {};
      // The page may not name a file.
      last = typeof rainfall === "string" ? others : { ...others, rainfall };
      if (typeof rainfall === "string")
        tell(`The rainfall map ${rainfall} went with the network. Only Undo brings it back.`);
    }
    editor.edit([on ? set(["network"], last) : remove(["network"])]);
  };
  const threshold = numberField({
    label: "A stream starts at",
    unit: "km²",
    range: () => [Math.max(0.0001, squareKilometres / 2000), Math.max(0.001, squareKilometres / 5)],
    logarithmic: true,
    read: () => values().network?.min_catchment ?? store.recipe.value?.min_catchment ?? undefined,
    write: writer(["network", "min_catchment"]),
  });
  return [switchField("Find streams from the land", isOn, turn), shownIf(isOn, threshold)];
}
