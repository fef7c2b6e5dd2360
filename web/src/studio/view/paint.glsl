uniform sampler2D normalsMap;
uniform vec4 normalsTransform;
uniform float normalsStride;
uniform bool uncarved;
uniform vec2 heightRange;
uniform float contourStep;
uniform float steepening;
uniform int overlay;
uniform sampler2D overlayMap;
uniform vec4 overlayTransform;
uniform vec3 overlayColours[3];
uniform float deepestCut;

vec4 unpacked(vec4 bytes) {
  vec4 root = (255.0 * bytes - 128.0) / 127.0;
  return root * abs(root);
}

vec3 ramp(vec3 low, vec3 middle, vec3 high, float share) {
  float t = 2.0 * clamp(share, 0.0, 1.0);
  return t < 1.0 ? mix(low, middle, t) : mix(middle, high, t - 1.0);
}

// A tile that skips more samples than the overview does takes its normals from there.
bool isCoarse() {
  return vLand.w > normalsStride + 0.5;
}

vec3 upHere() {
  vec4 both = unpacked(texture2D(normalsMap, vPlace.xz * normalsTransform.xy + normalsTransform.zw));
  vec2 lean = uncarved ? both.zw : both.xy;
  return isCoarse() ? vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y) : normalize(vUp);
}

// 1 on a line that is about a pixel wide, where `value` is 0.
float stroke(float value, float perPixel) {
  return 1.0 - smoothstep(0.2, 1.1, abs(value) / max(perPixel, 1e-6));
}

float contours(float step) {
  float level = vPlace.y / step;
  float perPixel = fwidth(level);
  return stroke(fract(level + 0.5) - 0.5, perPixel) * smoothstep(0.5, 0.15, perPixel) * smoothstep(0.0, 1e-3, perPixel);
}

vec3 overlaid(vec3 colour) {
  vec4 here = texture2D(overlayMap, vPlace.xz * overlayTransform.xy + overlayTransform.zw);
  vec2 perPixel = fwidth(here.rg);
  vec3 grey = mix(colour, vec3(0.04 + 0.25 * dot(colour, vec3(0.3, 0.6, 0.1))), 0.9);
  if (overlay == 1) {
    float cut = isCoarse() ? unpacked(here).r : vLand.z / deepestCut;
    float strength = sqrt(min(abs(cut), 1.0));
    vec3 tint = ramp(overlayColours[0], overlayColours[1], overlayColours[2], 0.5 + 0.5 * sign(cut) * sqrt(strength));
    return mix(grey, tint, smoothstep(0.02, 0.12, strength));
  }
  if (overlay == 2) {
    vec2 inside = smoothstep(0.5 - perPixel - 1e-4, 0.5 + perPixel + 1e-4, here.rg);
    colour = mix(grey, overlayColours[0], max(0.16 * inside.g, stroke(here.g - 0.5, perPixel.y)));
    return mix(colour, overlayColours[1], max(0.45 * inside.r, stroke(here.r - 0.5, perPixel.x)));
  }
  vec3 tint = ramp(overlayColours[0], overlayColours[1], overlayColours[2], here.r);
  return mix(grey, tint, smoothstep(0.0, 0.25, here.r));
}

Ground paint() {
  vec3 up = upHere();
  float height = (vPlace.y - heightRange.x) / max(heightRange.y - heightRange.x, 1.0);
  #ifdef CHART
    vec3 colour = ramp(vec3(0.13, 0.22, 0.085), vec3(0.3, 0.3, 0.13), vec3(0.42, 0.33, 0.24), height);
    colour *= 1.0 - max(0.16 * contours(contourStep), 0.34 * contours(5.0 * contourStep));
    Ground ground = Ground(colour, up);
  #else
    Ground ground = groundHere(up);
    // From afar, high ground is paler and drier, so that the valleys stand out.
    float afar = smoothstep(0.15, 2.5, length(fwidth(vPlace)));
    vec3 tint = ramp(vec3(0.066, 0.125, 0.034), vec3(0.135, 0.16, 0.055), vec3(0.3, 0.25, 0.16), height + 0.9 * (1.0 - up.y));
    ground.colour = mix(ground.colour, tint, 0.7 * afar * smoothstep(0.7, 0.78, up.y));
    ground.normal = mix(ground.normal, up, 0.8 * afar);
  #endif
  ground = withMarkings(ground, up);
  ground.normal.xz *= steepening;
  if (overlay > 0) ground.colour = overlaid(ground.colour);
  return ground;
}
