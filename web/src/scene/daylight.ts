import {
  Color,
  DirectionalLight,
  FogExp2,
  Group,
  HemisphereLight,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector3,
} from "three";
import { noiseTexture } from "./noise";
import common from "./shaders/common.glsl";
import sky from "./shaders/sky.glsl";

/** The sun, the sky, the haze and the clock, as three.js's lights and as uniforms that every shader shares. */
export class Daylight {
  readonly object = new Group();
  readonly fog = new FogExp2(new Color(0.5, 0.68, 0.86), 0);
  readonly uniforms = {
    noiseMap: { value: noiseTexture() },
    time: { value: 0 },
    toSun: { value: new Vector3() },
    sunlight: { value: new Color(1.4, 1.25, 1) },
    skylight: { value: new Color(0.32, 0.41, 0.55) },
    horizon: { value: this.fog.color },
    /** The colour of the void under the map. */
    nadir: { value: this.fog.color.clone() },
    haze: { value: 0 },
  };
  private readonly sun = new DirectionalLight(this.uniforms.sunlight.value, Math.PI);

  constructor() {
    const ambient = new HemisphereLight(this.uniforms.skylight.value, new Color(0.16, 0.17, 0.12), Math.PI);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.radius = 2;
    this.setSun(225, 36);
    this.object.add(this.sun, this.sun.target, ambient, this.dome());
  }

  /** Angles are in degrees: clockwise from north, and over the horizon. */
  setSun(bearing: number, elevation: number): void {
    const degree = Math.PI / 180;
    this.uniforms.toSun.value.setFromSphericalCoords(1, (90 - elevation) * degree, (180 - bearing) * degree);
  }

  setShadows(cast: boolean): void {
    this.sun.castShadow = cast;
  }

  /** Fits the shadows and the haze to a camera that is `distance` metres from its target. */
  update(target: Vector3, distance: number, haze: number): void {
    const reach = 10 + 2 * distance;
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).addScaledVector(this.uniforms.toSun.value, 4 * reach);
    const { shadow } = this.sun;
    Object.assign(shadow.camera, { left: -reach, right: reach, bottom: -reach, top: reach, far: 8 * reach });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = reach / 250;
    this.uniforms.haze.value = this.fog.density = haze / (4000 + 4 * distance);
  }

  private dome(): Mesh {
    const material = new ShaderMaterial({
      uniforms: this.uniforms,
      vertexShader: `
        varying vec3 ray;
        void main() {
          ray = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0) * mat3(viewMatrix);
          gl_Position = vec4(position.xy, 1.0, 1.0);
        }`,
      fragmentShader: `${common}${sky}
        uniform vec3 nadir;
        varying vec3 ray;
        void main() {
          vec3 way = normalize(ray);
          gl_FragColor = vec4(mix(nadir, sky(way), exp(7.0 * min(way.y + 0.03, 0.0))), 1.0);
          #include <tonemapping_fragment>
          #include <colorspace_fragment>
        }`,
      depthWrite: false,
    });
    // It fills the screen. A box round the camera would have corners in its plane, which clip badly.
    const dome = new Mesh(new PlaneGeometry(2, 2), material);
    dome.frustumCulled = false;
    dome.renderOrder = 1; // After the ground, so that only the sky that shows is shaded.
    return dome;
  }
}
