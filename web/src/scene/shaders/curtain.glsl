void main() {
  // Falling water gathers speed, so the noise runs on the time of fall and stretches on the way down.
  float age = sqrt(2.0 * max(vUv.y, 0.0) / 9.81 + 0.04) - time;
  vec4 ropes = noiseAt(vec2(vUv.x / 5.0, 0.16 * age));
  vec4 threads = noiseAt(vec2(vUv.x / 1.4 + 0.02 * ropes.z, 0.4 * age));
  vec4 drops = noiseAt(vec2(vUv.x / 0.9, 1.5 * age));
  float grain = 0.5 + 0.5 * ropes.x + 0.4 * threads.x + 0.25 * drops.x;

  vec3 toEye = normalize(cameraPosition - vPlace);
  vec3 facing = normalize(vUp) * (gl_FrontFacing ? 1.0 : -1.0);
  vec3 sideways = cross(facing, vec3(0.0, 1.0, 0.0));
  vec3 normal = normalize(facing + sideways * (ropes.z + 0.6 * threads.z));
  float sunny = getShadowMask();

  float white = smoothstep(-0.35, 0.45, 0.85 * vFoam - grain);
  float fresnel = 0.1 + 0.9 * pow(1.0 - abs(dot(normal, toEye)), 4.0);
  vec3 glass = mix(vec3(0.1, 0.2, 0.19) * (skylight + sunny * sunlight), sky(reflect(-toEye, normal)), fresnel);
  vec3 colour = mix(glass, whiteWater(normal, sunny) * mix(vec3(1.1), vec3(0.5, 0.6, 0.64), grain), white);
  // Where the sheet is thin, it parts into strands.
  float strands = smoothstep(-0.25, 0.25, 1.15 * vOpacity - 0.1 - grain) * smoothstep(0.0, 0.15, vOpacity);
  finish(colour, strands * mix(0.55, 0.97, white) * smoothstep(0.0, 0.15, clearance(pixel())));
}
