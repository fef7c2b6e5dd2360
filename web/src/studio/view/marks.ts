import { leftsOf } from "../../bake/lines";
import type { Point } from "../../bake/records";
import { faults, type Handle, handles } from "../edit/handles";
import { hover } from "../edit/pointer";
import { isSame, selectedLine, values } from "../edit/selection";
import { isLine, isLineKind, linesIn, outlineOf, typedPoints } from "../edit/shapes";
import { isWet } from "../link/flood";
import { watch } from "../signal";
import { store } from "../store";
import { stationAt } from "../world/stations";
import type { Lens, Pixel } from "./lens";
import { diskInks, Pen } from "./pen";
import type { Viewport } from "./viewport";

const ink = { sketch: "#ffd166", faint: "#ffffff99", cursor: "#ff7ac8", fault: "#f0483e" };
const badges = { pin: "#ff9f43", lake: "#3fa4f0", spring: "#35d0b0", place: "#f4f1ea" };
const lineInks = { river: ink.sketch, protect: "#d3a6ff", road: "#ffe9c2", bed: "#ff9f6b" };
const wetInk = "#6cc8ff";

const northernmost = (points: Point[]) => points.reduce((a, b) => (b[1] > a[1] ? b : a));

/** A finished bake has no recipe, and its places cannot be dragged. */
const bakedPlaces = () =>
  (store.world.value?.places.places ?? [])
    .filter(({ disk }) => !disk)
    .map(({ name, at }, index): Handle => ({ selection: { kind: "place", index }, path: [], at, label: name }));

