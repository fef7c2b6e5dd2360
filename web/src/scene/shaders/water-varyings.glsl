varying vec3 vPlace;
varying vec3 vUp;
varying vec2 vUv;
varying vec2 vFlow;
varying float vDepth;
varying float vFoam;
varying float vOpacity;
