// The slope as a level vector that points uphill, and the height.
uniform sampler2D land;
// Metres of water; negative on dry land, so that the shore lies between samples.
uniform sampler2D water;
// Level in the middle of the view, towards its top left.
uniform vec3 towardsSun;
uniform float highest;
uniform float radius;
// Of a pixel, in radians.
uniform float pixelAngle;
// Metres between this tile's samples, and the radians between them at which it is split.
uniform float spacing;
uniform float sampleAngle;
uniform vec3 sky;
varying vec2 vTexel;
varying vec3 vUp;
varying vec3 vFromEye;

vec3 tintAt(float height) {
  float share = sqrt(max(0.0, height) / max(highest, 1500.0));
  vec3 tint = mix(vec3(0.33, 0.50, 0.29), vec3(0.47, 0.58, 0.33), smoothstep(0.0, 0.25, share));
  tint = mix(tint, vec3(0.70, 0.67, 0.43), smoothstep(0.22, 0.48, share));
  tint = mix(tint, vec3(0.60, 0.48, 0.36), smoothstep(0.45, 0.72, share));
  return mix(tint, vec3(0.90, 0.89, 0.88), smoothstep(0.72, 0.98, share));
}

vec3 waterAt(float depth) {
  vec3 shallow = mix(vec3(0.42, 0.68, 0.76), vec3(0.22, 0.52, 0.74), 1.0 - exp(-depth / 2.0));
  return mix(shallow, vec3(0.05, 0.17, 0.38), 1.0 - exp(-sqrt(depth / 1100.0)));
}

// Towards the range where a coarser tile takes over, the slope is smoothed to that one's, so that no border shows.
vec3 slopeAt(float coarseness) {
  vec2 aside = vec2(1.0, -1.0) * 0.8 * smoothstep(0.0, 1.0, (0.85 - coarseness) / 0.42) / vec2(textureSize(land, 0));
  vec4 sum = texture2D(land, vTexel + aside.xx) + texture2D(land, vTexel + aside.xy);
  return (sum + texture2D(land, vTexel + aside.yx) + texture2D(land, vTexel + aside.yy)).xyz / 4.0;
}

void main() {
  vec4 here = texture2D(land, vTexel);
  float depth = texture2D(water, vTexel).r;
  vec3 up = normalize(vUp);
  float range = length(vFromEye);
  float facing = max(0.0, -dot(up, vFromEye) / range);

  // Slopes flatten as samples spread, so they are steepened with distance.
  vec3 slope = slopeAt(spacing * sqrt(max(facing, 0.1)) / (range * sampleAngle));
  slope *= 2.5 + 0.42 * sqrt(range * pixelAngle);
  slope *= inversesqrt(1.0 + dot(slope, slope));
  float light = 1.0 - 0.62 * dot(slope, towardsSun) - 0.16 * dot(slope, slope);
  vec3 ground = mix(tintAt(here.w), vec3(0.52, 0.47, 0.42), smoothstep(0.35, 0.9, length(here.xyz))) * light;

  float wet = smoothstep(-0.5, 0.5, depth / max(fwidth(depth), 1e-4));
  vec3 colour = mix(ground, waterAt(max(0.0, depth)) * mix(1.0, light, 0.22), wet);

  // Through the air: all the way from nearby, and only its thickness from orbit.
  float air = min(range, 0.0013 * radius / max(facing, 0.01));
  colour = mix(colour, sky, 1.0 - exp(-air / (0.03 * radius)));
  float roundness = smoothstep(0.1, 1.0, range / radius);
  gl_FragColor = vec4(colour * mix(1.0, 0.62 + 0.38 * sqrt(facing), roundness), 1.0);
}
