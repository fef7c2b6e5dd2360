#include <common>
#include <shadowmap_pars_vertex>

uniform float rise;
// The first-flood map: the rise that wets this sample, the reference level, and its share of the rise.
attribute vec3 first;

// The position is on the ground, and is lifted to the water.
void main() {
  float depth = first.y + first.z * rise - position.y;
  // Low ground that the flood has not reached is dry, so there the surface dives under it.
  vDepth = first.x <= rise ? max(depth, 0.001) : -abs(depth) - 0.001;
  vec3 transformed = position + vec3(0.0, vDepth, 0.0);
  #ifndef LOOK_CHART
    vDepth *= 0.4; // Clearer than a river, so that what it drowns still shows.
  #endif
  vUp = vec3(0.0, 1.0, 0.0);
  vec3 transformedNormal = normalMatrix * vUp;
  #include <project_vertex>
  vec4 worldPosition = modelMatrix * vec4(transformed, 1.0);
  #include <shadowmap_vertex>
  vPlace = worldPosition.xyz;
  vUv = vFlow = vec2(0.0);
  vFoam = 0.0;
  vOpacity = 1.0;
}