/** Draws what lies over the scene: sketches, handles, places, faults and the charts' cursor. It never waits for a 3D frame. */
class Marks {
  private readonly pen: Pen;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly lens: Lens,
  ) {
    this.pen = new Pen(canvas);
  }

  draw(): void {
    this.pen.begin(this.lens.size);
    for (const { points } of store.beds.value) this.line(points, lineInks.bed, 1.5, [3, 6]);
    const selected = selectedLine();
    for (const line of linesIn(values())) {
      const points = outlineOf(line.kind, typedPoints(values(), line));
      if (isSame(line, selected)) this.line(points, lineInks[line.kind], 2, [7, 6]);
      // Roads and areas are on the ground already.
      else if (line.kind === "river" || line.kind === "bed") this.line(points, ink.faint, 1.2, [3, 6]);
    }
    this.bedBanks();
    this.crossings();
    if (store.charts.value) this.cursor();
    const hovered = hover.value?.handle;
    const wet = new Set(store.flood.value?.places.filter(isWet).map(({ kind, name }) => `${kind} ${name}`));
    for (const handle of store.status.value?.mode === "view" ? bakedPlaces() : handles())
      this.handle(
        handle,
        !hovered?.unborn && isSame(handle.selection, hovered?.selection),
        handle.selection.kind === "place" && wet.has(`point ${handle.label}`),
      );
    this.disks(wet);
    this.areaNames(wet);
    if (hovered?.unborn) this.pen.disc(this.pixel(hovered.at), 7, ink.sketch, "+");
    for (const { x, y } of faults()) this.pen.disc(this.pixel([x, y]), 9, ink.fault, "!");
    this.draft();
  }

  private pixel(at: Point): Pixel | undefined {
    return this.lens.pixelOf(this.lens.draped(at));
  }

  /** Draped on the ground. */
  private line(points: readonly Point[], colour: string, width: number, dashes: number[] = []): void {
    if (points.length === 0) return;
    const steps = Math.max(1, Math.min(32, Math.floor(600 / points.length)));
    const pixels = Array.from({ length: steps * (points.length - 1) + 1 }, (_, step) => {
      const [from, to] = [points[Math.floor(step / steps)], points[Math.ceil(step / steps)]];
      const share = (step % steps) / steps;
      return this.pixel([from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]);
    });
    this.pen.line(pixels, colour, width, dashes);
  }

  private handle({ selection, at, label }: Handle, hovered: boolean, wet: boolean): void {
    const pixel = this.pixel(at);
    if (!pixel) return;
    const selected = isSame(selection, store.selection.value);
    const grown = hovered || selected ? 1.5 : 0;
    const radius = grown + (isLine(selection) || selection.kind === "place" ? 5.5 : 8);
    if (selected) this.pen.disc(pixel, radius + 3.5, "#fff");
    if (isLine(selection)) this.pen.disc(pixel, radius, lineInks[selection.kind]);
    else if (selection.kind === "place") this.pen.disc(pixel, radius, wet ? wetInk : badges.place);
    else this.pen.disc(pixel, radius, badges[selection.kind], selection.kind[0].toUpperCase());
    if (label) this.label(label, [pixel[0] + radius + 7, pixel[1]], "#fff", wet);
  }

  private label(name: string, pixel: Pixel, colour: string, wet: boolean): void {
    this.pen.label(wet ? `${name} · wet` : name, pixel, wet ? wetInk : colour);
  }

  /** None of it can be taken hold of, since it is edited in its disk. */
  private disks(wet: ReadonlySet<string>): void {
    const { places = [], features = [] } = store.world.value?.disks ?? {};
    for (const { line, kind } of features) this.line(line, diskInks.feature, 1.3, kind === "river" ? [3, 6] : [7, 6]);
    for (const { footprint } of places) this.line(footprint, diskInks.place, 1.5);
    for (const { name, at, disk } of store.world.value?.places.places ?? []) {
      const [pixel, flooded] = [disk ? this.pixel(at) : undefined, wet.has(`point ${name}`)];
      this.pen.disc(pixel, 5.5, flooded ? wetInk : diskInks.place);
      if (pixel) this.label(`${name} (${disk})`, [pixel[0] + 12, pixel[1]], "#fff", flooded);
    }
    for (const { name, line, kind } of features) {
      const pixel = this.pixel(kind === "river" ? line[0] : northernmost(line));
      if (pixel) this.label(name, [pixel[0] + 10, pixel[1] - 12], diskInks.feature, false);
    }
  }

  /** Each at the northernmost corner of its first part, since places and roads fill the middle. */
  private areaNames(wet: ReadonlySet<string>): void {
    for (const { name, parts } of store.world.value?.places.protected ?? []) {
      const pixel = parts[0] && this.pixel(northernmost(parts[0].outline));
      if (pixel) this.label(name, [pixel[0] + 10, pixel[1] - 12], lineInks.protect, wet.has(`area ${name}`));
    }
  }

  private crossings(): void {
    for (const { at, deck, kind } of store.world.value?.places.crossings ?? []) {
      this.pen.disc(
        this.lens.pixelOf(this.lens.ground.toScene(at[0], at[1], deck)),
        7.5,
        lineInks.road,
        kind[0].toUpperCase(),
      );
    }
  }

  /** The edges of the ground that the bed would lower. */
  private bedBanks(): void {
    const bed = store.bed.value;
    if (!bed) return;
    const lefts = leftsOf(bed.points);
    for (const reach of [-1, 1].map((side) => side * (bed.width / 2 + bed.excess))) {
      this.line(
        bed.points.map(([x, y], at) => [x + reach * lefts[at][0], y + reach * lefts[at][1]]),
        lineInks.bed,
        1.2,
      );
    }
  }

  private cursor(): void {
    const [cursor, section] = [store.cursor.value, store.section.value];
    const river = cursor && store.world.value?.rivers.get(cursor.river);
    if (!river) return;
    if (section) this.line([section.left, section.right], ink.cursor, 1.5);
    const { x, y, surface } = river.stations;
    const at = stationAt(river, cursor.distance);
    this.pen.disc(this.lens.pixelOf(this.lens.ground.toScene(x[at], y[at], surface[at])), 3.5, ink.cursor);
  }

  private draft(): void {
    const [points, tool] = [store.draft.value, store.tool.value];
    if (points.length === 0 || !isLineKind(tool)) return;
    const next = hover.value && this.lens.pickOnMap(hover.value.pixel);
    const closing = tool === "protect" ? [points[0]] : [];
    if (next) this.line([points[points.length - 1], next, ...closing], lineInks[tool], 1.5, [4, 6]);
    this.line(points, lineInks[tool], 2.5);
    for (const point of points) this.pen.disc(this.pixel(point), 5, lineInks[tool]);
  }
}

export function followMarks(canvas: HTMLCanvasElement, viewport: Viewport): void {
  const marks = new Marks(canvas, viewport.lens);
  const { recipe, selection, draft, cursor, section, report, charts, bed, beds } = store;
  let due = false;
  watch([viewport.moves, hover, recipe, selection, draft, cursor, section, report, charts, bed, beds], () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      marks.draw();
    });
  });
}
