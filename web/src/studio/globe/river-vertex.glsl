uniform float pixelAngle;
attribute vec3 heading;
// The side of the ribbon, the river's width, and its scale, which grows as the square root of its discharge.
attribute vec3 reach;
varying float vOpacity;
varying vec2 vAcross;

void main() {
  vec3 place = (modelViewMatrix * vec4(position, 1.0)).xyz;
  float metresPerPixel = length(place) * pixelAngle;
  float size = log2(reach.z / metresPerPixel / 20.0);
  float halfWidth = clamp(0.35 + 0.25 * size, 0.35, 1.4);
  vAcross = vec2(reach.x * (halfWidth + 0.5), halfWidth);
  place += normalize(cross(mat3(modelViewMatrix) * heading, place)) * vAcross.x * metresPerPixel;
  // Small rivers fade in as the camera comes closer, and all fade out once their own water shows.
  vOpacity = smoothstep(0.0, 0.8, size) * (1.0 - smoothstep(3.0, 6.0, reach.y / metresPerPixel));
  // Towards the camera, to clear the tile's triangles but not the hills in front.
  gl_Position = projectionMatrix * vec4(place * 0.98, 1.0);
}
