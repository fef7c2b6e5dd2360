// Cuts the surface that `shade` draws off at its shore.
void main() {
  float pixelsFromShore = vDepth / max(fwidth(vDepth), 1e-7);
  // Those just beyond it are shaded first, since their neighbours need them for derivatives.
  if (pixelsFromShore < -2.0) discard;
  shade();
  if (vDepth <= 0.0) discard;
  #ifdef LOOK_CHART
    gl_FragColor.a = 0.8;
  #else
    // A few centimetres of water on a plain could not be seen at all.
    float tint = mix(0.45, 0.16, smoothstep(0.5, 2.0, pixelsFromShore));
    gl_FragColor.rgb = mix(gl_FragColor.rgb, vec3(0.42, 0.66, 0.88), tint);
  #endif
}
