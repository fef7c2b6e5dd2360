import type { Point } from "../../bake/records";
import { fetchFailed, getBytes } from "../link/api";
import type { Window } from "../link/protocol";
import { oneAtATime, Signal, watch } from "../signal";
import type { Pixel } from "../view/lens";
import { axialAt, centreOf, cornersOf, hexAt } from "./layout";
import { atlas, type Hex, type HexMap } from "./records";
import { HexTile } from "./tiles";

/** Pixels across a hex from which it is drawn as one and can be clicked, has its number, and has its height too. */
export const [leastOutlined, leastNumbered, leastWithHeight] = [14, 46, 70];
const mostPixelsAHex = 900;
/** About how many pixels of river a view shows. */
const riverPixels = 16_000;
const numbersACourse = 9;

/** The hex map on a canvas. */
export class HexView {
  /** Changes whenever the map has been drawn. */
  readonly moves = new Signal(0);
  private middle: Point = [0, 0];
  /** Pixels a metre. */
  private scale = 0;
  private whole?: HexTile;
  private near?: HexTile;
  private courses = new Float64Array();
  private readonly pictures = new Map<string, ImageBitmap | undefined>();
  private map?: HexMap;
  private frame = 0;
  private fetching = 0;
  private pause?: ReturnType<typeof setTimeout>;
  private readonly fetchView = oneAtATime(() => this.counted(this.fetchInView()), fetchFailed);

  constructor(private readonly canvas: HTMLCanvasElement) {
    new ResizeObserver(() => this.moved()).observe(canvas);
    watch(
      [atlas.map],
      oneAtATime(() => this.counted(this.takeMap()), fetchFailed),
    );
    watch([atlas.pointer, atlas.chosen], () => this.redraw());
  }

  get metresPerPixel(): number {
    return 1 / this.scale;
  }

  get pixelsAHex(): number {
    return this.scale * (this.map?.width ?? 0);
  }

  /** Undefined off the map. */
  hexAt(pixel: Pixel): Hex | undefined {
    const hex = this.map && hexAt(this.map, this.pointAt(pixel));
    return hex && this.cellOf(hex) && hex;
  }

  pan(right: number, down: number): void {
    this.look([this.middle[0] - right / this.scale, this.middle[1] + down / this.scale], this.scale);
  }

