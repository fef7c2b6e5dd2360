varying vec3 vPlace;
varying vec3 vUp;
varying vec2 vShore;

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

Ground grass(vec3 up, vec4 broad, vec4 patches, vec4 tufts, float moisture) {
  vec4 blades = noiseAt(askew * vPlace.xz / 0.9);
  float dry = smoothstep(-0.5, 0.7, 0.8 * broad.x + 0.5 * patches.x + 0.25 * tufts.x - 0.5 * moisture + 1.0 - up.y);
  vec3 colour = mix(vec3(0.062, 0.115, 0.03), vec3(0.17, 0.175, 0.065), dry);
  colour *= 1.0 + 0.25 * tufts.x + 0.45 * blades.x;
  return Ground(colour, tilted(up, 0.25 * tufts.zw + 0.4 * blades.zw));
}

// Projected along all three axes, so that a cliff is not smeared. Squashing the sides makes beds.
Ground rock(vec3 up, vec4 patches, vec4 tufts) {
  vec3 share = pow(abs(up), vec3(4.0));
  share /= share.x + share.y + share.z;
  vec4 east = noiseAt(vPlace.zy / vec2(11.0, 4.0));
  vec4 south = noiseAt(vPlace.xy / vec2(11.0, 4.0));
  vec4 face = share.x * east + share.y * tufts + share.z * south;
  vec3 colour = mix(vec3(0.15, 0.14, 0.125), vec3(0.25, 0.225, 0.185), 0.5 + 0.4 * patches.x + 0.7 * face.x);
  vec3 bump = share.x * vec3(0.0, east.wz) + share.y * vec3(tufts.z, 0.0, tufts.w) + share.z * vec3(south.zw, 0.0);
  return Ground(colour * (0.85 + 0.15 * smoothstep(-0.5, -0.35, face.y)), up - 0.9 * bump);
}

Ground gravel(vec3 up, vec4 patches, vec4 tufts) {
  vec4 stones = noiseAt(vPlace.xz / 2.6 + 0.02 * tufts.zw);
  float stony = smoothstep(-0.35, 0.25, patches.x + 0.6 * tufts.x);
  vec3 pebbles = vec3(0.25, 0.23, 0.19) * (0.55 + 0.55 * smoothstep(-0.55, 0.05, stones.y)) * (1.0 + 0.6 * stones.x);
  vec3 sand = vec3(0.26, 0.215, 0.14) * (1.0 + 0.2 * stones.x);
  return Ground(mix(sand, pebbles, stony), tilted(up, 0.5 * stony * stones.zw));
}

Ground groundHere() {
  vec3 up = normalize(vUp);
  vec4 broad = noiseAt(vPlace.xz / 610.0);
  vec4 patches = noiseAt(askew * vPlace.xz / 47.0);
  vec4 tufts = noiseAt(vPlace.xz / 6.1);
  float nearness = vShore.x;
  float overWater = vShore.y;
  float ragged = 0.6 * patches.x + 0.5 * tufts.x;

  Ground ground = grass(up, broad, patches, tufts, nearness * smoothstep(6.0, 0.0, overWater));
  float beside = smoothstep(0.6, 0.85, nearness + 0.1 * ragged);
  ground = blend(ground, gravel(up, patches, tufts), beside * smoothstep(0.38, 0.2, overWater + 0.4 * ragged));
  ground = blend(ground, rock(up, patches, tufts), smoothstep(0.8, 0.72, up.y + 0.1 * ragged));
  ground.colour *= 1.0 - 0.42 * beside * smoothstep(0.14, 0.03, overWater + 0.08 * tufts.x);
  return ground;
}
