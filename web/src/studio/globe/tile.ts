import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DoubleSide,
  FloatType,
  type IUniform,
  LinearFilter,
  Mesh,
  RedFormat,
  RGBAFormat,
  ShaderMaterial,
  type Sphere,
  Vector3,
} from "three";
import groundFragment from "./ground.glsl";
import groundVertex from "./ground-vertex.glsl";
import riverFragment from "./river.glsl";
import riverVertex from "./river-vertex.glsl";

/** Along a side of a tile. */
const [samples, vertices] = [65, 33];
const headerBytes = 40;
const floatsASegment = 8;

/** A square of a cube face, which has 2^level of them each way. */
export type Address = { face: number; level: number; x: number; y: number };

/** The vertices round the edge, anticlockwise. */
const rim = [0, 1, 2, 3].flatMap((side) =>
  Array.from({ length: vertices - 1 }, (_, step) => {
    const last = vertices - 1;
    return [step, last + step * vertices, last * vertices + last - step, (last - step) * vertices][side];
  }),
);

/** A skirt hangs from the rim, and hides the cracks beside tiles of another level. */
function triangles(): Uint16Array {
  const index: number[] = [];
  for (let row = 0; row + 1 < vertices; row++) {
    for (let at = row * vertices; at + 1 < (row + 1) * vertices; at++) {
      index.push(at, at + 1, at + vertices, at + 1, at + vertices + 1, at + vertices);
    }
  }
  for (const [step, top] of rim.entries()) {
    const next = (step + 1) % rim.length;
    index.push(top, vertices ** 2 + step, rim[next], rim[next], vertices ** 2 + step, vertices ** 2 + next);
  }
  return Uint16Array.from(index);
}

const index = triangles();
const texels = Float32Array.from(
  [...Array(vertices ** 2).keys(), ...rim].flatMap((at) =>
    [at % vertices, Math.floor(at / vertices)].map((step) => (0.5 + (step * (samples - 1)) / (vertices - 1)) / samples),
  ),
);

/** Half floats, which every card can filter. */
function textureOf(values: Float32Array, channels: 1 | 4): DataTexture {
  const texture = new DataTexture(values, samples, samples, channels === 1 ? RedFormat : RGBAFormat, FloatType);
  texture.internalFormat = channels === 1 ? "R16F" : "RGBA16F";
  return Object.assign(texture, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
}

function ribbonsOf(segments: Float32Array): BufferGeometry {
  const count = segments.length / floatsASegment;
  const [position, heading, reach] = [0, 1, 2].map(() => new BufferAttribute(new Float32Array(12 * count), 3));
  const corners: number[] = [];
  for (let at = 0; at < count; at++) {
    const [x, y, z, toX, toY, toZ, width, scale] = segments.subarray(floatsASegment * at, floatsASegment * (at + 1));
    for (let corner = 0; corner < 4; corner++) {
      if (corner < 2) position.setXYZ(4 * at + corner, x, y, z);
      else position.setXYZ(4 * at + corner, toX, toY, toZ);
      heading.setXYZ(4 * at + corner, toX - x, toY - y, toZ - z);
      reach.setXYZ(4 * at + corner, 2 * (corner % 2) - 1, width, scale);
    }
    corners.push(...[0, 1, 2, 1, 3, 2].map((corner) => 4 * at + corner));
  }
  return new BufferGeometry()
    .setAttribute("position", position)
    .setAttribute("heading", heading)
    .setAttribute("reach", reach)
    .setIndex(corners);
}

/** The materials of all tiles, round the uniforms that they share. */
export class Looks {
  readonly rivers: ShaderMaterial;

  constructor(private readonly shared: Record<string, IUniform>) {
    this.rivers = new ShaderMaterial({
      uniforms: shared,
      vertexShader: riverVertex,
      fragmentShader: riverFragment,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
  }

  ground(own: Record<string, IUniform>): ShaderMaterial {
    const uniforms = { ...this.shared, ...own };
    return new ShaderMaterial({ uniforms, vertexShader: groundVertex, fragmentShader: groundFragment });
  }
}

/** Its vertices are kept from its own centre, so that floats place them to a millimetre anywhere on the planet. */
export class Tile {
  readonly mesh: Mesh<BufferGeometry, ShaderMaterial>;
  readonly bounds: Sphere;
  readonly up: Vector3;
  /** Metres between samples. */
  readonly spacing: number;
  readonly byteLength: number;
  quarters?: Tile[];
  /** The last pass that showed its quarters. */
  splitAt = 0;

  constructor(
    readonly address: Address,
    bytes: ArrayBuffer,
    start: number,
    looks: Looks,
  ) {
    const header = new DataView(bytes, start);
    const [x, y, z, spacing, riverFloats] = [0, 1, 2, 3, 4].map((at) => header.getFloat64(8 * at, true));
    let end = start + headerBytes;
    const [points, land, water, rivers] = [3 * vertices ** 2, 4 * samples ** 2, samples ** 2, riverFloats].map(
      (count) => {
        end += 4 * count;
        return new Float32Array(bytes, end - 4 * count, count);
      },
    );
    const centre = new Vector3(x, y, z);
    [this.spacing, this.byteLength, this.up] = [spacing, end - start, centre.clone().normalize()];

    const positions = new Float32Array(points.length + 3 * rim.length);
    positions.set(points);
    const hem = new Vector3();
    for (const [step, at] of rim.entries()) {
      hem.fromArray(points, 3 * at).addScaledVector(this.up, -4 * spacing);
      hem.toArray(positions, points.length + 3 * step);
    }
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(positions, 3))
      .setAttribute("texel", new BufferAttribute(texels, 2))
      .setIndex(new BufferAttribute(index, 1));
    geometry.computeBoundingSphere();
    this.bounds = (geometry.boundingSphere as Sphere).clone().translate(centre);
    const own = {
      centre: { value: centre },
      spacing: { value: spacing },
      land: { value: textureOf(land, 4) },
      water: { value: textureOf(water, 1) },
    };
    this.mesh = new Mesh(geometry, looks.ground(own));
    this.mesh.position.copy(centre);
    if (riverFloats > 0) this.mesh.add(new Mesh(ribbonsOf(rivers), looks.rivers));
    this.mesh.updateMatrixWorld();
  }

  dispose(): void {
    for (const quarter of this.quarters ?? []) quarter.dispose();
    const { material } = this.mesh;
    for (const part of [material, material.uniforms.land.value, material.uniforms.water.value]) part.dispose();
    this.mesh.traverse((part) => (part as Mesh).geometry.dispose());
  }
}
