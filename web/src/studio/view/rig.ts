import { MathUtils, Vector3 } from "three";
import type { Point } from "../../bake/records";
import { type Stage, usualLens } from "../../scene/stage";
import type { Lens, Pixel } from "./lens";

const { clamp, degToRad, lerp } = MathUtils;
/** The map's field of view in degrees: narrow, so that it has next to no perspective. */
const mapLens = 8;
const usualPitch = 48;
const flightMilliseconds = 600;

interface Pose {
  target: Vector3;
  /** Metres from the target, through the usual lens. */
  distance: number;
  bearing: number;
  pitch: number;
}

/** Moves the camera: round a target on the ground, or straight over it for the map. */
export class Rig {
  /** Pixels that controls cover at the sides, and at the top and bottom. */
  margins: () => Pixel = () => [0, 0];
  private pose: Pose = { target: new Vector3(), distance: 1, bearing: 0, pitch: usualPitch };
  private flight?: { from: Pose; to: Pose; startedAt: number };
  private overhead = false;

  constructor(
    private readonly stage: Stage,
    private readonly lens: Lens,
    private readonly moved: () => void,
  ) {}

  get bearing(): number {
    return this.overhead ? 0 : this.pose.bearing;
  }

  setOverhead(overhead: boolean): void {
    this.overhead = overhead;
    this.place();
  }

  /** Slides the ground by a vector of the scene's plan. */
  slide(by: Vector3): void {
    this.flight = undefined;
    const { target } = this.pose;
    const { bounds, extent } = this.stage.ground;
    bounds.expandByScalar(extent / 2).clampPoint(target.sub(by.setY(0)), target);
    this.place();
  }

  /** Moves the view by shares of its height, to the right and up. */
  nudge(right: number, up: number): void {
    const by = new Vector3(-right, 0, up).applyAxisAngle(new Vector3(0, 1, 0), -degToRad(this.bearing));
    this.slide(by.multiplyScalar(this.pose.distance));
    this.settle();
  }

  orbit(turn: number, tilt: number): void {
    if (this.overhead) return;
    this.flight = undefined;
    this.pose.bearing += turn;
    this.pose.pitch = clamp(this.pose.pitch + tilt, 4, 89);
    this.place();
  }

  /** Scales the distance. The ground at the pixel stays where it is on the screen. */
  zoom(factor: number, pixel: Pixel = [this.lens.size.x / 2, this.lens.size.y / 2]): void {
    this.flight = undefined;
    const { pose } = this;
    const { cell, extent } = this.stage.ground;
    const scale = clamp(pose.distance * factor, Math.max(4, 2 * cell), 4 * extent) / pose.distance;
    pose.target.lerp(this.lens.pickBeyond(pixel) ?? pose.target, 1 - scale);
    pose.distance *= scale;
    this.slide(new Vector3());
    this.settle();
  }

  /** Puts the target back on the ground that is in the middle of the view, which stays as it is. */
  settle(): void {
    const middle = this.lens.pick([this.lens.size.x / 2, this.lens.size.y / 2]);
    if (!middle) return;
    const { camera } = this.stage;
    const { pose } = this;
    pose.distance *= camera.position.distanceTo(middle) / camera.position.distanceTo(pose.target);
    if (!this.overhead) pose.pitch = -MathUtils.radToDeg(camera.rotation.x);
    pose.target = middle;
    this.place();
  }

  flyTo(to: Partial<Pose>, atOnce = false): void {
    const from = this.pose;
    const skip = atOnce || matchMedia("(prefers-reduced-motion: reduce)").matches;
    // The short way round.
    const turn = MathUtils.euclideanModulo((to.bearing ?? from.bearing) - from.bearing + 180, 360) - 180;
    const end = { ...from, ...to, bearing: from.bearing + turn };
    this.flight = { from, to: end, startedAt: skip ? -Infinity : performance.now() };
    this.advance();
  }

