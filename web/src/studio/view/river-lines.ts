import { BufferAttribute, BufferGeometry, DoubleSide, Group, Mesh, ShaderMaterial } from "three";
import type { River } from "../../bake/records";
import { layers } from "../../scene/backdrop";
import type { Ground } from "../../scene/ground";
import { distancesOf } from "../world/stations";

const vertexShader = `
  uniform float viewHeight;
  attribute vec3 heading;
  // The side of the ribbon, the river's width, metres from the source, and whether it is underground.
  attribute vec4 reach;
  varying float vOpacity;
  varying vec2 vDash;
  void main() {
    vec3 place = (modelViewMatrix * vec4(position, 1.0)).xyz;
    float metresPerPixel = -2.0 * place.z / projectionMatrix[1][1] / viewHeight;
    float pixels = reach.y / metresPerPixel;
    vec3 sideways = normalize(cross(mat3(modelViewMatrix) * heading, place));
    place += sideways * reach.x * metresPerPixel * (0.65 + 0.35 * min(pixels, 2.5));
    // Towards the camera, to clear coarse tiles but not the hills in front.
    place *= 1.0 - min(0.5, 24.0 * metresPerPixel / length(place));
    vOpacity = max(smoothstep(5.0, 2.0, pixels), reach.w);
    vDash = vec2(reach.z / exp2(ceil(log2(8.0 * metresPerPixel))), reach.w);
    gl_Position = projectionMatrix * vec4(place, 1.0);
  }`;

const fragmentShader = `
  varying float vOpacity;
  varying vec2 vDash;
  void main() {
    if (vDash.y > 0.5 && fract(vDash.x) > 0.55) discard;
    gl_FragColor = vec4(0.33, 0.66, 0.93, 0.95 * vOpacity);
  }`;

function ribbonOf(river: River, ground: Ground): BufferGeometry {
  const { x, y, surface, width, kind } = river.stations;
  const distances = distancesOf(river);
  const [position, heading, reach] = [3, 3, 4].map(
    (size) => new BufferAttribute(new Float32Array(2 * size * x.length), size),
  );
  const index: number[] = [];
  for (let at = 0; at < x.length; at++) {
    const place = ground.toScene(x[at], y[at], surface[at]);
    const [above, below] = [Math.max(0, at - 2), Math.min(x.length - 1, at + 2)];
    for (const side of [0, 1]) {
      position.setXYZ(2 * at + side, place.x, place.y, place.z);
      heading.setXYZ(2 * at + side, x[below] - x[above], 0, y[above] - y[below]);
      reach.setXYZW(2 * at + side, 2 * side - 1, width[at], distances[at], Number(kind[at] === "underground"));
    }
    if (at > 0 && kind[at] !== "lake" && kind[at] !== "overrun") {
      index.push(2 * at - 2, 2 * at - 1, 2 * at, 2 * at - 1, 2 * at + 1, 2 * at);
    }
  }
  return new BufferGeometry()
    .setAttribute("position", position)
    .setAttribute("heading", heading)
    .setAttribute("reach", reach)
    .setIndex(index);
}

/** Blue lines where rivers are too far away to show their water, and dashes where they run underground. */
export class RiverLines {
  readonly object = new Group();
  /** In CSS pixels. */
  readonly viewHeight = { value: 1 };
  private readonly meshes = new Map<River, Mesh>();
  private readonly material = new ShaderMaterial({
    uniforms: { viewHeight: this.viewHeight },
    vertexShader,
    fragmentShader,
    transparent: true,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
  });

  constructor(private readonly ground: Ground) {}

  show(rivers: ReadonlyMap<string, River>): void {
    for (const [river, mesh] of this.meshes) {
      if (rivers.get(river.name) === river) continue;
      mesh.removeFromParent().geometry.dispose();
      this.meshes.delete(river);
    }
    for (const river of rivers.values()) {
      if (this.meshes.has(river)) continue;
      const mesh = new Mesh(ribbonOf(river, this.ground), this.material);
      mesh.layers.set(layers.water);
      mesh.renderOrder = 1; // Over a flood.
      this.meshes.set(river, mesh);
      this.object.add(mesh);
    }
  }
}
