import { Group, type Material, Mesh, type MeshStandardMaterial } from "three";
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

/** The meshes of a water.glb, less its blockers. */
export class Water {
  readonly object = new Group();
  private readonly parts: Part[] = [];

  private constructor(private readonly materials: WaterMaterials) {}

  static async fromGlb(bytes: ArrayBuffer, materials: WaterMaterials): Promise<Water> {
    const water = new Water(materials);
    const { scenes } = await new GLTFLoader().parseAsync(bytes, "");
    for (const node of scenes.flatMap((scene) => scene.children)) {
      const lod = Number(/^lod(\d+)_/.exec(node.name)?.[1] ?? 0);
      for (const mesh of node.getObjectsByProperty("isMesh", true)) water.add(mesh as Mesh, lod);
    }
    water.object.updateMatrixWorld();
    return water;
  }

  /** The chunks of the full surface. */
  get surface(): Mesh[] {
    return this.parts.filter(({ role, lod }) => role === "water" && lod === 0).map(({ mesh }) => mesh);
  }

  /** How many lower levels of detail the file has. */
  get lods(): number {
    return this.parts.reduce((most, { lod }) => Math.max(most, lod), 0);
  }

  setStyle({ look, wireframe, lod }: Style): void {
    const { surfaces, curtain, spray } = this.materials;
    for (const part of this.parts) {
      const { mesh, role, plain } = part;
      const shown = role === "built" || (role === "water" ? look !== "dry" : look === "shaded" || look === "plain");
      mesh.visible = shown && part.lod === (role === "water" ? lod : 0);
      if (look === "plain" || look === "dry") mesh.material = plain;
      else mesh.material = { built: plain, water: surfaces[look], curtain, spray }[role];
      if (role !== "spray") {
        // In pixels' worth of depth. A face gives way to its wires, and shallows far away win over their bed.
        const offset = wireframe ? 1 : -0.25;
        const polygonOffset = wireframe || role === "water";
        mesh.material.setValues({ polygonOffset, polygonOffsetFactor: offset, polygonOffsetUnits: 4 * offset });
      }
      for (const wire of part.wires) wire.visible = wireframe;
    }
  }

  dispose(): void {
    for (const { mesh, plain } of this.parts) {
      mesh.geometry.dispose();
      plain.map?.dispose();
      plain.dispose();
    }
  }

  private add(mesh: Mesh, lod: number): void {
    const plain = mesh.material as MeshStandardMaterial;
    if (plain.name === "blocker") return;
    const role = roles.find((name) => name === plain.name) ?? "built";
    if (role === "spray") this.materials.atlas.value = plain.map;
    if (plain.map) plain.map.anisotropy = 4;
    mesh.layers.set(role === "built" ? layers.solid : layers.water);
    mesh.renderOrder = roles.indexOf(role);
    mesh.castShadow = role === "built";
    mesh.receiveShadow = true;
    this.object.attach(mesh);

    const wire = (material: Material, order: number) => {
      const lines = new Mesh(mesh.geometry, material);
      lines.layers.set(layers.water);
      lines.renderOrder = roles.length + order;
      mesh.add(lines);
      return lines;
    };
    const wires = [wire(this.materials.wires[role], 1)];
    if (role === "water") wires.push(wire(this.materials.buriedWire, 0));
    this.parts.push({ mesh, role, lod, plain, wires });
  }
}
