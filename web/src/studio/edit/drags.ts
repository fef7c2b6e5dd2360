import { editor, newGesture } from "../link/editor";
import { insert, set } from "../link/operations";
import { store } from "../store";
import type { Pixel } from "../view/lens";
import type { Viewport } from "../view/viewport";
import { cancelGesture, change } from "./changes";
import { refitLake } from "./commands";
import type { Handle } from "./handles";

/** What a held button does. `end` is told whether the pointer ever moved. */
export interface Drag {
  move(pixel: Pixel): void;
  end(moved: boolean): void;
}

const degreesPerPixel = 0.3;

let cancelHeld: (() => boolean) | undefined;

/** Puts back the handle that is being dragged. False if there is none. */
export const cancelDrag = (): boolean => cancelHeld?.() ?? false;

export function orbitDrag({ rig }: Viewport, start: Pixel): Drag {
  let last = start;
  rig.settle();
  return {
    move(pixel) {
      rig.orbit(degreesPerPixel * (pixel[0] - last[0]), degreesPerPixel * (pixel[1] - last[1]));
      last = pixel;
    },
    end() {},
  };
}

/** The ground that was grabbed stays under the pointer. */
export function panDrag({ rig, lens, stage }: Viewport, start: Pixel, clicked: () => void): Drag {
  const grabbed = lens.pickBeyond(start);
  return {
    move(pixel) {
      const now = grabbed && lens.onLevel(pixel, grabbed.y);
      // Near the horizon a pixel is miles.
      if (now) rig.slide(now.sub(grabbed).clampLength(0, stage.camera.position.distanceTo(stage.target)));
    },
    end: (moved) => (moved ? rig.settle() : clicked()),
  };
}

export function handleDrag({ lens, overview }: Viewport, start: Pixel, handle: Handle): Drag {
  const { selection, path, at } = handle;
  const gesture = newGesture();
  const interruptions = editor.interruptions.value;
  const goesOn = () => editor.interruptions.value === interruptions;
  // It must not jump to the pointer's tip.
  const [x, y] = lens.pixelOf(lens.draped(at)) ?? start;
  if (handle.unborn) change(insert(path, at), gesture);
  store.selection.value = selection;
  cancelHeld = () => {
    if (!goesOn()) return false;
    cancelGesture(gesture);
    return true;
  };
  return {
    move(pixel) {
      const to = lens.pickOnMap([pixel[0] + x - start[0], pixel[1] + y - start[1]]);
      if (to && goesOn()) change(set(path, to), gesture);
    },
    end(moved) {
      cancelHeld = undefined;
      if (moved && goesOn() && selection.kind === "lake") refitLake(selection.index, overview, gesture);
    },
  };
}
