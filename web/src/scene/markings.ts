import { Box2, CanvasTexture, Color, type Texture, Vector2, type Vector3, Vector4 } from "three";
import { decksOf } from "../bake/lines";
import { noPlaces, type Places, type Point, type Point3 } from "../bake/records";
import type { Ground } from "./ground";

export const roadColours = { existing: new Color(0.1, 0.1, 0.105), planned: new Color(0.36, 0.28, 0.17) };

const longestSide = 2048;

/**
 * Roads and protected areas, as a picture for the ground's shader: red for a road, blue too if it is planned, and green
 * for an area's border, with half of that inside. It covers only what is round the camera's target, so that it stays
 * sharp on a map of any size.
 */
export class Markings {
  readonly uniforms = {
    marked: { value: false },
    markingsMap: { value: null as Texture | null },
    markingsTransform: { value: new Vector4() },
    roadColours: { value: [roadColours.existing, roadColours.planned] },
  };
  private readonly canvas = document.createElement("canvas");
  private places = noPlaces;
  /** Round all of them, in map points. */
  private readonly bounds = new Box2();
  private painted = "";

  constructor(private readonly ground: Ground) {}

  show(places: Places): void {
    this.places = places;
    this.painted = "";
    this.bounds.makeEmpty();
    const point = new Vector2();
    const lines = places.protected.flatMap(({ parts }) => parts.map(({ outline }) => outline));
    for (const line of [...lines, ...places.roads.map(({ line }) => line)]) {
      for (const at of line) this.bounds.expandByPoint(point.fromArray(at));
    }
    this.bounds.expandByScalar(places.roads.reduce((widest, { width }) => Math.max(widest, width), 0));
  }

  /** Paints again if a camera that is `distance` metres from its target has left what was painted. */
  update(target: Vector3, distance: number): void {
    const reach = 2 ** Math.ceil(Math.log2(3 * distance));
    const middle = new Vector2(...this.ground.toMap(target)).divideScalar(reach / 4).round();
    const box = new Box2().setFromCenterAndSize(middle.multiplyScalar(reach / 4), new Vector2(2 * reach, 2 * reach));
    box.intersect(this.bounds.clone().expandByScalar(reach / 256));
    const key = JSON.stringify([box, reach]);
    if (key === this.painted) return;
    this.painted = key;
    this.uniforms.marked.value = !box.isEmpty();
    if (!box.isEmpty()) this.paint(box, reach);
  }

  private paint(box: Box2, reach: number): void {
    const { canvas, ground, places, uniforms } = this;
    const size = box.getSize(new Vector2());
    const texel = Math.max(size.x / longestSide, size.y / longestSide, reach / 8192);
    Object.assign(canvas, { width: Math.ceil(size.x / texel) || 1, height: Math.ceil(size.y / texel) || 1 });
    const pen = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    const trace = (line: readonly (Point | Point3)[]) => {
      for (const [at, [x, y]] of line.entries())
        pen[at ? "lineTo" : "moveTo"]((x - box.min.x) / texel, (box.max.y - y) / texel);
    };
    const stroke = (line: readonly (Point | Point3)[], width: number, strokeStyle: string) => {
      pen.beginPath();
      trace(line);
      // From afar a road is wider than life, or it would vanish.
      Object.assign(pen, { strokeStyle, lineWidth: Math.max(1.5, Math.max(width, reach / 2048) / texel) }).stroke();
    };
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.lineJoin = "round";
    for (const { line, width, state } of places.roads) stroke(line, width, state === "planned" ? "#f0f" : "#f00");
    for (const { line, road } of decksOf(places)) stroke(line, road.width + 2 * texel, "#000");
    Object.assign(pen, { globalCompositeOperation: "lighten", fillStyle: "#008000", strokeStyle: "#0f0" });
    pen.lineWidth = Math.max(2.5, reach / 1024 / texel);
    for (const { outline, holes } of places.protected.flatMap(({ parts }) => parts)) {
      pen.beginPath();
      for (const ring of [outline, ...holes]) {
        trace(ring);
        pen.closePath();
      }
      pen.fill("evenodd");
      pen.stroke();
    }

    uniforms.markingsMap.value?.dispose();
    uniforms.markingsMap.value = Object.assign(new CanvasTexture(canvas), { flipY: false, anisotropy: 4 });
    const corner = ground.toScene(box.min.x, box.max.y, 0);
    const [width, length] = [canvas.width * texel, canvas.height * texel];
    uniforms.markingsTransform.value.set(1 / width, 1 / length, -corner.x / width, -corner.z / length);
  }
}
