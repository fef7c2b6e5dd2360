varying vec3 vPlace;
varying vec3 vUp;
// The nearness to water, the height over it, the depth of the cut, and the tile's stride.
varying vec4 vLand;

struct Ground {
  vec3 colour;
  vec3 normal;
};

Ground blend(Ground a, Ground b, float share) {
  return Ground(mix(a.colour, b.colour, share), mix(a.normal, b.normal, share));
}

vec3 tilted(vec3 normal, vec2 slope) {
  return normal - vec3(slope.x, 0.0, slope.y);
}

Ground grass(vec3 up, vec4 broad, vec4 patches, vec4 tufts, vec4 blades, float moisture) {
  float dry = smoothstep(-0.5, 0.8, 0.7 * broad.x + 0.4 * patches.x + 0.2 * tufts.x - 0.35 * moisture + 1.0 - up.y);
  vec3 colour = mix(vec3(0.056, 0.092, 0.028), vec3(0.14, 0.14, 0.058), dry);
  colour *= 1.0 + 0.16 * tufts.x + 0.22 * blades.x + 0.3 * blades.y;
  return Ground(colour, tilted(up, 0.2 * patches.zw + 0.18 * tufts.zw + 0.45 * blades.zw));
}

// Slabs, the joints between them, and grit. x is the shade and yz the slope.
vec3 rockFace(vec2 point) {
  vec4 grit = noiseAt(point / vec2(3.7, 2.3));
  vec4 slabs = noiseAt(point / vec2(26.0, 11.0) + 0.012 * grit.zw);
  float joints = smoothstep(-0.38, -0.5, slabs.y) * smoothstep(-0.3, 0.2, slabs.x);
  return vec3(0.5 * slabs.x + 0.3 * grit.x - 0.55 * joints, 1.1 * slabs.zw + 0.6 * grit.zw);
}

// Projected along all three axes, so that a cliff is not smeared.
Ground rock(vec3 up, vec4 patches) {
  vec3 share = pow(abs(normalize(cross(dFdx(vPlace), dFdy(vPlace)))), vec3(6.0));
  share /= share.x + share.y + share.z;
  vec3 east = share.x * rockFace(vPlace.zy);
  vec3 top = share.y * rockFace(vPlace.xz * vec2(1.0, 0.5));
  vec3 south = share.z * rockFace(vPlace.xy);
  vec3 colour = mix(vec3(0.15, 0.145, 0.135), vec3(0.21, 0.18, 0.135), 0.5 + patches.x);
  vec3 bump = vec3(top.y + south.y, east.z + south.z, east.y + top.z);
  return Ground(colour * (1.0 + east.x + top.x + south.x), up - bump);
}

// Each cell of the noise holds a pebble, which is larger where the ground is stony.
Ground gravel(vec3 up, vec4 patches, vec4 tufts) {
  vec4 stones = noiseAt(vPlace.xz / 3.1 + 0.04 * tufts.zw);
  vec4 grit = noiseAt(askew * vPlace.xz / 1.1);
  float pebble = smoothstep(0.0, 0.14, stones.y + 0.35 * patches.x + 0.3 * tufts.x + 0.3 * stones.x - 0.05);
  vec3 sand = vec3(0.17, 0.14, 0.092) * (1.0 + 0.4 * grit.y + 0.2 * tufts.x);
  vec3 stone = vec3(0.16, 0.15, 0.13) * (0.85 + 0.6 * stones.y + 0.9 * stones.x);
  return Ground(mix(sand, stone, pebble), tilted(up, 0.3 * grit.zw + 0.6 * pebble * stones.zw));
}

Ground groundHere(vec3 up) {
  vec4 broad = noiseAt(vPlace.xz / 2300.0);
  vec4 patches = noiseAt(askew * vPlace.xz / 71.0 + 0.5 * broad.zw);
  vec4 tufts = noiseAt(vPlace.xz / 9.7 + 0.12 * patches.zw + broad.zw);
  vec4 fine = noiseAt(askew * vPlace.xz / 1.7 + 0.12 * tufts.zw + 0.6 * patches.zw);
  float nearness = vLand.x;
  float overWater = vLand.y;
  float ragged = 0.6 * patches.x + 0.5 * tufts.x;

  Ground ground = grass(up, broad, patches, tufts, fine, nearness * smoothstep(6.0, 0.0, overWater));
  float beside = smoothstep(0.6, 0.85, nearness + 0.1 * ragged);
  ground = blend(ground, gravel(up, patches, tufts), beside * smoothstep(0.32, 0.14, overWater + 0.3 * ragged));
  ground = blend(ground, rock(up, patches), smoothstep(0.755, 0.73, up.y + 0.08 * ragged + 0.05 * fine.x));
  ground.colour *= 1.0 - 0.42 * beside * smoothstep(0.14, 0.03, overWater + 0.08 * tufts.x);
  return ground;
}

// The uniforms of `Markings`.
uniform bool marked;
uniform sampler2D markingsMap;
uniform vec4 markingsTransform;
uniform vec3 roadColours[2];

Ground withMarkings(Ground ground, vec3 up) {
  if (!marked) return ground;
  vec2 uv = vPlace.xz * markingsTransform.xy + markingsTransform.zw;
  vec3 here = texture2D(markingsMap, uv).rgb;
  vec2 perPixel = min(fwidth(here.rg), vec2(0.5, 0.19)) + 1e-3;
  if (clamp(uv, 0.0, 1.0) != uv) return ground;
  vec2 covered = smoothstep(-perPixel, perPixel, here.rg - vec2(0.5, 0.7));
  float within = smoothstep(0.25 - perPixel.y, 0.25 + perPixel.y, here.g);
  ground.colour = mix(ground.colour, vec3(0.3, 0.12, 0.55), max(0.09 * within, covered.g));
  return blend(ground, Ground(mix(roadColours[0], roadColours[1], here.b / max(here.r, 0.01)), up), covered.r);
}
