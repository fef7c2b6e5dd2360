// A hex map's answers in docs/studio-protocol.md, and what the parts of its page share.
import type { Window } from "../link/protocol";
import { Signal } from "../signal";

export type Hex = [q: number, r: number];

export interface HexMap {
  revision: number;
  world: string;
  count: number;
  width: number;
  flat_top: boolean;
  /** Its columns are q, and its rows are r. */
  range: Window;
  bounds: [west: number, south: number, east: number, north: number];
  land: [low: number, high: number];
  sea_level: number | null;
  fixed: { name: string; hex: Hex }[];
  made: { hex: Hex; checks: number; faults: number }[];
}

export interface HexReading {
  q: number;
  r: number;
  column?: number;
  row?: number;
  height: number;
  water: "river" | "lake" | "sea";
  exit: { river: string; to: Hex; level: number; discharge: number } | null;
  command: string;
}

export const atlas = {
  map: new Signal<HexMap | undefined>(undefined),
  pointer: new Signal<Hex | undefined>(undefined),
  chosen: new Signal<Hex | undefined>(undefined),
  /** The patch that this page last asked for. */
  asked: new Signal<{ number: number; hex: Hex } | undefined>(undefined),
  /** Whether the page goes on to a hex as soon as it is made. */
  follows: new Signal(sessionStorage.getItem("follows") !== "false"),
};

export const isSameHex = (a?: Hex, b?: Hex) => String(a) === String(b);
