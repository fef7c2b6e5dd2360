import { RepeatWrapping, SRGBColorSpace, TextureLoader, Vector2 } from "three";
import { Stage } from "../../scene/stage";
import type { Pictures } from "../../scene/water";
import { roundStep } from "../format";
import type { Changes } from "../link/protocol";
import { Signal, watch } from "../signal";
import { isSettled, shownOverlay, store, tell } from "../store";
import { FloodTiles } from "../world/flood-tiles";
import { Overview } from "../world/overview";
import { RemoteGround } from "../world/remote-ground";
import { Lens } from "./lens";
import { Pacer } from "./pacer";
import { Paints } from "./paints";
import { Rig } from "./rig";
import { RiverLines } from "./river-lines";

async function loadPictures(): Promise<Pictures> {
  const [brick, spray] = await Promise.all(
    ["/brick.png", "/spray.png"].map((url) => new TextureLoader().loadAsync(url)),
  );
  for (const texture of [brick, spray]) Object.assign(texture, { colorSpace: SRGBColorSpace, flipY: false });
  brick.wrapS = brick.wrapT = RepeatWrapping;
  return { masonry: brick, spray };
}

/** The world on a canvas, drawn as the store asks. */
export class Viewport {
  readonly ground: RemoteGround;
  readonly overview: Overview;
  readonly stage: Stage;
  readonly lens: Lens;
  readonly rig: Rig;
  readonly paints: Paints;
  /** Changes, at most once a frame, when points of the map may have moved on the screen. */
  readonly moves = new Signal(0);
  /** A button is down, so more changes are coming. */
  held = false;
  private readonly lines: RiverLines;
  private readonly floodTiles: FloodTiles;
  private readonly pacer: Pacer;
  private changed = true;
  private shadows: "none" | "old" | "fresh" = "none";

  private constructor(
    private readonly canvas: HTMLCanvasElement,
    { grid, height_range }: Changes,
  ) {
    this.ground = new RemoteGround(grid);
    this.overview = new Overview(this.ground);
    this.stage = new Stage(canvas, this.ground);
    this.lens = new Lens(this.stage.camera, this.ground);
    this.lens.heightRange = height_range;
    this.rig = new Rig(this.stage, this.lens, () => this.redraw());
    this.paints = new Paints(this.stage, this.overview);
    this.lines = new RiverLines(this.ground);
    this.floodTiles = new FloodTiles(this.stage, () => this.redraw());
    this.pacer = new Pacer(this.stage.renderer.getContext() as WebGL2RenderingContext);
    this.stage.daylight.uniforms.nadir.value.setRGB(0.03, 0.043, 0.062);
    this.stage.scene.add(this.lines.object);
    this.ground.onArrival = () => this.redraw();
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
  }

  static async open(canvas: HTMLCanvasElement, first: Changes): Promise<Viewport> {
    const viewport = new Viewport(canvas, first);
    [viewport.stage.water.pictures] = await Promise.all([loadPictures(), viewport.ground.fetchRoot()]);
    viewport.measure();
    new ResizeObserver(() => viewport.measure()).observe(canvas);
    watch([store.map, store.before, store.fast, store.world, store.overlay, store.tool], () => viewport.restyle());
    watch([store.rise, store.flood], () => viewport.showFlood());
    viewport.stage.renderer.setAnimationLoop((milliseconds) => viewport.tick(milliseconds / 1000));
    if (viewport.pacer.slow && !store.fast.value) {
      tell("This browser draws without a graphics card, so the water stands still. The ? button offers fast graphics.");
    }
    return viewport;
  }

  get metresPerPixel(): number {
    return this.lens.metresPerPixel(this.stage.target);
  }

  /** Metres between contours. */
  get contourStep(): number {
    const [low, high] = this.lens.heightRange;
    return roundStep(Math.max(0.1, Math.min((high - low) / 12, 4 * this.metresPerPixel)));
  }

  redraw(): void {
    this.changed = true;
    this.canvas.ariaBusy = "true";
  }

  measure(): void {
    this.lens.size.set(Math.max(1, this.canvas.clientWidth), Math.max(1, this.canvas.clientHeight));
    this.stage.camera.aspect = this.lens.size.x / this.lens.size.y;
    this.lines.viewHeight.value = this.lens.size.y;
    this.redraw();
  }

  private restyle(): void {
    const { stage, paints } = this;
    const [map, before, fast, world] = [store.map.value, store.before.value, store.fast.value, store.world.value];
    if (world) {
      this.lens.heightRange = world.heightRange;
      this.lines.show(world.rivers);
    }
    paints.uniforms.heightRange.value.fromArray(this.lens.heightRange);
    paints.uniforms.steepening.value = map ? 1.6 : 1;
    paints.uniforms.uncarved.value = this.ground.showUncarved = stage.terrain.dry = before;
    // Water would hide the cut in its own bed, and its lines would pass for catchment or hollows.
    stage.water.object.visible = !before && shownOverlay() !== "cut";
    this.lines.object.visible = !before && ["none", "corridors"].includes(shownOverlay());
    stage.style.look = map || fast ? "chart" : "shaded";
    stage.terrain.material = map || fast ? paints.chart : paints.natural;
    stage.terrain.detail = fast ? 0.5 : 1;
    stage.haze = map ? 0 : 0.8;
    stage.daylight.setShadows(!map && !fast);
    stage.daylight.setSun(map ? 315 : 255, map ? 45 : 30);
    this.shadows = "none";
    stage.bridges.object.visible = !before;
    this.showFlood();
    this.rig.setOverhead(map);
  }

  private showFlood(): void {
    const { flood, water } = this.stage;
    flood.rise = store.rise.value;
    flood.object.visible = water.object.visible && store.rise.value > 0;
    this.redraw();
  }

  private get loading(): boolean {
    return this.ground.loading || this.floodTiles.loading;
  }

  private tick(seconds: number): void {
    if (!store.world.value) return;
    this.rig.advance();
    if (this.changed) {
      this.changed = false;
      this.ground.beginPass();
      this.stage.chooseTiles();
      this.floodTiles.update(store.flood.value);
      this.pacer.invalidate();
      if (this.shadows === "fresh") this.shadows = "old";
      this.moves.value++;
    }
    // A slow frame would only hold up the tiles that replace it.
    if (this.pacer.slow && this.loading && !this.held) return;
    const animated = this.stage.style.look === "shaded" && this.stage.water.object.visible;
    const busy = this.held || this.loading || store.flooding.value || !(isSettled() || store.outage.value);
    this.pacer.tick({ animated, busy }, (scale) => this.draw(scale, seconds));
    if (this.pacer.current && !this.loading) this.canvas.ariaBusy = "false";
  }

  private draw(scale: number, seconds: number): void {
    const density = store.fast.value ? 0.75 : Math.min(devicePixelRatio, 2);
    const size = this.lens.size.clone().multiplyScalar(scale * density);
    const { renderer } = this.stage;
    if (!renderer.getSize(new Vector2()).equals(size.ceil())) renderer.setSize(size.x, size.y, false);
    this.paints.uniforms.contourStep.value = this.contourStep;
    const recast = this.shadows === "none" || (this.shadows === "old" && scale === 1);
    if (recast) this.shadows = "fresh";
    // The shaders' floats would grow coarse after hours.
    this.stage.draw(seconds % 3600, recast);
  }
}