  /** Flies to where all of some map points are in view. */
  frame(points: readonly Point[], pose: Partial<Pose> = {}, atOnce = false): void {
    if (points.length === 0) return;
    const [low, high] = [Math.min, Math.max].map((most) =>
      points.reduce((a, b) => [most(a[0], b[0]), most(a[1], b[1])]),
    );
    const [width, length] = [high[0] - low[0], high[1] - low[1]];
    const { aspect } = this.stage.camera;
    const turned = (pose.bearing ?? this.bearing) % 180 !== 0;
    const span = turned ? Math.max(width, length) / Math.min(1, aspect) : Math.max((1.2 * width) / aspect, length);
    const target = this.lens.draped([low[0] + width / 2, low[1] + length / 2]);
    this.flyTo(
      { target, distance: Math.max((this.overhead ? 1.5 : 1.3) * span, 60 * this.stage.ground.cell), ...pose },
      atOnce,
    );
  }

  /** Flies to where the map's edges are clear of the controls, both in 3D and from overhead. */
  frameMap(atOnce = false): void {
    const { ground } = this.stage;
    const [low, high] = [ground.toMap(ground.bounds.min), ground.toMap(ground.bounds.max)];
    const placeAt = (u: number, v: number) => this.lens.draped([lerp(low[0], high[0], u), lerp(low[1], high[1], v)]);
    const target = placeAt(0.5, 0.5);
    const shares = Array.from({ length: 17 }, (_, step) => step / 16);
    const edges = shares.flatMap((share) => [0, 1].flatMap((end) => [placeAt(share, end), placeAt(end, share)]));
    const needs = edges.flatMap((point) => {
      const offset = point.sub(target);
      return [this.distanceToSee(offset, usualPitch, usualLens), this.distanceToSee(offset, 90, mapLens)];
    });
    this.flyTo({ target, distance: Math.max(...needs), bearing: 0, pitch: usualPitch }, atOnce);
  }

  /** The least distance of a pose facing north at which a point, given from the target, is inside the margins. */
  private distanceToSee(offset: Vector3, pitch: number, fov: number): number {
    const { x, y, z } = offset.clone().applyAxisAngle(new Vector3(1, 0, 0), degToRad(pitch));
    const { size } = this.lens;
    const [across, up] = this.margins().map((margin, axis) => {
      const half = size.getComponent(axis) / 2;
      return Math.max(half / 2, half - margin);
    });
    const halfHeight = (size.y / 2) * Math.max(Math.abs(x) / across, Math.abs(y) / up);
    return (halfHeight + z * Math.tan(degToRad(fov / 2))) / Math.tan(degToRad(usualLens / 2));
  }

  /** Carries on a flight. Call it for each frame. */
  advance(): void {
    if (!this.flight) return;
    const { from, to, startedAt } = this.flight;
    const share = MathUtils.smoothstep(performance.now() - startedAt, 0, flightMilliseconds);
    if (share === 1) this.flight = undefined;
    this.pose = {
      target: from.target.clone().lerp(to.target, share),
      distance: from.distance * (to.distance / from.distance) ** share,
      bearing: lerp(from.bearing, to.bearing, share),
      pitch: lerp(from.pitch, to.pitch, share),
    };
    this.place();
  }

  private place(): void {
    const { camera, ground } = this.stage;
    const { target, distance, pitch } = this.pose;
    camera.fov = this.overhead ? mapLens : usualLens;
    const reach = (distance * Math.tan(degToRad(usualLens / 2))) / Math.tan(degToRad(camera.fov / 2));
    // It steepens until the camera is out of the ground.
    for (let down = this.overhead ? 90 : pitch; ; down = Math.min(90, down + 0.25)) {
      camera.rotation.set(-degToRad(down), -degToRad(this.bearing), 0, "YXZ");
      camera.position.set(0, 0, reach).applyEuler(camera.rotation).add(target);
      if (down === 90 || !(ground.under(camera.position) + reach / 25 > camera.position.y)) break;
    }
    camera.updateMatrixWorld();
    this.stage.target.copy(target);
    this.moved();
  }
}
