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
import type { Viewport } from "./viewport";

const ink = { sketch: "#ffd166", faint: "#ffffff99", edge: "#10161dcc", cursor: "#ff7ac8", fault: "#f0483e" };
const badges = { pin: "#ff9f43", lake: "#3fa4f0", spring: "#35d0b0", place: "#f4f1ea" };
const lineInks = { river: ink.sketch, protect: "#d3a6ff", road: "#ffe9c2", bed: "#ff9f6b" };
const wetInk = "#6cc8ff";
/** More could not be read. */
const mostLabels = 200;

/** A finished bake has no recipe, and its places cannot be dragged. */
const bakedPlaces = () =>
  (store.world.value?.places.places ?? []).map(
    ({ name, at }, index): Handle => ({ selection: { kind: "place", index }, path: [], at, label: name }),
  );

/** Draws what lies over the scene: sketches, handles, places, faults and the charts' cursor. It never waits for a 3D frame. */
class Marks {
  private readonly pen: CanvasRenderingContext2D;
  /** The left, middle and right of each label so far. */
  private labels: [number, number, number][] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly lens: Lens,
  ) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  draw(): void {
    const { canvas, pen } = this;
    const { x: width, y: height } = this.lens.size.clone().multiplyScalar(devicePixelRatio).round();
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    pen.textBaseline = "middle";
    pen.font = "600 12px system-ui, sans-serif";
    this.labels = [];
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
    this.areaNames(wet);
    if (hovered?.unborn) this.disc(this.pixel(hovered.at), 7, ink.sketch, "+");
    for (const { x, y } of faults()) this.disc(this.pixel([x, y]), 9, ink.fault, "!");
    this.draft();
  }

  private pixel(at: Point): Pixel | undefined {
    return this.lens.pixelOf(this.lens.draped(at));
  }

  /** Draped on the ground. */
  private line(points: readonly Point[], colour: string, width: number, dashes: number[] = []): void {
    if (points.length === 0) return;
    const { pen } = this;
    const steps = Math.max(1, Math.min(32, Math.floor(600 / points.length)));
    let drawing = false;
    pen.beginPath();
    for (let step = 0; step <= steps * (points.length - 1); step++) {
      const [from, to] = [points[Math.floor(step / steps)], points[Math.ceil(step / steps)]];
      const share = (step % steps) / steps;
      const pixel = this.pixel([from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]);
      // A point beside the camera lands miles off the screen, and all the dashes to it would be worked out.
      const usable = pixel !== undefined && Math.hypot(...pixel) < 20000;
      if (usable) pen[drawing ? "lineTo" : "moveTo"](...pixel);
      drawing = usable;
    }
    pen.setLineDash(dashes);
    this.stroke("#10161d55", width + 1.5);
    this.stroke(colour, width);
    pen.setLineDash([]);
  }

  private stroke(strokeStyle: string, lineWidth: number): void {
    Object.assign(this.pen, { strokeStyle, lineWidth }).stroke();
  }

  private disc(pixel: Pixel | undefined, radius: number, fillStyle: string, sign = ""): void {
    if (!pixel) return;
    const { pen } = this;
    pen.beginPath();
    pen.arc(...pixel, radius, 0, 2 * Math.PI);
    this.stroke(ink.edge, 3);
    Object.assign(pen, { fillStyle }).fill();
    Object.assign(pen, { fillStyle: sign === "!" ? "#fff" : ink.edge, textAlign: "center" });
    pen.fillText(sign, pixel[0], pixel[1] + 0.5);
  }

  private handle({ selection, at, label }: Handle, hovered: boolean, wet: boolean): void {
    const pixel = this.pixel(at);
    if (!pixel) return;
    const selected = isSame(selection, store.selection.value);
    const grown = hovered || selected ? 1.5 : 0;
    const radius = grown + (isLine(selection) || selection.kind === "place" ? 5.5 : 8);
    if (selected) this.disc(pixel, radius + 3.5, "#fff");
    if (isLine(selection)) this.disc(pixel, radius, lineInks[selection.kind]);
    else if (selection.kind === "place") this.disc(pixel, radius, wet ? wetInk : badges.place);
    else this.disc(pixel, radius, badges[selection.kind], selection.kind[0].toUpperCase());
    if (label) this.label(label, [pixel[0] + radius + 7, pixel[1]], "#fff", wet);
  }

  /** It is left out where it would cover another. */
  private label(name: string, [x, y]: Pixel, colour: string, wet: boolean): void {
    const { pen, labels, lens } = this;
    if (x > lens.size.x || y < 0 || y > lens.size.y || labels.length > mostLabels) return;
    const text = wet ? `${name} · wet` : name;
    const end = x + pen.measureText(text).width;
    if (end < 0 || labels.some(([left, middle, right]) => x < right && end > left && Math.abs(y - middle) < 13)) return;
    labels.push([x, y, end]);
    Object.assign(pen, { textAlign: "left", strokeStyle: ink.edge, lineWidth: 3, fillStyle: wet ? wetInk : colour });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  /** Each at the northernmost corner of its first part, since places and roads fill the middle. */
  private areaNames(wet: ReadonlySet<string>): void {
    for (const { name, parts } of store.world.value?.places.protected ?? []) {
      const pixel = parts[0] && this.pixel(parts[0].outline.reduce((a, b) => (b[1] > a[1] ? b : a)));
      if (pixel) this.label(name, [pixel[0] + 10, pixel[1] - 12], lineInks.protect, wet.has(`area ${name}`));
    }
  }

  private crossings(): void {
    for (const { at, deck, kind } of store.world.value?.places.crossings ?? []) {
      this.disc(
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
    this.disc(this.lens.pixelOf(this.lens.ground.toScene(x[at], y[at], surface[at])), 3.5, ink.cursor);
  }

  private draft(): void {
    const [points, tool] = [store.draft.value, store.tool.value];
    if (points.length === 0 || !isLineKind(tool)) return;
    const next = hover.value && this.lens.pickOnMap(hover.value.pixel);
    const closing = tool === "protect" ? [points[0]] : [];
    if (next) this.line([points[points.length - 1], next, ...closing], lineInks[tool], 1.5, [4, 6]);
    this.line(points, lineInks[tool], 2.5);
    for (const point of points) this.disc(this.pixel(point), 5, lineInks[tool]);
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
