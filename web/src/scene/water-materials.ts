import {
  DoubleSide,
  MeshBasicMaterial,
  ShaderMaterial,
  type ShaderMaterialParameters,
  type Texture,
  UniformsLib,
  UniformsUtils,
} from "three";
import type { Backdrop } from "./backdrop";
import type { Daylight } from "./daylight";
import attribute from "./shaders/attribute.glsl";
import common from "./shaders/common.glsl";
import curtain from "./shaders/curtain.glsl";
import flood from "./shaders/flood.glsl";
import floodVertex from "./shaders/flood-vertex.glsl";
import sky from "./shaders/sky.glsl";
import spray from "./shaders/spray.glsl";
import surface from "./shaders/surface.glsl";
import waterCommon from "./shaders/water-common.glsl";
import varyings from "./shaders/water-varyings.glsl";
import vertex from "./shaders/water-vertex.glsl";

/** Wraps a surface's shader in the flood's. */
const flooded = (main: string) => [main.replace("void main()", "void shade()"), flood].join("\n");

export function waterMaterials(daylight: Daylight, backdrop: Backdrop) {
  const atlas: { value: Texture | null } = { value: null };
  const rise = { value: 0 };
  const material = (main: string, options: ShaderMaterialParameters = {}) =>
    new ShaderMaterial({
      uniforms: { ...UniformsUtils.clone(UniformsLib.lights), ...daylight.uniforms, ...backdrop.uniforms, atlas, rise },
      vertexShader: [varyings, vertex].join("\n"),
      fragmentShader: [varyings, common, sky, waterCommon, main].join("\n"),
      lights: true,
      vertexColors: true,
      ...options,
    });
  const coloured = (define: string) => material(attribute, { defines: { [define]: "" } });
  const sheer = { transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true };
  const surfaces = {
    shaded: material(surface),
    chart: coloured("LOOK_CHART"),
    depth: coloured("LOOK_DEPTH"),
    foam: coloured("LOOK_FOAM"),
    flow: coloured("LOOK_FLOW"),
    uv: coloured("LOOK_UV"),
  };
  // It wins over the water that it covers, which at the sea is just as high.
  const flooding = {
    vertexShader: [varyings, floodVertex].join("\n"),
    vertexColors: false,
    polygonOffset: true,
    polygonOffsetFactor: -0.5,
    polygonOffsetUnits: -2,
  };
  const wire = (color: number) => new MeshBasicMaterial({ color, wireframe: true, transparent: true, fog: false });
  return {
    atlas,
    /** Only front faces are drawn, so a folded triangle shows as a hole. */
    surfaces,
    rise,
    floods: {
      shaded: material(flooded(surface), flooding),
      chart: material(flooded(attribute), { ...flooding, transparent: true, defines: { LOOK_CHART: "" } }),
    },
    curtain: material(curtain, sheer),
    spray: material(spray, { ...sheer, polygonOffset: true, polygonOffsetFactor: -0.5, polygonOffsetUnits: -2 }),
    wires: { water: wire(0xffd21f), curtain: wire(0xff3ea5), spray: wire(0x35e0ff), built: wire(0xffffff) },
    /** The surface's wires again, faintly through whatever covers them: its rim under the banks. */
    buriedWire: Object.assign(wire(0xff7a1f), { depthTest: false, opacity: 0.35 }),
  };
}

export type WaterMaterials = ReturnType<typeof waterMaterials>;
