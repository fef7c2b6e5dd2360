// The falling sheets of the curtain_* meshes. UV is metres across and down, and CUSTOM0.y the foam.
shader_type spatial;
render_mode cull_disabled;

#include "water_noise.gdshaderinc"

uniform vec4 clear_color : source_color = vec4(0.35, 0.48, 0.47, 0.55);
uniform vec3 foam_color : source_color = vec3(0.9, 0.93, 0.94);

varying float foam;

void vertex() {
	foam = CUSTOM0.y;
}

void fragment() {
	// Falling water gathers speed, so the noise runs on the time of fall and stretches on the way down.
	float age = sqrt(2.0 * max(UV.y, 0.0) / 9.81 + 0.04) - TIME;
	float grain = 0.5 + 0.25 * noise_at(vec2(UV.x / 0.6, 1.5 * age)).x + 0.2 * noise_at(vec2(UV.x / 0.17, 4.0 * age)).x
			+ 0.1 * noise_at(vec2(UV.x / 0.1, 14.0 * age)).x;
	float white = smoothstep(-0.35, 0.45, 0.85 * foam - grain);
	// Where the sheet is thin, it parts into strands.
	float strands = smoothstep(-0.25, 0.25, 1.15 * COLOR.a - 0.1 - grain) * smoothstep(0.0, 0.15, COLOR.a);

	// Light scatters in white water, so it is lit from above whichever way it faces.
	NORMAL = normalize(mix(NORMAL, VIEW_MATRIX[1].xyz, 0.8 * white));
	ALBEDO = mix(clear_color.rgb, foam_color * (1.15 - 0.5 * grain), white);
	ALPHA = strands * mix(clear_color.a, 0.97, white);
	ROUGHNESS = mix(0.15, 0.9, white);
}
