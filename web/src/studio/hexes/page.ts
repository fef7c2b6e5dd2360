import type { Frame } from "../globe/page";
import { notices } from "../panels/sidebar";
import { followHexMap } from "./making";
import { controls, footer, sidebar } from "./panels";
import { followHexGestures } from "./pointer";
import { HexView } from "./view";

/** Fills the page's frame with a hex map. It is flat, so it needs only the upper canvas. */
export function showHexMap({ scene, marks, main, side, bottom }: Frame): void {
  scene.remove();
  const view = new HexView(marks);
  main.append(...controls(view));
  side.append(...sidebar(view), notices());
  bottom.append(...footer());
  followHexMap();
  followHexGestures(marks, view);
}
