#include <common>
#include <shadowmap_pars_vertex>

attribute vec2 uv1;
attribute vec2 uv2;

// No vertex is moved, so the picture shows the mesh as it is in the file.
void main() {
  #include <beginnormal_vertex>
  #include <defaultnormal_vertex>
  #include <begin_vertex>
  #include <project_vertex>
  vec4 worldPosition = modelMatrix * vec4(position, 1.0);
  #include <shadowmap_vertex>
  vPlace = worldPosition.xyz;
  vUp = normal;
  vUv = uv;
  vFlow = uv1;
  vDepth = uv2.x;
  vFoam = uv2.y;
  #ifdef USE_COLOR_ALPHA
    vOpacity = color.a;
  #else
    vOpacity = 1.0;
  #endif
}
