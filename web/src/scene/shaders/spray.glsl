uniform sampler2D atlas;

void main() {
  vec3 facing = normalize(cross(dFdx(vPlace), dFdy(vPlace)));
  float upright = 1.0 - abs(facing.y);
  vec2 drift = vPlace.xz + vPlace.y * vec2(0.7, -0.7) - time * vec2(0.5, -0.5);
  float wisps = 1.0 + 0.6 * noiseAt(drift / 2.5).x + 0.5 * noiseAt(askew * drift / 0.7).x;
  // A card would show as a line from its side, and as a cut where it meets the ground.
  float edgeOn = smoothstep(0.0, 0.05 + 0.35 * upright, abs(dot(facing, normalize(cameraPosition - vPlace))));
  float soft = smoothstep(0.0, 0.05 + 0.3 * upright, clearance(pixel()));
  float opacity = texture2D(atlas, vUv).a * vOpacity * wisps * edgeOn * soft;
  finish(1.1 * whiteWater(vec3(0.0, 1.0, 0.0), getShadowMask()), min(opacity, 1.0));
}
