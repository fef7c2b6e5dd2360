import { MathUtils, PerspectiveCamera, Quaternion, Ray, Sphere, Vector2, Vector3 } from "three";
import type { Pixel } from "../view/lens";
import { northAt } from "./sphere";
import type { Surface } from "./surface";

const { clamp, degToRad, lerp, smoothstep } = MathUtils;
const lens = 36;
/** Metres from the camera to its target. */
const nearest = 25;
/** Degrees from straight down. */
const [usualTilt, mostTilt] = [48, 78];
/** Nearer a pole than this, north is not held, since it would spin the view. */
const polarSine = 0.96;
const flightMilliseconds = 1600;

/** A camera that circles a target on a planet's surface. From orbit it looks straight down, and it tilts as it nears. */
export class Orbit {
  readonly camera = new PerspectiveCamera(lens);
  /** In CSS pixels. */
  readonly size = new Vector2(1, 1);
  /** The direction of the target, and the level one up the screen there. */
  private readonly up = new Vector3(1, 0, 0);
  private readonly ahead = new Vector3(0, 1, 0);
  private tilt = usualTilt;
  private range = Infinity;
  private flight?: { from: Vector3; to: Vector3; ranges: [number, number]; startedAt: number };

  constructor(
    public surface: Surface,
    private readonly moved: () => void,
  ) {}

  get flying(): boolean {
    return this.flight !== undefined;
  }

  /** Radians across a pixel. */
  get pixelAngle(): number {
    return (2 * Math.tan(degToRad(lens) / 2)) / this.size.y;
  }

  get metresPerPixel(): number {
    return this.range * this.pixelAngle;
  }

  /** Level at the target, towards the top left of the view. */
  get topLeft(): Vector3 {
    return this.up.clone().cross(this.ahead).add(this.ahead).normalize();
  }

  /** Radians clockwise from north to the top of the view. */
  get bearing(): number {
    const north = northAt(this.up);
    return Math.atan2(this.ahead.clone().cross(north).dot(this.up), this.ahead.dot(north));
  }

  private get radius(): number {
    return this.surface.globe.radius;
  }

  /** The range at which all of the planet shows. */
  private get whole(): number {
    const half = Math.atan(Math.tan(degToRad(lens) / 2) * Math.min(1, this.size.x / this.size.y));
    return (1.1 * (this.radius + this.surface.globe.highest)) / Math.sin(half) - this.radius;
  }

  pick(pixel: Pixel): Vector3 | undefined {
    return this.surface.hit(this.rayAt(pixel));
  }

  /** Undefined behind the camera or the planet. */
  pixelOf(point: Vector3): Pixel | undefined {
    const eye = this.camera.position;
    const ball = new Sphere(new Vector3(), 0.999 * Math.min(this.radius, point.length()));
    const blocked = new Ray(eye, point.clone().sub(eye).normalize()).intersectSphere(ball, new Vector3());
    const seen = point.clone().applyMatrix4(this.camera.matrixWorldInverse);
    if (seen.z >= 0 || (blocked && blocked.distanceTo(eye) < point.distanceTo(eye))) return;
    const { x, y } = seen.applyMatrix4(this.camera.projectionMatrix);
    return [((1 + x) * this.size.x) / 2, ((1 - y) * this.size.y) / 2];
  }

  /** Turns the planet until a point of it is under a pixel. Says whether the pixel is on the planet. */
  hold(point: Vector3, pixel: Pixel): boolean {
    this.flight = undefined;
    // Holding north turns the view a little, so it takes a few tries.
    for (let tries = 0; tries < 3; tries++) {
      const under = this.rayAt(pixel).intersectSphere(new Sphere(new Vector3(), point.length()), new Vector3());
      if (!under || under.distanceTo(this.camera.position) > 8 * this.range) return false;
      this.turn(new Quaternion().setFromUnitVectors(under.normalize(), point.clone().normalize()));
    }
    return true;
  }