  zoom(factor: number, about: Pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]): void {
    if (!this.map) return;
    const scale = Math.max(
      this.wholeScale(this.map) / 2,
      Math.min(mostPixelsAHex / this.map.width, this.scale * factor),
    );
    const [[x, y], share] = [this.pointAt(about), this.scale / scale];
    this.look([x + (this.middle[0] - x) * share, y + (this.middle[1] - y) * share], scale);
  }

  showWhole(): void {
    if (!this.map) return;
    const [west, south, east, north] = this.map.bounds;
    this.look([(west + east) / 2, (south + north) / 2], this.wholeScale(this.map));
  }

  visit(hex: Hex): void {
    if (this.map) this.look(centreOf(this.map, hex), Math.max(this.scale, 100 / this.map.width));
  }

  private wholeScale({ bounds: [west, south, east, north] }: HexMap): number {
    return 0.92 * Math.min(this.canvas.clientWidth / (east - west), this.canvas.clientHeight / (north - south));
  }

  private look([x, y]: Point, scale: number): void {
    if (!this.map) return;
    const [west, south, east, north] = this.map.bounds;
    this.middle = [Math.max(west, Math.min(east, x)), Math.max(south, Math.min(north, y))];
    this.scale = scale;
    // So that the way back from a hex's page leads to the same view.
    sessionStorage.setItem(`view ${this.map.bounds}`, JSON.stringify([this.middle, scale]));
    this.moved();
  }

  private moved(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.fetchView();
    }, 80);
    this.redraw();
  }

  private async counted(work: Promise<void>): Promise<void> {
    this.fetching++;
    await work.finally(() => {
      this.fetching--;
      this.redraw();
    });
  }

  private async takeMap(): Promise<void> {
    const map = atlas.map.value;
    if (!map) return;
    if (map.revision !== this.map?.revision) {
      this.whole = await HexTile.fetch(map, map.range);
      [this.map, this.near, this.courses] = [map, undefined, new Float64Array()];
      this.pictures.clear();
      const saved: [Point, number] | null = JSON.parse(sessionStorage.getItem(`view ${map.bounds}`) ?? "null");
      if (saved) this.look(...saved);
      else this.showWhole();
    }
    this.map = map;
    for (const { hex } of map.made.filter((made) => !this.pictures.has(String(made.hex)))) {
      const bytes = await getBytes("hex-file", { q: hex[0], r: hex[1], name: "preview.png" });
      const size = { resizeWidth: 640, resizeQuality: "high" } as const;
      this.pictures.set(String(hex), await createImageBitmap(new Blob([bytes]), size));
      this.redraw();
    }
  }

  private async fetchInView(): Promise<void> {
    const { map, whole } = this;
    const range = map && this.rangeInView(map);
    if (!map || !whole || !range) return;
    const [q, r, columns, rows] = range;
    const most = Math.round(Math.max(600, Math.min(20_000, riverPixels / this.pixelsAHex)));
    const [courses, near] = await Promise.all([
      getBytes("hex-rivers", { q, r, columns, rows, most }),
      HexTile.strideFor(range) < whole.stride ? HexTile.fetch(map, range) : undefined,
    ]);
    if (map.revision === this.map?.revision) [this.courses, this.near] = [new Float64Array(courses), near];
  }

  private rangeInView(map: HexMap): Window | undefined {
    const { clientWidth, clientHeight } = this.canvas;
    const corners = [0, clientWidth].flatMap((x) => [0, clientHeight].map((y) => axialAt(map, this.pointAt([x, y]))));
    const [[q, columns], [r, rows]] = [0, 1].map((axis) => {
      const values = corners.map((corner) => corner[axis]);
      const first = Math.max(map.range[axis], Math.floor(Math.min(...values)) - 2);
      return [first, Math.min(map.range[axis] + map.range[axis + 2], Math.ceil(Math.max(...values)) + 3) - first];
    });
    return columns > 0 && rows > 0 ? [q, r, columns, rows] : undefined;
  }

  private cellOf(hex: Hex) {
    const [q, r, columns, rows] = this.near?.window ?? [0, 0, 0, 0];
    const isNear = this.near?.stride === 1 && hex[0] >= q && hex[0] < q + columns && hex[1] >= r && hex[1] < r + rows;
    return (isNear ? this.near : this.whole)?.at(hex);
  }

  private pointAt([x, y]: Pixel): Point {
    const [{ clientWidth, clientHeight }, { middle, scale }] = [this.canvas, this];
    return [middle[0] + (x - clientWidth / 2) / scale, middle[1] - (y - clientHeight / 2) / scale];
  }

  private pixelOf([x, y]: Point): Pixel {
    const [{ clientWidth, clientHeight }, { middle, scale }] = [this.canvas, this];
    return [clientWidth / 2 + (x - middle[0]) * scale, clientHeight / 2 - (y - middle[1]) * scale];
  }

  private outlineOf(map: HexMap, hex: Hex): Path2D {
    const path = new Path2D();
    for (const corner of cornersOf(map, hex)) path.lineTo(...this.pixelOf(corner));
    path.closePath();
    return path;
  }

  private redraw(): void {
    this.canvas.ariaBusy = "true";
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const pen = this.canvas.getContext("2d");
      if (!pen || !this.map) return;
      this.draw(pen, this.map);
      this.canvas.ariaBusy = String(this.fetching > 0 || this.pause !== undefined);
      this.moves.value++;
    });
  }

  private draw(pen: CanvasRenderingContext2D, map: HexMap): void {
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineCap = pen.lineJoin = "round";
    const hexes = this.pixelsAHex < leastOutlined ? [] : this.hexesInView(map);
    if (hexes.length === 0) this.drawTiles(pen, map);
    pen.strokeStyle = "#0003";
    for (const { hex, colour } of hexes) {
      const outline = this.outlineOf(map, hex);
      pen.fillStyle = colour;
      pen.fill(outline);
      pen.stroke(outline);
    }
    this.drawRivers(pen);
    for (const { hex, faults } of map.made) this.drawMade(pen, map, hex, faults > 0);
    if (this.pixelsAHex >= leastNumbered) this.drawLabels(pen, map, hexes);
    for (const [hex, colour] of [
      [atlas.pointer.value, "#fffa"],
      [atlas.chosen.value, "#ffd166"],
    ] as const) {
      [pen.strokeStyle, pen.lineWidth] = [colour, 3];
      if (hex) pen.stroke(this.outlineOf(map, hex));
    }
  }

  private hexesInView(map: HexMap): { hex: Hex; height: number; colour: string }[] {
    const [first, top, columns, rows] = this.rangeInView(map) ?? [0, 0, 0, 0];
    const isInView = (hex: Hex) => {
      const [x, y] = this.pixelOf(centreOf(map, hex));
      return Math.min(x, y, this.canvas.clientWidth - x, this.canvas.clientHeight - y) > -this.pixelsAHex;
    };
    return Array.from(
      { length: columns * rows },
      (_, at): Hex => [first + (at % columns), top + Math.floor(at / columns)],
    )
      .filter(isInView)
      .flatMap((hex) => {
        const cell = this.cellOf(hex);
        return cell ? [{ hex, ...cell }] : [];
      });
  }

  /** Small hexes are the pixels of a picture that is sheared into place. */
  private drawTiles(pen: CanvasRenderingContext2D, map: HexMap): void {
    for (const tile of [this.whole, this.near]) {
      if (!tile) continue;
      const [[q, r], { stride }] = [tile.window, tile];
      const at = (column: number, row: number) => this.pixelOf(centreOf(map, [q + column * stride, r + row * stride]));
      const [[x, y], along, down] = [at(0, 0), at(1, 0), at(0, 1)];
      pen.save();
      pen.transform(along[0] - x, along[1] - y, down[0] - x, down[1] - y, x, y);
      pen.drawImage(tile.picture, -0.5, -0.5);
      pen.restore();
    }
  }

  private drawRivers(pen: CanvasRenderingContext2D): void {
    const { courses } = this;
    const most = courses.reduce((high, value, at) => (at % numbersACourse === 8 ? Math.max(high, value) : high), 0);
    const widest = Math.max(2.5, Math.min(7, this.pixelsAHex / 10));
    const paths = new Map<number, Path2D>();
    for (let at = 0; at < courses.length; at += numbersACourse) {
      const width = Math.max(0.6, Math.round(4 * widest * (courses[at + 8] / most) ** 0.4) / 4);
      const path = paths.get(width) ?? new Path2D();
      const [a, b, c, d] = [0, 2, 4, 6].map((part) => this.pixelOf([courses[at + part], courses[at + part + 1]]));
      path.moveTo(...a);
      path.bezierCurveTo(...b, ...c, ...d);
      paths.set(width, path);
    }
    pen.strokeStyle = "#1d5fa8";
    for (const [width, path] of paths) {
      pen.lineWidth = width;
      pen.stroke(path);
    }
  }

  private drawMade(pen: CanvasRenderingContext2D, map: HexMap, hex: Hex, failed: boolean): void {
    const [outline, picture] = [this.outlineOf(map, hex), this.pictures.get(String(hex))];
    if (picture) {
      const [x, y] = this.pixelOf(centreOf(map, hex));
      const [across, up] = [map.flat_top, !map.flat_top].map((long) => this.pixelsAHex * (long ? 2 / Math.sqrt(3) : 1));
      pen.save();
      pen.clip(outline);
      pen.drawImage(picture, x - across / 2, y - up / 2, across, up);
      pen.restore();
    }
    [pen.strokeStyle, pen.lineWidth] = failed ? ["#ff8379", 2] : ["#fff8", this.pixelsAHex < leastOutlined ? 4 : 1];
    pen.stroke(outline);
  }

  private drawLabels(pen: CanvasRenderingContext2D, map: HexMap, hexes: { hex: Hex; height: number }[]): void {
    pen.font = `${Math.min(14, 8 + this.pixelsAHex / 25)}px system-ui, sans-serif`;
    [pen.textAlign, pen.textBaseline, pen.fillStyle] = ["center", "middle", "#10181fd0"];
    for (const { hex, height } of hexes) {
      const [x, y] = this.pixelOf(centreOf(map, hex));
      pen.fillText(String(hex), x, y - 0.32 * this.pixelsAHex);
      if (this.pixelsAHex >= leastWithHeight) pen.fillText(`${Math.round(height)} m`, x, y + 0.32 * this.pixelsAHex);
    }
  }
}
