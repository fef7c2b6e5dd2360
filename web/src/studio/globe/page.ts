import { notices } from "../panels/sidebar";
import { followGlobeMarks } from "./marks";
import { controls, footer, loading, sidebar } from "./panels";
import { followGestures } from "./pointer";
import { GlobeView } from "./view";

export interface Frame {
  scene: HTMLCanvasElement;
  marks: HTMLCanvasElement;
  main: HTMLElement;
  side: HTMLElement;
  bottom: HTMLElement;
}

/** Fills the page's frame with a planet. */
export function showGlobe({ scene, marks, main, side, bottom }: Frame): void {
  main.append(loading());
  const view = new GlobeView(scene);
  main.append(...controls(view));
  side.append(...sidebar(view), notices());
  bottom.append(...footer());
  followGlobeMarks(marks, view);
  followGestures(marks, view);
}
