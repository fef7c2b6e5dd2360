import { Color, MathUtils, Scene, Vector2, Vector3, WebGLRenderer } from "three";
import { fetchFailed, get } from "../link/api";
import { oneAtATime, Signal, watch } from "../signal";
import { store } from "../store";
import { Pacer } from "../view/pacer";
import { Orbit } from "./orbit";
import { type Globe, planet } from "./records";
import { directionOf } from "./sphere";
import { Surface } from "./surface";
import { Looks } from "./tile";

const [space, sky] = [new Color(0x070b12), new Color(0xa9c6e4)];
/** Pixels between samples, with a graphics card and without. */
const [fine, coarse] = [1.8, 2.4];

/** Milliseconds between slow frames while tiles arrive. */
const slowPause = 2500;

/** The planet on a canvas. It follows the server's, and shows a new one only once all of it has arrived. */
export class GlobeView {
  /** Set once there is a planet. */
  orbit?: Orbit;
  /** Changes, at most once a frame, when points of the planet may have moved on the screen. */
  readonly moves = new Signal(0);
  /** A button is down, so more changes are coming. */
  held = false;
  private readonly uniforms = {
    towardsSun: { value: new Vector3() },
    highest: { value: 1 },
    radius: { value: 1 },
    pixelAngle: { value: 1 },
    sampleAngle: { value: 1 },
    sky: { value: sky.clone().convertLinearToSRGB() },
  };
  private readonly looks = new Looks(this.uniforms);
  private readonly scene = new Scene();
  private readonly renderer: WebGLRenderer;
  private readonly pacer: Pacer;
  private changed = true;
  private restedAt = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas });
    this.pacer = new Pacer(this.renderer.getContext() as WebGL2RenderingContext);
    new ResizeObserver(() => this.measure()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    watch([planet.rivers], () => {
      this.looks.rivers.visible = planet.rivers.value;
      this.redraw();
    });
    const catchUp = () =>
      this.catchUp().finally(() => {
        planet.download.value = undefined;
      });
    watch([store.status], oneAtATime(catchUp, fetchFailed));
    this.renderer.setAnimationLoop(() => this.tick());
  }

  private redraw(): void {
    this.changed = true;
    this.canvas.ariaBusy = "true";
  }

  private measure(): void {
    this.orbit?.size.set(Math.max(1, this.canvas.clientWidth), Math.max(1, this.canvas.clientHeight));
    this.orbit?.place();
  }

  private async catchUp(): Promise<void> {
    if ((store.status.value?.globe ?? 0) <= (planet.globe.value?.revision ?? 0)) return;
    planet.download.value = 0;
    const globe = await get<Globe>("globe");
    const surface = new Surface(globe, this.looks, () => this.redraw());
    await surface.load((share) => {
      planet.download.value = share;
    });
    this.uniforms.highest.value = globe.highest;
    this.uniforms.radius.value = globe.radius;
    this.scene.add(surface.object);
    if (this.orbit) {
      this.orbit.surface.dispose();
      this.orbit.surface = surface;
      this.measure();
    } else {
      this.orbit = new Orbit(surface, () => this.redraw());
      this.measure();
      this.orbit.flyTo(
        directionOf(globe.patch ?? globe.places[0]?.at ?? globe.rivers[0]?.at ?? [0, 0]),
        undefined,
        true,
      );
    }
    planet.globe.value = globe;
  }

  private tick(): void {
    const { orbit, pacer } = this;
    if (!orbit) return;
    orbit.advance();
    if (this.changed) {
      const angle = orbit.pixelAngle * (pacer.slow || store.fast.value ? coarse : fine);
      this.uniforms.sampleAngle.value = angle;
      // The camera stands on the tiles, and the tiles are chosen for the camera.
      orbit.surface.choose(orbit.camera, angle);
      orbit.place();
      orbit.surface.choose(orbit.camera, angle);
      this.changed = false;
      pacer.invalidate();
      this.moves.value++;
    }
    const { loading } = orbit.surface;
    // A slow frame would only hold up the tiles that replace it.
    if (pacer.slow && loading && !this.held && !orbit.flying && performance.now() - this.restedAt < slowPause) return;
    this.restedAt = performance.now();
    pacer.tick({ animated: false, busy: this.held || loading }, (scale) => this.draw(orbit, scale));
    if (pacer.current && !loading) this.canvas.ariaBusy = "false";
  }

  private draw({ camera, size, pixelAngle, topLeft, surface }: Orbit, scale: number): void {
    const { renderer, uniforms } = this;
    const pixels = size.clone().multiplyScalar(scale * Math.min(devicePixelRatio, 2));
    if (!renderer.getSize(new Vector2()).equals(pixels.ceil())) renderer.setSize(pixels.x, pixels.y, false);
    uniforms.pixelAngle.value = pixelAngle;
    uniforms.towardsSun.value = topLeft;
    const altitude = camera.position.length() / surface.globe.radius - 1;
    renderer.setClearColor(sky.clone().lerp(space, MathUtils.smoothstep(altitude, 0.002, 0.03)));
    renderer.render(this.scene, camera);
  }
}
