varying float vOpacity;
varying vec2 vAcross;

void main() {
  gl_FragColor = vec4(0.16, 0.45, 0.78, vOpacity * clamp(vAcross.y + 0.5 - abs(vAcross.x), 0.0, 1.0));
}
