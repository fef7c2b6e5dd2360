// The uniforms of `Daylight`.
uniform sampler2D noiseMap;
uniform float time;
uniform vec3 toSun;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec3 horizon;
uniform float haze;

// Turns one layer of noise against another, so that their repeats do not line up.
const mat2 askew = mat2(0.8, 0.6, -0.6, 0.8);

// Both run from -0.5 to 0.5: x is cloudy, and y is lowest on the walls of cells. zw is the slope of small waves.
vec4 noiseAt(vec2 point) {
  return texture2D(noiseMap, point) - 0.5;
}

// three.js's own fog comes after the tone mapping, and so would not match the sky.
vec3 hazed(vec3 colour) {
  float far = haze / gl_FragCoord.w;
  return mix(horizon, colour, exp(-far * far));
}
