vec3 sky(vec3 ray) {
  float up = max(ray.y, 0.0);
  vec3 colour = mix(vec3(0.09, 0.25, 0.58), horizon, exp(-4.5 * up));
  colour += 0.35 * sunlight * pow(max(dot(ray, toSun), 0.0), 12.0) * smoothstep(0.0, 0.1, up);
  vec2 overhead = 0.075 * ray.xz / (up + 0.15) + 0.0005 * time;
  float cloud = noiseAt(overhead).x + 0.25 * noiseAt(askew * overhead * 3.7).x;
  vec3 lit = mix(vec3(1.15, 1.12, 1.08), vec3(0.74, 0.78, 0.86), smoothstep(0.25, 0.65, cloud));
  return mix(colour, lit, 0.9 * smoothstep(0.05, 0.4, cloud) * smoothstep(0.0, 0.15, up));
}
