// Where hexes lie, as in include/headwater/hex.hpp.
import type { Point } from "../../bake/records";
import type { Hex, HexMap } from "./records";

const rowsApart = Math.sqrt(3) / 2;

export function centreOf({ width, flat_top }: HexMap, [q, r]: Hex): Point {
  return flat_top ? [q * rowsApart * width, -(r + q / 2) * width] : [(q + r / 2) * width, -r * rowsApart * width];
}

/** In fractions of hexes. */
export function axialAt({ width, flat_top }: HexMap, [x, y]: Point): Hex {
  const across = (flat_top ? x : -y) / (width * rowsApart);
  const along = (flat_top ? -y : x) / width - across / 2;
  return flat_top ? [across, along] : [along, across];
}

export function hexAt(map: HexMap, point: Point): Hex {
  const [q, r] = axialAt(map, point);
  const cube = [q, r, -q - r];
  const whole = cube.map(Math.round);
  // The three sum to 0, so the one that was rounded most follows from the others.
  const offs = cube.map((value, axis) => Math.abs(value - whole[axis]));
  whole[offs.indexOf(Math.max(...offs))] -= whole[0] + whole[1] + whole[2];
  return [whole[0] + 0, whole[1] + 0];
}

export function cornersOf(map: HexMap, hex: Hex): Point[] {
  const [[x, y], radius] = [centreOf(map, hex), map.width / Math.sqrt(3)];
  return Array.from({ length: 6 }, (_, corner) => {
    const angle = ((corner + (map.flat_top ? 0 : 0.5)) * Math.PI) / 3;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}
