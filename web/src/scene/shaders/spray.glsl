uniform sampler2D atlas;

void main() {
  vec3 facing = normalize(cross(dFdx(vPlace), dFdy(vPlace)));
  float upright = 1.0 - abs(facing.y);
  vec2 drift = vPlace.xz + vPlace.y * vec2(0.7, -0.7) - time * vec2(0.5, -0.5);
  vec4 fine = noiseAt(askew * drift / 1.3);
  float wisps = 0.5 + 0.6 * noiseAt(drift / 3.1).x + 0.35 * fine.x + 0.5 * fine.y;
  // A card would show as a line from its side, and as a cut where it meets the ground.
  float edgeOn = smoothstep(0.0, 0.05 + 0.35 * upright, abs(dot(facing, normalize(cameraPosition - vPlace))));
  float soft = smoothstep(0.0, 0.05 + 0.3 * upright, clearance(pixel()));
  // A blurred copy of the picture is mist, and the noise breaks the sharp one into drops.
  float mist = texture2D(atlas, vUv, 1.5).a;
  float drops = smoothstep(0.0, 0.7, 0.9 * texture2D(atlas, vUv).a - wisps) * smoothstep(0.0, 0.2, mist);
  float opacity = min(1.0, 0.7 * mist + 0.6 * drops) * vOpacity * edgeOn * soft;
  finish(1.2 * whiteWater(vec3(0.0, 1.0, 0.0), getShadowMask()), opacity);
}
