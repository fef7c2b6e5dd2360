import { MeshLambertMaterial } from "three";
import type { Daylight } from "./daylight";
import common from "./shaders/common.glsl";
import ground from "./shaders/ground.glsl";

/** Grass, rock where it is steep, and gravel by the water, under three.js's own lighting. */
export function terrainMaterial(daylight: Daylight): MeshLambertMaterial {
  const material = new MeshLambertMaterial({ fog: false });
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, daylight.uniforms);
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      `attribute vec2 shore;
      varying vec3 vPlace;
      varying vec3 vUp;
      varying vec2 vShore;
      void main() {
        vPlace = (modelMatrix * vec4(position, 1.0)).xyz;
        vUp = normal;
        vShore = shore;`,
    );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${common}${ground}void main() {`)
      .replace(
        "#include <normal_fragment_maps>",
        `Ground ground = groundHere();
      diffuseColor.rgb = ground.colour;
      normal = normalize(mat3(viewMatrix) * ground.normal);`,
      )
      .replace("#include <opaque_fragment>", "gl_FragColor = vec4(hazed(outgoingLight), 1.0);");
  };
  return material;
}
