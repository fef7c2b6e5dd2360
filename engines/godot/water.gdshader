// Flowing water for the water_* meshes. UV2 is the flow along x and z in m/s, and CUSTOM0 the depth and the foam.
shader_type spatial;

#include "water_noise.gdshaderinc"

uniform vec4 shallow_color : source_color = vec4(0.2, 0.33, 0.29, 0.45);
uniform vec4 deep_color : source_color = vec4(0.05, 0.17, 0.23, 1.0);
/** Metres of water at which the colour is halfway between the two. */
uniform float half_depth : hint_range(0.05, 10.0) = 0.8;
uniform vec3 foam_color : source_color = vec3(0.9, 0.93, 0.94);
uniform float ripple_strength : hint_range(0.0, 3.0) = 1.0;

// Seconds that a copy of the noise drifts before it starts again.
const float CYCLE = 1.2;

varying vec3 place;
varying vec2 depth_and_foam;

// Noise that the flow carries. Two copies fade in turn, each before the flow's shear has torn it.
vec3 carried(vec2 at, vec2 flow, float size, float cycles) {
	float phase = fract(cycles);
	float weight = 1.0 - abs(2.0 * phase - 1.0);
	// Each copy's lattice is turned, or its rows would show.
	mat2 one = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8));
	mat2 other = mat2(vec2(0.96, -0.28), vec2(0.28, 0.96));
	vec3 first = noise_at(one * (at - flow * (phase - 0.5) * CYCLE) / size);
	vec3 second = noise_at(other * (at - flow * (fract(phase + 0.5) - 0.5) * CYCLE) / size);
	vec3 sum = weight * vec3(first.x, first.yz * one) + (1.0 - weight) * vec3(second.x, second.yz * other);
	// Keeps the contrast steady through the fade.
	return sum / length(vec2(weight, 1.0 - weight));
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	depth_and_foam = CUSTOM0.xy;
}

void fragment() {
	float depth = max(depth_and_foam.x, 0.0);
	float foam = clamp(depth_and_foam.y, 0.0, 1.0);

	// Height shifts the noise, which would otherwise be smeared all the way down a ledge.
	vec2 plan = place.xz + vec2(0.27, 0.19) * place.y;
	float cycles = TIME / CYCLE + noise_at(plan / 11.0).x;
	// Detail smaller than a pixel would only sparkle.
	float footprint = length(fwidth(place));
	vec3 swell = carried(plan, UV2, 1.1, cycles) * (1.0 - smoothstep(0.4, 2.0, footprint));
	vec3 ripples = carried(plan, UV2, 0.27, cycles + 0.25) * (1.0 - smoothstep(0.1, 0.5, footprint));
	float rough = ripple_strength * (0.2 + 0.8 * sqrt(min(length(UV2) / 2.0, 1.0)) + 0.6 * foam);
	vec2 slope = rough * (0.08 * swell.yz + 0.06 * ripples.yz);
	NORMAL = normalize(NORMAL - (VIEW_MATRIX * vec4(slope.x, 0.0, slope.y, 0.0)).xyz);

	// Foam is a threshold on noise: a little makes threads, and more makes sheets with holes.
	float bubbles = carried(plan, UV2, 0.08, cycles + 0.125).x * (1.0 - smoothstep(0.04, 0.2, footprint));
	float heap = 1.05 * sqrt(foam) - 0.62 - 0.2 * swell.x - 0.25 * ripples.x - 0.2 * bubbles;
	float cover = smoothstep(-0.2, 0.35, heap) * smoothstep(0.0, 0.15, foam);

	vec4 tint = mix(shallow_color, deep_color, depth / (depth + half_depth));
	// Godot fades the reflection with the rest, so the water must be opaque where it mirrors.
	float fresnel = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 4.0);
	ALBEDO = mix(tint.rgb, foam_color, cover);
	ALPHA = mix(tint.a, 1.0, max(fresnel, cover));
	ROUGHNESS = mix(0.06 + 0.15 * smoothstep(0.1, 2.0, footprint), 0.9, cover);
}
