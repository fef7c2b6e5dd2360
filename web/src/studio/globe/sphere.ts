// Points on a planet. A direction is a unit vector from its centre: y is north, x is longitude 0, and -z is 90° east.
import { MathUtils, Vector3 } from "three";

/** Degrees north and east. */
export type LatLon = [latitude: number, longitude: number];
/** With the metres of its surface over the sea. */
export type Spot = [latitude: number, longitude: number, height: number];

const { degToRad, radToDeg } = MathUtils;

export function directionOf([latitude, longitude]: LatLon | Spot): Vector3 {
  const [north, east] = [degToRad(latitude), degToRad(longitude)];
  return new Vector3(Math.cos(north) * Math.cos(east), Math.sin(north), -Math.cos(north) * Math.sin(east));
}

export const positionOf = (spot: Spot, radius: number) => directionOf(spot).multiplyScalar(radius + spot[2]);

export const latLonOf = ({ x, y, z }: Vector3): LatLon => [
  radToDeg(Math.atan2(y, Math.hypot(x, z))),
  radToDeg(Math.atan2(-z, x)),
];

/** The level unit vector to the north. At a pole, it runs along the meridian of longitude 0. */
export function northAt(up: Vector3): Vector3 {
  const east = new Vector3(up.z, 0, -up.x);
  return up.clone().cross(east.lengthSq() > 0 ? east.normalize() : east.set(0, 0, -1));
}

export const latLonWords = ([latitude, longitude]: LatLon | Spot, digits = 5) =>
  `${Math.abs(latitude).toFixed(digits)}° ${latitude < 0 ? "S" : "N"}, ` +
  `${Math.abs(longitude).toFixed(digits)}° ${longitude < 0 ? "W" : "E"}`;
