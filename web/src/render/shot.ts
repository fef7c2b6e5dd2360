import type { Style, View } from "../scene/view";

/** One picture, as the command asks the page for it. */
export interface Shot {
  /** What is left out is chosen to show the whole map. */
  view: Partial<View>;
  style: Style;
  size: [width: number, height: number];
  seconds: number;
  /** The sun's bearing in degrees. Default: over the camera's left shoulder. */
  sun?: number;
}

/** What the page offers to the command. */
export interface Darkroom {
  /** Gives a PNG in base 64. */
  develop(shot: Shot): Promise<string>;
}

/** A mistake in the command or in the folder, which ends the run with status 2. */
export class InputError extends Error {}
