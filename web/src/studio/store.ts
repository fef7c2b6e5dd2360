import type { Disks, Places, Point, River } from "../bake/records";
import type { Bed, Flood, Recipe, Report, Section, Status, StoredBed } from "./link/protocol";
import { Signal } from "./signal";

/** What is drawn as a line of points, and what is put at one. */
export type LineKind = "river" | "protect" | "road" | "bed";
export type SpotKind = "lake" | "spring" | "place";
export type Tool = "select" | "pin" | LineKind | SpotKind;
export type Overlay = "none" | "cut" | "corridors" | "catchment";

/** A part of the recipe by its place there, or a solved river that has no sketch. */
export type Selection =
  | { kind: LineKind; index: number; point?: number }
  | { kind: "pin"; index: number; pin: number }
  | { kind: SpotKind; index: number }
  | { kind: "stream"; name: string };

/** The world that is on show. */
export interface World {
  revision: number;
  heightRange: [number, number];
  rivers: ReadonlyMap<string, River>;
  places: Places;
  disks: Disks;
  /** Metres between samples. */
  cell: number;
}

/** Everything that more than one part of the page shows. */
export const store = {
  status: new Signal<Status | undefined>(undefined),
  /** Why the server cannot be reached. */
  outage: new Signal<string | undefined>(undefined),
  /** With the edits that are still on their way. */
  recipe: new Signal<Recipe | undefined>(undefined),
  sending: new Signal(false),
  world: new Signal<World | undefined>(undefined),
  report: new Signal<Report | undefined>(undefined),

  tool: new Signal<Tool>("select"),
  /** The points of a line that is being drawn. */
  draft: new Signal<Point[]>([]),
  /** The bed for terraforming, once it is drawn and until it is applied. */
  bed: new Signal<Bed | undefined>(undefined),
  /** The beds in the heightmap. */
  beds: new Signal<StoredBed[]>([]),
  selection: new Signal<Selection | undefined>(undefined),
  /** The river in the charts, and metres from its source. */
  cursor: new Signal<{ river: string; distance: number } | undefined>(undefined),
  section: new Signal<Section | undefined>(undefined),
  /** The map point and height under the pointer. */
  pointer: new Signal<{ at: Point; height: number } | undefined>(undefined),

  /** Metres that the rivers have risen. */
  rise: new Signal(0),
  /** Of the world on show, if it has been asked for. */
  flood: new Signal<Flood | undefined>(undefined),
  flooding: new Signal(false),

  map: new Signal(false),
  before: new Signal(false),
  overlay: new Signal<Overlay>("none"),
  charts: new Signal(true),
  fast: new Signal(localStorage.getItem("fast") === "true"),
  toast: new Signal<{ text: string; bad: boolean } | undefined>(undefined),
};

export function tell(text: string): void {
  store.toast.value = { text, bad: false };
}

export function complain(text: string): void {
  store.toast.value = { text, bad: true };
}

/** The lake tool shows where lakes can be, whatever overlay is chosen. */
export function shownOverlay(): Overlay | "hollows" {
  return store.tool.value === "lake" ? "hollows" : store.overlay.value;
}

/** There is a valid recipe, and a server to take edits to it. */
export function canEdit(): boolean {
  return Boolean(store.recipe.value?.values) && !store.outage.value;
}

/** The server has finished with the latest recipe, and its world is on show. */
export function isSettled(): boolean {
  const status = store.status.value;
  if (!status || status.working || store.sending.value) return false;
  const shown = status.planet || status.hexes || status.world === (store.world.value?.revision ?? 0);
  return shown && status.recipe === (store.recipe.value?.revision ?? 0);
}
