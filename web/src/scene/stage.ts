import {
  ACESFilmicToneMapping,
  Frustum,
  MathUtils,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Cell, Places } from "../bake/records";
import { Backdrop, layers } from "./backdrop";
import { Bridges } from "./bridges";
import { Daylight } from "./daylight";
import { Flood } from "./flood";
import type { Ground } from "./ground";
import { Markings } from "./markings";
import { Terrain } from "./terrain";
import { terrainMaterial } from "./terrain-material";
import type { Style, View } from "./view";
import { Water } from "./water";
import { waterMaterials } from "./water-materials";

/** Metres that `aim` keeps the camera over the ground. */
const headroom = 0.5;
/** The camera's field of view from top to bottom, in degrees. */
export const usualLens = 45;

/** A world on a canvas. It fetches nothing and has no loop of its own: give it data, move its camera, and `draw`. */
export class Stage {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(usualLens);
  /** What the camera looks at. Detail and shadows gather round it. */
  readonly target = new Vector3();
  readonly daylight = new Daylight();
  readonly terrain: Terrain;
  readonly markings: Markings;
  readonly bridges: Bridges;
  style: Style = { look: "shaded", wireframe: false, lod: 0 };
  /** Scales the haze. */
  haze = 1;
  private readonly backdrop = new Backdrop();
  private readonly materials = waterMaterials(this.daylight, this.backdrop);
  readonly water = new Water(this.materials);
  readonly flood = new Flood(this.materials);

  constructor(
    canvas: HTMLCanvasElement,
    readonly ground: Ground,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.toneMapping = ACESFilmicToneMapping;
    this.renderer.toneMappingExposure = 1;
    this.renderer.shadowMap.enabled = true;
    // The second pass of a frame keeps the first one's shadows.
    this.renderer.shadowMap.autoUpdate = false;
    this.markings = new Markings(ground);
    this.bridges = new Bridges(ground);
    this.terrain = new Terrain(ground, terrainMaterial(this.daylight, this.markings));
    this.camera.layers.enable(layers.water);
    this.scene.fog = this.daylight.fog;
    this.scene.add(
      this.daylight.object,
      this.terrain.object,
      this.bridges.object,
      this.water.object,
      this.flood.object,
    );
  }

  /** Replaces the water by that of a water.glb. */
  async setWater(glb: ArrayBuffer, holes: readonly Cell[]): Promise<void> {
    this.water.replace(new Map([["all", await this.water.read(glb)]]));
    this.terrain.setWater(this.water.surface, holes);
  }

  /** Paints the roads and protected areas on the ground, and gives each bridge a deck. */
  setPlaces(places: Places): void {
    this.markings.show(places);
    this.bridges.show(places);
  }

  resize(width: number, height: number): void {
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
  }

  /** The height of the water or the ground at a point of the scene, whichever is higher; NaN where neither is. */
  topAt(point: Vector3): number {
    const ray = new Raycaster(point.clone().setY(1e7), new Vector3(0, -1, 0));
    ray.layers.enableAll();
    const water = ray.intersectObjects(this.water.surface, false)[0]?.point.y;
    const ground = this.ground.under(point);
    return water === undefined || ground > water ? ground : water;
  }

  /** Places the camera, steepening its pitch until no ground is in the way. */
  aim({ at: [east, north, height], distance, bearing, pitch }: View): void {
    this.target.copy(this.ground.toScene(east, north, 0));
    this.target.y = height ?? this.topAt(this.target);
    if (Number.isNaN(this.target.y))
      throw new Error(`There is no ground at ${east},${north}. Choose a point on the map.`);
    const { position, rotation } = this.camera;
    for (let down = pitch; ; down = Math.min(90, down + 2)) {
      rotation.set(-MathUtils.degToRad(down), -MathUtils.degToRad(bearing), 0, "YXZ");
      position.set(0, 0, distance).applyEuler(rotation).add(this.target);
      if (down === 90 || this.seesTarget()) return;
    }
  }

  /** Chooses the terrain's tiles for the camera, which asks the ground for those that it lacks. `draw` does so too. */
  chooseTiles(): void {
    const { camera, target, ground } = this;
    const distance = camera.position.distanceTo(target);
    camera.near = distance / 40;
    camera.far = 2 * (distance + Math.hypot(ground.columns, ground.rows) * ground.cell);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const view = new Frustum().setFromProjectionMatrix(
      camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
    );
    this.terrain.update(target.clone().lerp(camera.position, this.nearer), target, view);
  }

  /** `seconds` sets how far the water has moved. Without `recast`, the shadows of the last frame stay. */
  draw(seconds: number, recast = true): void {
    const { camera, target } = this;
    this.daylight.uniforms.time.value = seconds;
    this.daylight.update(target, camera.position.distanceTo(target), this.haze);
    this.chooseTiles();
    this.water.setStyle(this.style, this.terrain.material);
    this.flood.setStyle(this.style);
    this.markings.update(target, this.nearer * camera.position.distanceTo(target));
    this.renderer.shadowMap.needsUpdate = recast;
    if (this.style.look === "shaded" && this.water.object.visible)
      this.backdrop.render(this.renderer, this.scene, camera);
    this.renderer.render(this.scene, camera);
  }

  /** A narrow lens needs the detail of a usual one that stands nearer, at this share of the distance. */
  private get nearer(): number {
    const halfTangent = (degrees: number) => Math.tan(MathUtils.degToRad(degrees / 2));
    return halfTangent(this.camera.fov) / halfTangent(usualLens);
  }

  /** The last third of the way is not tested, since a target may lie in a channel or a wall. */
  private seesTarget(): boolean {
    const point = new Vector3();
    for (let share = 0; share < 2 / 3; share += 1 / 48) {
      point.lerpVectors(this.camera.position, this.target, share);
      if (this.ground.under(point) + headroom * (1 - 1.5 * share) > point.y) return false;
    }
    return true;
  }
}
