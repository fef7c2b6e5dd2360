import { getBytes } from "../link/api";
import type { Window } from "../link/protocol";
import type { Hex, HexMap } from "./records";

type Colour = [red: number, green: number, blue: number];

const mostHexesASide = 1400;
const [lake, sea, none] = [1, 2, 3];
export const landColours: Colour[] = [
  [104, 148, 96],
  [150, 174, 112],
  [205, 196, 136],
  [184, 152, 112],
  [232, 224, 212],
];
const lakeColour: Colour = [98, 166, 214];
const seaColours: Colour[] = [
  [72, 132, 180],
  [32, 68, 116],
];

function ramp(stops: Colour[], share: number, part: number): number {
  const place = Math.max(0, Math.min(1, share)) * (stops.length - 1);
  const stop = Math.min(Math.floor(place), stops.length - 2);
  return stops[stop][part] + (stops[stop + 1][part] - stops[stop][part]) * (place - stop);
}

/** Every `stride`th hex of a range, with a picture that has a pixel for each. */
export class HexTile {
  readonly picture: OffscreenCanvas;
  private readonly heights: Float32Array;
  private readonly pixels: ImageData;

  private constructor(
    map: HexMap,
    readonly window: Window,
    readonly stride: number,
    bytes: ArrayBuffer,
  ) {
    const [, , columns, rows] = window;
    this.heights = new Float32Array(bytes, 0, columns * rows);
    this.pixels = new ImageData(columns, rows);
    this.paint(map, new Uint8Array(bytes, this.heights.byteLength));
    this.picture = new OffscreenCanvas(columns, rows);
    this.picture.getContext("2d")?.putImageData(this.pixels, 0, 0);
  }

  static strideFor([, , columns, rows]: Window): number {
    return Math.ceil(Math.max(columns, rows) / mostHexesASide);
  }

  static async fetch(map: HexMap, range: Window): Promise<HexTile> {
    const [[column, row], stride] = [range, HexTile.strideFor(range)];
    const [columns, rows] = [Math.ceil(range[2] / stride), Math.ceil(range[3] / stride)];
    const bytes = await getBytes("hex-heights", { column, row, columns, rows, stride });
    return new HexTile(map, [column, row, columns, rows], stride, bytes);
  }

  /** Undefined where the tile or the map has no hex. */
  at([q, r]: Hex): { height: number; colour: string } | undefined {
    const [first, top, columns, rows] = this.window;
    const [column, row] = [Math.floor((q - first) / this.stride), Math.floor((r - top) / this.stride)];
    const slot = row * columns + column;
    if (column < 0 || row < 0 || column >= columns || row >= rows || Number.isNaN(this.heights[slot])) return;
    return { height: this.heights[slot], colour: `rgb(${this.pixels.data.subarray(4 * slot, 4 * slot + 3).join()})` };
  }

  private paint({ land: [low, high], sea_level }: HexMap, waters: Uint8Array): void {
    const [{ heights }, { data, width }] = [this, this.pixels];
    const relief = Math.max(high - low, 1);
    // How far a hex stands over those to its north-west, against what is usual in this tile.
    const rises = heights.map((height, slot) => 2 * height - heights[slot - 1] - heights[slot - width] || 0);
    const usual = rises.reduce((sum, rise) => sum + Math.abs(rise), 0) / rises.length || 1;
    const shading = heights.length > 2000 ? 0.07 : 0;
    for (let slot = 0; slot < heights.length; slot++) {
      const [height, water] = [heights[slot], waters[slot]];
      const light = 1 + shading * Math.max(-3, Math.min(3, rises[slot] / usual));
      for (let part = 0; part < 3 && water !== none; part++) {
        if (water === sea) data[4 * slot + part] = ramp(seaColours, (2 * ((sea_level ?? 0) - height)) / relief, part);
        else if (water === lake) data[4 * slot + part] = lakeColour[part];
        else data[4 * slot + part] = light * ramp(landColours, (height - low) / relief, part);
        data[4 * slot + 3] = 255;
      }
    }
  }
}
