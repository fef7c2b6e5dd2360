import { BufferGeometry, Color, DoubleSide, Float32BufferAttribute, Mesh, MeshLambertMaterial } from "three";
import { decksOf, leftsOf } from "../bake/lines";
import type { Places, Point } from "../bake/records";
import type { Ground } from "./ground";
import { roadColours } from "./markings";

/** Metres. A crossing's clearance is measured to the underside of a deck of this thickness. */
const thickness = 0.8;
const parapet = { width: 0.4, height: 0.9 };
/** Metres that keep the deck's ends clear of the road that they meet. */
const lift = 0.03;
const concrete = new Color(0.42, 0.41, 0.38);

/** Metres to the left and up, round a deck and its parapets. The first side is the roadway. */
function sectionOf(width: number): Point[] {
  const [inner, outer] = [width / 2, width / 2 + parapet.width];
  const left: Point[] = [
    [inner, lift],
    [inner, parapet.height],
    [outer, parapet.height],
    [outer, -thickness],
  ];
  const ring = [...left, ...left.map(([across, up]): Point => [-across, up]).reverse()];
  return [ring[ring.length - 1], ...ring];
}

/** A plain deck for each bridge. It stands in for a model of the game's own. */
export class Bridges {
  readonly object = new Mesh(new BufferGeometry(), new MeshLambertMaterial({ vertexColors: true, side: DoubleSide }));

  constructor(private readonly ground: Ground) {
    this.object.castShadow = true;
    this.object.receiveShadow = true;
  }

  show(places: Places): void {
    const [positions, colours]: number[][] = [[], []];
    for (const { road, line } of decksOf(places)) {
      const [section, lefts] = [sectionOf(road.width), leftsOf(line)];
      /** Each corner is a point of the line and one of the section. */
      const quad = (colour: Color, ...corners: [number, number][]) => {
        for (const [along, round] of [0, 1, 2, 0, 2, 3].map((corner) => corners[corner])) {
          const [[x, y, z], [east, north], [across, up]] = [line[along], lefts[along], section[round]];
          positions.push(...this.ground.toScene(x + across * east, y + across * north, z + up));
          colours.push(...colour);
        }
      };
      for (let at = 1; at < line.length; at++) {
        for (let side = 1; side < section.length; side++) {
          quad(
            side === 1 ? roadColours[road.state] : concrete,
            [at - 1, side - 1],
            [at, side - 1],
            [at, side],
            [at - 1, side],
          );
        }
      }
      for (const end of [0, line.length - 1]) {
        for (const first of [1, 5]) quad(concrete, [end, first], [end, first + 1], [end, first + 2], [end, first + 3]);
      }
    }
    this.object.geometry.dispose();
    this.object.geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(positions, 3))
      .setAttribute("color", new Float32BufferAttribute(colours, 3));
    this.object.geometry.computeVertexNormals();
  }
}
