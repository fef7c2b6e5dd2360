// Per metre: red goes first.
const vec3 absorption = vec3(1.25, 0.62, 0.7);
const vec3 shallowTint = vec3(0.028, 0.062, 0.042);
const vec3 deepTint = vec3(0.008, 0.034, 0.046);
const vec3 distantSky = vec3(0.14, 0.36, 0.66);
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
  vec2 bent = pixel() + slope * min(thickness, 1.0) * 0.9 * gl_FragCoord.w;
  vec3 bed = textureLod(backdropColour, clearance(bent) > 0.0 ? bent : pixel(), 0.0).rgb;
  float depth = min(max(vDepth, 0.0), 2.0 * thickness);
  bed *= 1.0 + bright * smoothstep(0.0, 0.25, depth);
  // Down to the bed, and back along a refracted ray.
  float path = depth * (1.0 + inversesqrt(1.0 - (1.0 - toEye.y * toEye.y) / 1.77));
  vec3 body = mix(shallowTint, deepTint, 1.0 - exp(-depth / 2.5));
  vec3 colour = mix(body * light, bed, exp(-absorption * path));
  return mix(colour, vec3(0.16, 0.28, 0.26) * light, 0.6 * smoothstep(0.05, 1.0, vFoam)); // Bubbles under the foam.
}

void main() {
  vec3 up = normalize(vUp);
  vec3 toEye = normalize(cameraPosition - vPlace);
  float speed = length(vFlow);
  float sunny = getShadowMask();
  float footprint = length(fwidth(vPlace));
  // A pixel that covers metres may have its centre on the bank.
  float afar = smoothstep(0.3, 4.0, footprint);
  float thickness = max(clearance(pixel()), afar);

  vec4 gusts = noiseAt(vPlace.xz / 83.0 + 0.003 * time);
  float stagger = noiseAt(vPlace.xz / 140.0).z;
  // Height shifts the noise, which would otherwise be smeared all the way down a ledge.
  vec2 plan = vPlace.xz + vec2(0.27, 0.19) * vPlace.y;
  vec4 swell = carried(plan, mat2(1.0 / 9.0), 0.0, stagger);
  vec4 ripples = carried(plan, askew / 2.3, 0.0, stagger + 0.25);
  vec4 streaks = carried(plan + 0.25 * swell.zw, askew / 5.5, 0.06, stagger);
  vec2 breeze = noiseAt(vPlace.xz / 5.0 + 0.03 * time).zw + noiseAt(askew * vPlace.xz / 13.0 - 0.015 * time).zw;
  float rough = 0.9 * sqrt(min(speed / 2.0, 1.0)) + 0.6 * vFoam;
  vec2 slope = rough * (0.3 * swell.zw + 0.27 * ripples.zw) + (0.075 + 0.07 * gusts.x) * breeze;
  vec3 normal = normalize(up - vec3(slope.x, 0.0, slope.y));

  float caustics = 0.5 * sunny * (smoothstep(0.0, -0.55, ripples.y) - 0.25) * min(1.0, 2.0 * speed);
  vec3 colour = underwater(toEye, slope, thickness, skylight + sunlight * toSun.y * sunny, caustics);

  vec3 mirrored = reflect(-toEye, normal);
  mirrored.y = max(abs(mirrored.y), 0.02);
  // From afar it reflects more than real water does, so that a river still reads on a map.
  float fresnel = mix(0.04 + 0.2 * afar, 0.9, pow(1.0 - clamp(dot(normal, toEye), 0.0, 1.0), 4.0));
  float edge = smoothstep(0.0, 0.03, thickness * max(abs(dot(up, toEye)), 0.15));
  colour = mix(colour, mix(reflection(mirrored), distantSky, 0.75 * afar), fresnel * edge);
  colour += sunlight * sunny * edge * 2.5 * pow(max(dot(normal, normalize(toEye + toSun)), 0.0), 700.0);

  // The foam attribute is a threshold on noise: a little makes threads, and more makes sheets with holes.
  float grain = 0.5 + 0.55 * streaks.x + 0.22 * ripples.x + 0.3 * ripples.y + 0.22 * streaks.y + 0.12 * swell.x;
  float blur = 0.22 + 0.5 * smoothstep(0.05, 1.0, footprint); // From afar, it is the mean that shows.
  float heap = 1.05 * sqrt(max(vFoam, 0.0)) - 0.17 - grain;
  float cover = smoothstep(-blur, 1.5 * blur, heap) * smoothstep(0.0, 0.15, vFoam) * edge;
  vec2 lumps = 0.9 * ripples.zw + 1.1 * streaks.zw;
  vec3 foam = whiteWater(normalize(up - vec3(lumps.x, 0.0, lumps.y)), sunny);
  foam *= mix(vec3(0.6, 0.72, 0.74), vec3(1.0), smoothstep(0.0, 0.75, heap));
  finish(mix(colour, foam, cover), 1.0);
}
