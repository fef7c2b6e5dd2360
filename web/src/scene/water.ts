import { Box3, Float32BufferAttribute, Group, type Material, Mesh, type MeshStandardMaterial, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { layers } from "./backdrop";
import type { Style } from "./view";
import type { WaterMaterials } from "./water-materials";

/** In the order of drawing. `built` is what a culvert is made of. */
const roles = ["built", "water", "curtain", "spray"] as const;
type Role = (typeof roles)[number];

interface Part {
  mesh: Mesh;
  role: Role;
  lod: number;
  /** The file's own material. */
  plain: MeshStandardMaterial;
  wires: Mesh[];
}

/** Textures by the name of their material. */
export type Pictures = Partial<Record<string, Texture>>;

/** The meshes of one glb, less its blockers. */
export type Piece = readonly Part[];

/** The water as named pieces, each of which can be replaced alone. */
export class Water {
  readonly object = new Group();
  /** If set, these stand in for the files' own pictures. */
  pictures?: Pictures;
  private readonly pieces = new Map<string, Piece>();
  private parts: Part[] = [];

  constructor(private readonly materials: WaterMaterials) {}

  /** Reads a file in the layout of water.glb, without showing it yet. It may be moved some metres. */
  async read(bytes: ArrayBuffer, [east, north]: readonly number[] = [0, 0]): Promise<Piece> {
    const loader = new GLTFLoader();
    if (this.pictures) loader.register(() => ({ name: "no-pictures", loadTexture: async () => new Texture() }));
    const { scenes } = await loader.parseAsync(bytes, "");
    return scenes
      .flatMap((scene) => scene.children)
      .flatMap((node) => {
        node.position.x += east;
        node.position.z -= north;
        const lod = Number(/^lod(\d+)_/.exec(node.name)?.[1] ?? 0);
        return node.getObjectsByProperty("isMesh", true).flatMap((mesh) => this.partOf(mesh as Mesh, lod) ?? []);
      });
  }

  /** Adds, replaces or, given `undefined`, removes each named piece. Returns the boxes that this has touched. */
  replace(pieces: ReadonlyMap<string, Piece | undefined>): Box3[] {
    const touched: Box3[] = [];
    for (const [name, piece] of pieces) {
      for (const { mesh, plain } of this.pieces.get(name) ?? []) {
        touched.push(new Box3().setFromObject(mesh));
        mesh.removeFromParent();
        mesh.geometry.dispose();
        if (!this.pictures) plain.map?.dispose();
        plain.dispose();
      }
      for (const { mesh } of piece ?? []) {
        this.object.attach(mesh);
        mesh.updateMatrix();
        mesh.matrixAutoUpdate = false;
        touched.push(new Box3().setFromObject(mesh));
      }
      if (piece) this.pieces.set(name, piece);
      else this.pieces.delete(name);
    }
    this.parts = [...this.pieces.values()].flat();
    return touched;
  }

  /** The chunks of the full surface. */
  get surface(): Mesh[] {
    return this.parts.filter(({ role, lod }) => role === "water" && lod === 0).map(({ mesh }) => mesh);
  }

  /** How many lower levels of detail the file has. */
  get lods(): number {
    return this.parts.reduce((most, { lod }) => Math.max(most, lod), 0);
  }

  /** `ground` is the terrain's material, for the paving that stands in for it. */
  setStyle({ look, wireframe, lod }: Style, ground: Material): void {
    const { surfaces, curtain, spray } = this.materials;
    for (const part of this.parts) {
      const { mesh, role, plain } = part;
      const shown = role === "built" || (role === "water" ? look !== "dry" : look === "shaded" || look === "plain");
      mesh.visible = shown && part.lod === (role === "water" ? lod : 0);
      if (look === "plain" || look === "dry") mesh.material = plain;
      else mesh.material = { built: plain, water: surfaces[look], curtain, spray }[role];
      if (plain.name === "paving" && look !== "plain") mesh.material = ground;
      else if (role !== "spray") {
        // In pixels' worth of depth. A face gives way to its wires, and shallows far away win over their bed.
        const offset = wireframe ? 1 : -0.25;
        const polygonOffset = wireframe || role === "water";
        mesh.material.setValues({ polygonOffset, polygonOffsetFactor: offset, polygonOffsetUnits: 4 * offset });
      }
      for (const wire of part.wires) wire.visible = wireframe;
    }
  }

  private partOf(mesh: Mesh, lod: number): Part | undefined {
    const plain = mesh.material as MeshStandardMaterial;
    if (plain.name === "blocker") return;
    const role = roles.find((name) => name === plain.name) ?? "built";
    if (this.pictures) plain.map = this.pictures[plain.name] ?? null;
    if (plain.name === "paving") {
      // What the terrain's material reads: dry land, with no cut, at full detail.
      const land = Array.from({ length: mesh.geometry.getAttribute("position").count }, () => [0, 16, 0, 1]);
      mesh.geometry.setAttribute("land", new Float32BufferAttribute(land.flat(), 4));
    }
    if (role === "spray") this.materials.atlas.value = plain.map;
    if (plain.map) plain.map.anisotropy = 4;
    mesh.layers.set(role === "built" ? layers.solid : layers.water);
    mesh.renderOrder = roles.indexOf(role);
    mesh.castShadow = role === "built";
    mesh.receiveShadow = true;

    const wire = (material: Material, order: number) => {
      const lines = new Mesh(mesh.geometry, material);
      lines.matrixAutoUpdate = false;
      lines.layers.set(layers.water);
      lines.renderOrder = roles.length + order;
      mesh.add(lines);
      return lines;
    };
    const wires = [wire(this.materials.wires[role], 1)];
    if (role === "water") wires.push(wire(this.materials.buriedWire, 0));
    return { mesh, role, lod, plain, wires };
  }
}
