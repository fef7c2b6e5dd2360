uniform vec3 centre;
attribute vec2 texel;
varying vec2 vTexel;
varying vec3 vUp;
varying vec3 vFromEye;

void main() {
  vec4 place = modelViewMatrix * vec4(position, 1.0);
  vTexel = texel;
  vUp = centre + position;
  vFromEye = place.xyz * mat3(viewMatrix);
  gl_Position = projectionMatrix * place;
}
