// Per metre: red goes first.
const vec3 absorption = vec3(1.0, 0.42, 0.4);
const vec3 shallowTint = vec3(0.03, 0.085, 0.07);
const vec3 deepTint = vec3(0.008, 0.04, 0.058);
// Seconds that a copy of the noise drifts before it starts again.
const float cycle = 1.2;

// Noise that the flow carries. Two copies fade in turn, each before the flow's shear has torn it.
// Both are smeared along the flow by `smear` seconds, which draws streaks with no need of UVs and their seams.
vec4 carried(vec2 point, mat2 toNoise, float smear, float stagger) {
  vec4 sum = vec4(0.0);
  float squares = 0.0;
  vec2 along = toNoise * vFlow;
  for (int copy = 0; copy < 2; copy++) {
    float phase = fract(time / cycle + stagger + 0.5 * float(copy));
    float weight = 1.0 - abs(2.0 * phase - 1.0);
    vec2 at = toNoise * point - along * (phase - 0.5) * cycle + 0.37 * float(copy);
    if (smear > 0.0) {
      sum += weight * 0.42 * (noiseAt(at - along * smear) + noiseAt(at) + noiseAt(at + along * smear));
    } else {
      sum += weight * noiseAt(at);
    }
    squares += weight * weight;
  }
  return sum * inversesqrt(squares); // Keeps the contrast steady through the fade.
}

// Follows a ray over the backdrop. What it does not hit there is sky.
vec3 reflection(vec3 ray) {
  vec3 colour = sky(ray);
  vec3 from = (viewMatrix * vec4(vPlace, 1.0)).xyz;
  vec3 way = mat3(viewMatrix) * ray;
  float clear = 0.0;
  float blocked = 0.0;
  float reach = 0.15 - 0.004 * from.z;
  vec2 hit = vec2(0.0);
  float behindHit = 0.0;
  int halvings = 0;
  for (int count = 0; count < 26 && halvings < 5; count++) {
    vec4 clip = projectionMatrix * vec4(from + way * reach, 1.0);
    vec2 screen = 0.5 + 0.5 * clip.xy / clip.w;
    if (clip.w <= 0.0 || clip.w > 0.9 * nearAndFar.y) break;
    // Past the picture's side, its last column stands in for what is there.
    float behind = screen.y > 1.0 ? -1.0 : clip.w - solidDistance(screen);
    if (behind > 0.0) {
      blocked = reach;
      hit = screen;
      behindHit = behind;
    } else {
      clear = reach;
    }
    if (blocked > 0.0) halvings++;
    reach = blocked > 0.0 ? 0.5 * (clear + blocked) : 1.5 * reach;
  }
  // A ray far behind what it met has only passed behind it.
  float trust = blocked > 0.0 ? smoothstep(1.0, 0.4, behindHit / (blocked + 0.5)) * smoothstep(1.0, 0.92, hit.y) : 0.0;
  return mix(colour, textureLod(backdropColour, hit, 0.0).rgb, trust);
}

// The bed as it shows through the water, and the light that the water itself sends back.
vec3 underwater(vec3 toEye, vec2 slope, float thickness, vec3 light, float bright) {
  vec2 bent = pixel() + slope * min(thickness, 1.0) * 0.5 * gl_FragCoord.w;
  vec3 bed = textureLod(backdropColour, clearance(bent) > 0.0 ? bent : pixel(), 0.0).rgb;
  float depth = min(max(vDepth, 0.0), 2.0 * thickness);
  bed *= 1.0 + bright * smoothstep(0.0, 0.25, depth);
  // Down to the bed, and back along a refracted ray.
  float path = depth * (1.0 + inversesqrt(1.0 - (1.0 - toEye.y * toEye.y) / 1.77));
  vec3 body = mix(shallowTint, deepTint, 1.0 - exp(-depth / 2.5));
  vec3 colour = mix(body * light, bed, exp(-absorption * path));
  return mix(colour, vec3(0.2, 0.36, 0.35) * light, 0.7 * smoothstep(0.05, 1.0, vFoam)); // Bubbles under the foam.
}

void main() {
  vec3 up = normalize(vUp);
  vec3 toEye = normalize(cameraPosition - vPlace);
  float speed = length(vFlow);
  float sunny = getShadowMask();
  float thickness = max(clearance(pixel()), 0.0);

  vec4 gusts = noiseAt(vPlace.xz / 83.0 + 0.003 * time);
  float stagger = noiseAt(vPlace.xz / 140.0).z;
  vec4 swell = carried(vPlace.xz, mat2(1.0 / 9.0), 0.0, stagger);
  vec4 ripples = carried(vPlace.xz, askew / 2.3, 0.0, stagger + 0.25);
  vec4 streaks = carried(vPlace.xz + 0.25 * swell.zw, askew / 6.5, 0.045, stagger);
  vec2 breeze = noiseAt(vPlace.xz / 5.0 + 0.03 * time).zw + noiseAt(askew * vPlace.xz / 13.0 - 0.015 * time).zw;
  float rough = smoothstep(0.0, 2.5, speed) + vFoam;
  vec2 slope = rough * (0.3 * swell.zw + 0.24 * ripples.zw) + (0.075 + 0.07 * gusts.x) * breeze;
  vec3 normal = normalize(up - vec3(slope.x, 0.0, slope.y));

  float caustics = 0.5 * sunny * (smoothstep(0.0, -0.55, ripples.y) - 0.25) * min(1.0, 2.0 * speed);
  vec3 colour = underwater(toEye, slope, thickness, skylight + sunlight * toSun.y * sunny, caustics);

  vec3 mirrored = reflect(-toEye, normal);
  mirrored.y = max(abs(mirrored.y), 0.02);
  // Rather more than real water reflects when seen from above, so that a river still reads on a map.
  float fresnel = 0.05 + 0.85 * pow(1.0 - clamp(dot(normal, toEye), 0.0, 1.0), 4.0);
  float edge = smoothstep(0.0, 0.03, thickness * max(abs(dot(up, toEye)), 0.15));
  colour = mix(colour, reflection(mirrored), fresnel * edge);
  colour += sunlight * sunny * edge * 2.5 * pow(max(dot(normal, normalize(toEye + toSun)), 0.0), 700.0);

  // Foam covers the share of the water that the attribute says: first as threads, then as sheets with holes.
  float grain = 0.5 + 0.7 * streaks.x + 0.35 * ripples.x + 0.22 * ripples.y + 0.15 * swell.y;
  float blur = 0.16 + 0.6 * smoothstep(0.05, 1.0, length(fwidth(vPlace))); // From afar, it is the mean that shows.
  float cover = smoothstep(-blur, blur, 1.1 * vFoam - 0.08 - grain) * smoothstep(0.0, 0.12, vFoam) * edge;
  vec3 foam = whiteWater(normal, sunny) * mix(vec3(0.7, 0.8, 0.82), vec3(1.0), smoothstep(0.0, 0.7, vFoam - grain));
  finish(mix(colour, foam, cover), 1.0);
}