  /** Moves the view by pixels, to the right and up. */
  nudge(right: number, ahead: number): void {
    this.flight = undefined;
    const by = this.ahead.clone().cross(this.up).multiplyScalar(right).addScaledVector(this.ahead, ahead);
    const to = by.multiplyScalar(this.metresPerPixel / this.radius).add(this.up);
    this.turn(new Quaternion().setFromUnitVectors(this.up, to.normalize()));
  }

  /** The point under `pixel` stays there. */
  zoom(factor: number, pixel?: Pixel): void {
    const point = pixel && this.pick(pixel);
    this.flight = undefined;
    this.range *= factor;
    this.place();
    if (point) this.hold(point, pixel);
  }

  /** By degrees. */
  circle(turn: number, tilt: number): void {
    this.ahead.applyAxisAngle(this.up, -degToRad(turn));
    this.tilt = clamp(this.tilt + tilt, 0, mostTilt);
    this.place();
  }

  faceNorth(): void {
    this.ahead.copy(northAt(this.up));
    this.place();
  }

  /** Without a range, to where all of the planet shows. */
  flyTo(direction = this.up, range = this.whole, atOnce = matchMedia("(prefers-reduced-motion)").matches): void {
    const ranges: [number, number] = [Math.min(this.range, 2 * this.whole), range];
    this.flight = {
      from: this.up.clone(),
      to: direction.clone(),
      ranges,
      startedAt: atOnce ? -Infinity : performance.now(),
    };
    this.advance();
  }

  advance(): void {
    if (!this.flight) return;
    const { from, to, ranges, startedAt } = this.flight;
    const share = smoothstep((performance.now() - startedAt) / flightMilliseconds, 0, 1);
    // It climbs far enough to see both ends, and does its travelling while it is high.
    const top = Math.max(...ranges, from.angleTo(to) * this.radius);
    const [climb, descent] = ranges.map((range) => Math.log(top / range));
    const done = share * (climb + descent + 1);
    this.range = top / Math.exp(Math.max(0, climb - done, done - climb - 1));
    const way = new Quaternion().slerp(new Quaternion().setFromUnitVectors(from, to), smoothstep(done - climb, 0, 1));
    const next = share < 1 ? from.clone().applyQuaternion(way) : to;
    this.turn(new Quaternion().setFromUnitVectors(this.up, next), next);
    if (share === 1) this.flight = undefined;
  }

  /** Also call it when the surface has changed under the camera. */
  place(): void {
    const { camera, radius, surface, up, ahead } = this;
    this.range = clamp(this.range, nearest, 2 * this.whole);
    const tilt = degToRad(lerp(this.tilt, 0, smoothstep(Math.log10(this.range / radius), -2.4, -0.4)));
    const target = up.clone().multiplyScalar(surface.radiusAt(up) ?? radius);
    const eye = camera.position.copy(target);
    eye.addScaledVector(up, this.range * Math.cos(tilt)).addScaledVector(ahead, -this.range * Math.sin(tilt));
    const below = surface.radiusAt(eye.clone().normalize()) ?? radius;
    eye.setLength(Math.max(eye.length(), below + this.range / 8));
    camera.up.copy(ahead);
    camera.lookAt(target);
    const horizon = (height: number) => Math.sqrt(Math.max(0, height ** 2 - (0.998 * radius) ** 2));
    camera.aspect = this.size.x / this.size.y;
    camera.near = Math.min(this.range, eye.length() - below) / 6;
    camera.far = horizon(eye.length()) + horizon(radius + surface.globe.highest);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.moved();
  }

  private rayAt([x, y]: Pixel): Ray {
    const across = new Vector3(x - this.size.x / 2, this.size.y / 2 - y, -1 / this.pixelAngle);
    return new Ray(this.camera.position.clone(), across.applyQuaternion(this.camera.quaternion).normalize());
  }

  private turn(by: Quaternion, to = this.up.clone().applyQuaternion(by)): void {
    const { bearing, up, ahead } = this;
    const polar = Math.max(Math.abs(up.y), Math.abs(to.y)) > polarSine && !this.flight;
    up.copy(to).normalize();
    if (polar) ahead.applyQuaternion(by).projectOnPlane(up).normalize();
    else ahead.copy(northAt(up)).applyAxisAngle(up, -bearing);
    this.place();
  }
}
