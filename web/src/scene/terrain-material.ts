import { type IUniform, MeshLambertMaterial } from "three";
import type { Daylight } from "./daylight";
import type { Markings } from "./markings";
import common from "./shaders/common.glsl";
import ground from "./shaders/ground.glsl";

/** GLSL that defines `Ground paint()` from what ground.glsl offers, and its uniforms. */
export interface Paint {
  source: string;
  uniforms: Record<string, IUniform>;
}

const natural: Paint = {
  source: "Ground paint() { vec3 up = normalize(vUp); return withMarkings(groundHere(up), up); }\n",
  uniforms: {},
};

/** By default grass, rock where it is steep, and gravel by the water, under three.js's own lighting. */
export function terrainMaterial(daylight: Daylight, markings: Markings, paint = natural): MeshLambertMaterial {
  const material = new MeshLambertMaterial({ fog: false });
  material.customProgramCacheKey = () => paint.source;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, daylight.uniforms, markings.uniforms, paint.uniforms);
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      `attribute vec4 land;
      varying vec3 vPlace;
      varying vec3 vUp;
      varying vec4 vLand;
      void main() {
        vPlace = (modelMatrix * vec4(position, 1.0)).xyz;
        vUp = normal;
        vLand = land;`,
    );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", () => `${common}${ground}${paint.source}void main() {`)
      .replace(
        "#include <normal_fragment_maps>",
        `Ground ground = paint();
      diffuseColor.rgb = ground.colour;
      normal = normalize(mat3(viewMatrix) * ground.normal);`,
      )
      .replace("#include <opaque_fragment>", "gl_FragColor = vec4(hazed(outgoingLight), 1.0);");
  };
  return material;
}
