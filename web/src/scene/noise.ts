import { DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, RepeatWrapping } from "three";

const size = 256;

type Field = (u: number, v: number) => number;

/** From 0 to 1, repeating every `period`. */
function hash(column: number, row: number, period: number, salt: number): number {
  let bits = ((column + period) % period) + 256 * ((row + period) % period) + 65536 * (period + 256 * salt);
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x9e3779b1);
  return (bits >>> 0) / 2 ** 32;
}

function gradientNoise(u: number, v: number, period: number, salt: number): number {
  const [x, y] = [u * period, v * period];
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const ramp = (c: number, r: number) => {
    const angle = 2 * Math.PI * hash(c, r, period, salt);
    return Math.cos(angle) * (x - c) + Math.sin(angle) * (y - r);
  };
  const { lerp, smootherstep } = MathUtils;
  const along = (r: number) => lerp(ramp(column, r), ramp(column + 1, r), smootherstep(x - column, 0, 1));
  return lerp(along(row), along(row + 1), smootherstep(y - row, 0, 1));
}

function octaves(periods: number[], gain: number, salt: number): Field {
  return (u, v) => periods.reduce((sum, period, k) => sum + gain ** k * gradientNoise(u, v, period, salt), 0);
}

/** How much nearer a point is to its own cell's seed than to the next: 0 on the walls between cells. */
function cells(u: number, v: number): number {
  const period = 16;
  const [x, y] = [u * period, v * period];
  const gaps: number[] = [];
  for (let row = Math.floor(y) - 1; row <= y + 1; row++) {
    for (let column = Math.floor(x) - 1; column <= x + 1; column++) {
      gaps.push(Math.hypot(column + hash(column, row, period, 1) - x, row + hash(column, row, period, 2) - y));
    }
  }
  gaps.sort((a, b) => a - b);
  return (gaps[1] - gaps[0]) / (gaps[1] + gaps[0]);
}

function sampled(field: Field): Float32Array {
  return Float32Array.from({ length: size * size }, (_, at) => field((at % size) / size, Math.floor(at / size) / size));
}

/** Replaces each value by its rank, so that a threshold of t covers a share t of the picture. */
function evened(values: Float32Array): Float32Array {
  const ranks = new Float32Array(values.length);
  const order = Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  for (const [rank, at] of order.entries()) ranks[at] = rank / values.length;
  return ranks;
}

/** The one picture behind all the shaders' detail. It tiles. Red: clouds. Green: cells. Blue, alpha: a slope. */
export function noiseTexture(): DataTexture {
  const clouds = evened(sampled(octaves([4, 8, 16, 32, 64], 0.65, 3)));
  const walls = evened(sampled(cells));
  const waves = sampled(octaves([7, 13, 27], 0.42, 4));
  const wave = (column: number, row: number) => waves[((row + size) % size) * size + ((column + size) % size)];
  const bytes = new Uint8ClampedArray(4 * size * size);
  for (let at = 0; at < size * size; at++) {
    const [column, row] = [at % size, Math.floor(at / size)];
    const east = wave(column + 1, row) - wave(column - 1, row);
    const south = wave(column, row + 1) - wave(column, row - 1);
    bytes.set([255 * clouds[at], 255 * walls[at], 127.5 + 900 * east, 127.5 + 900 * south], 4 * at);
  }
  const texture = new DataTexture(new Uint8Array(bytes.buffer), size, size);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 4;
  texture.needsUpdate = true;
  return texture;
}
