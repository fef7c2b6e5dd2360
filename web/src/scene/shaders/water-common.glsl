#include <common>
#include <packing>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#include <shadowmask_pars_fragment>

// The uniforms of `Backdrop`: the scene without its water.
uniform sampler2D backdropColour;
uniform sampler2D backdropDepth;
uniform vec2 backdropSize;
uniform vec2 nearAndFar;
uniform mat4 projectionMatrix;

vec2 pixel() {
  return gl_FragCoord.xy / backdropSize;
}

// Metres along the camera's axis.
float solidDistance(vec2 screen) {
  return -perspectiveDepthToViewZ(textureLod(backdropDepth, screen, 0.0).x, nearAndFar.x, nearAndFar.y);
}

// Metres from this fragment to whatever is solid behind it.
float clearance(vec2 screen) {
  return solidDistance(screen) - 1.0 / gl_FragCoord.w;
}

// Light enters white water and scatters, so even its far side is bright.
vec3 whiteWater(vec3 normal, float sunny) {
  return 0.75 * (skylight + sunlight * mix(0.15, 0.45 + 0.55 * dot(normal, toSun), sunny));
}

void finish(vec3 colour, float opacity) {
  gl_FragColor = vec4(hazed(colour), opacity);
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
}
