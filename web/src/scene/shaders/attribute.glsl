// Black at 0, then blue, red, yellow, and white at 1.
vec3 heat(float value) {
  float t = 4.0 * clamp(value, 0.0, 1.0);
  return clamp(vec3(t - 1.0, t - 2.0, max(1.0 - abs(t - 1.0), t - 3.0)), 0.0, 1.0);
}

void main() {
  #if defined(LOOK_CHART)
    vec3 colour = mix(vec3(0.36, 0.69, 0.94), vec3(0.09, 0.33, 0.68), 1.0 - exp(-max(vDepth, 0.0) / 2.5));
    colour = mix(colour, vec3(0.93, 0.97, 1.0), 0.8 * vFoam * vFoam);
  #elif defined(LOOK_DEPTH)
    vec3 colour = heat(vDepth / 4.0);
  #elif defined(LOOK_FOAM)
    vec3 colour = heat(vFoam);
  #elif defined(LOOK_FLOW)
    vec3 colour = vec3(0.5 + vec2(vFlow.x, -vFlow.y) / 6.0, 0.5);
  #else
    float dark = mod(floor(vUv.x) + floor(vUv.y), 2.0);
    vec3 colour = vec3(fract(vUv.y / 10.0), 0.5, 1.0 - fract(vUv.y / 10.0)) * (1.0 - 0.45 * dark);
  #endif
  gl_FragColor = vec4(colour, 1.0);
}
