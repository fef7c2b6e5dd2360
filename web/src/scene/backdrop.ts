import {
  DepthTexture,
  HalfFloatType,
  type PerspectiveCamera,
  type Scene,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

/** Objects on the layer `water` are left out of the backdrop. */
export const layers = { solid: 0, water: 1 };

/** The scene without its water, which the water then refracts, reflects and fades against. */
export class Backdrop {
  // Not multisampled: the depth would be of a point beside the pixel's centre, and far rivers would seem dry.
  private readonly target = new WebGLRenderTarget(1, 1, { type: HalfFloatType, depthTexture: new DepthTexture(1, 1) });
  readonly uniforms = {
    backdropColour: { value: this.target.texture },
    backdropDepth: { value: this.target.depthTexture },
    backdropSize: { value: new Vector2() },
    nearAndFar: { value: new Vector2() },
  };

  /** Call it before the whole scene is drawn. */
  render(renderer: WebGLRenderer, scene: Scene, camera: PerspectiveCamera): void {
    const size = renderer.getDrawingBufferSize(this.uniforms.backdropSize.value);
    this.target.setSize(size.x, size.y);
    this.uniforms.nearAndFar.value.set(camera.near, camera.far);

    camera.layers.set(layers.solid);
    renderer.setRenderTarget(this.target);
    renderer.render(scene, camera);
    camera.layers.enable(layers.water);
    renderer.setRenderTarget(null);
  }
}
