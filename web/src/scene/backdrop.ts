import {
  AlwaysDepth,
  DepthTexture,
  HalfFloatType,
  Mesh,
  type PerspectiveCamera,
  PlaneGeometry,
  type Scene,
  ShaderMaterial,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

/** Objects on the layer `water` are drawn over a finished picture of those on `solid`. */
export const layers = { solid: 0, water: 1 };

/** The scene without its water, which the water then refracts, reflects and fades against. */
export class Backdrop {
  private readonly target = new WebGLRenderTarget(1, 1, {
    type: HalfFloatType,
    depthTexture: new DepthTexture(1, 1),
    samples: 4,
  });
  readonly uniforms = {
    backdropColour: { value: this.target.texture },
    backdropDepth: { value: this.target.depthTexture },
    backdropSize: { value: new Vector2() },
    nearAndFar: { value: new Vector2() },
  };
  /** Copies the picture and its depths to the screen. */
  readonly object = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({
      uniforms: this.uniforms,
      vertexShader: "void main() { gl_Position = vec4(position, 1.0); }",
      fragmentShader: `
        uniform sampler2D backdropColour;
        uniform sampler2D backdropDepth;
        void main() {
          gl_FragColor = texelFetch(backdropColour, ivec2(gl_FragCoord.xy), 0);
          gl_FragDepth = texelFetch(backdropDepth, ivec2(gl_FragCoord.xy), 0).x;
          #include <tonemapping_fragment>
          #include <colorspace_fragment>
        }`,
      depthFunc: AlwaysDepth,
    }),
  );

  constructor() {
    this.object.frustumCulled = false;
    this.object.renderOrder = -1;
    this.object.layers.set(layers.water);
  }

  /** Draws both layers. */
  render(renderer: WebGLRenderer, scene: Scene, camera: PerspectiveCamera): void {
    const size = renderer.getDrawingBufferSize(this.uniforms.backdropSize.value);
    this.target.setSize(size.x, size.y);
    this.uniforms.nearAndFar.value.set(camera.near, camera.far);

    // The second pass keeps the first one's shadows.
    renderer.shadowMap.autoUpdate = false;
    renderer.shadowMap.needsUpdate = true;
    camera.layers.set(layers.solid);
    renderer.setRenderTarget(this.target);
    renderer.render(scene, camera);
    camera.layers.set(layers.water);
    renderer.setRenderTarget(null);
    renderer.render(scene, camera);
  }
}
