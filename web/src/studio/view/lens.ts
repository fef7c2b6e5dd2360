import { MathUtils, type PerspectiveCamera, Plane, Ray, Vector2, Vector3 } from "three";
import type { Point } from "../../bake/records";
import type { Ground } from "../../scene/ground";

/** CSS pixels from the viewport's top left. */
export type Pixel = [x: number, y: number];

/** Converts between pixels and the ground. */
export class Lens {
  readonly size = new Vector2(1, 1);
  heightRange: [number, number] = [0, 0];

  constructor(
    private readonly camera: PerspectiveCamera,
    readonly ground: Ground,
  ) {}

  /** The point of the scene on the ground at a map point. Off the map, it is as high as the nearest edge. */
  draped([east, north]: Point): Vector3 {
    const point = this.ground.toScene(east, north, 0);
    return point.setY(this.heightNear(point));
  }

  /** Nothing if the point is behind the camera. */
  pixelOf(point: Vector3): Pixel | undefined {
    const { x, y, z } = point.clone().applyMatrix4(this.camera.matrixWorldInverse);
    const scale = this.focalLength / -z;
    return z < 0 ? [this.size.x / 2 + x * scale, this.size.y / 2 - y * scale] : undefined;
  }

  metresPerPixel(point: Vector3): number {
    return point.distanceTo(this.camera.position) / this.focalLength;
  }

  /** Where a pixel's ray meets a level plane. */
  onLevel(pixel: Pixel, height: number): Vector3 | undefined {
    return this.rayOf(pixel).intersectPlane(new Plane(new Vector3(0, 1, 0), -height), new Vector3()) ?? undefined;
  }

  /** The ground at a pixel; nothing off the map. */
  pick(pixel: Pixel): Vector3 | undefined {
    return this.march(this.rayOf(pixel), (point) => this.ground.under(point));
  }

  /** The ground at a pixel, as if the map's edges went on for ever. */
  pickBeyond(pixel: Pixel): Vector3 | undefined {
    return this.pick(pixel) ?? this.march(this.rayOf(pixel), (point) => this.heightNear(point));
  }

  /** The map point at a pixel, or the nearest on the map's edge. */
  pickOnMap(pixel: Pixel): Point | undefined {
    const point = this.pickBeyond(pixel);
    return point && this.ground.toMap(this.ground.bounds.clampPoint(point, point));
  }

  private get focalLength(): number {
    return this.size.y / 2 / Math.tan(MathUtils.degToRad(this.camera.fov / 2));
  }

  private heightNear(point: Vector3): number {
    const height = this.ground.under(this.ground.bounds.clampPoint(point, new Vector3()));
    return Number.isNaN(height) ? this.heightRange[0] : height;
  }

  private rayOf([x, y]: Pixel): Ray {
    const direction = new Vector3(x - this.size.x / 2, this.size.y / 2 - y, -this.focalLength).normalize();
    return new Ray(this.camera.position.clone(), direction.applyQuaternion(this.camera.quaternion));
  }

  /** Steps along a ray by a share of its height over the ground, and then halves the step that went under. */
  private march(ray: Ray, heightAt: (point: Vector3) => number): Vector3 | undefined {
    const point = new Vector3();
    const over = (distance: number) => ray.at(distance, point).y - heightAt(point);
    const { bounds, extent, cell } = this.ground;
    const farthest = bounds.distanceToPoint(ray.origin) + Math.abs(ray.origin.y - this.heightRange[0]) + 3 * extent;
    let [clear, blocked] = [Number.NaN, 0];
    for (let gap = over(0); !(gap <= 0); gap = over(blocked)) {
      if (blocked > farthest) return;
      clear = Number.isNaN(gap) ? gap : blocked;
      blocked += Math.max(0.3 * gap || 0, 0.002 * blocked, cell / 2);
    }
    // It came in from the side, under the ground.
    if (Number.isNaN(clear)) return;
    for (let halving = 0; halving < 16; halving++) {
      const middle = (clear + blocked) / 2;
      if (over(middle) <= 0) blocked = middle;
      else clear = middle;
    }
    return ray.at(blocked, point);
  }
}
