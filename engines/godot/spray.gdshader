// The Spray MultiMesh: a flat quad from -1 to 1 for each patch, scaled in x and z by its radius.
// INSTANCE_CUSTOM is its picture, its opacity, the height of its top in metres, and the flow's speed.
shader_type spatial;
render_mode cull_disabled, specular_disabled;

#include "water_noise.gdshaderinc"

uniform sampler2D atlas : source_color, filter_linear_mipmap, repeat_disable;
uniform vec3 foam_color : source_color = vec3(0.95, 0.97, 0.98);

// Pictures along a side of the atlas.
const float SIDE = 4.0;

varying float opacity;
varying vec2 drift;

void vertex() {
	vec3 middle = MODEL_MATRIX[3].xyz;
	vec2 corner = VERTEX.xz;
	float height = INSTANCE_CUSTOM.z;
	float luck = chance(ivec2(floor(middle.xz * 16.0)));

	// A puff leans back from the camera, and flat foam lies at any angle. Both stay inside their radius.
	vec2 ahead = vec2(cos(PI * luck), sin(PI * luck));
	vec2 reach = vec2(0.7);
	if (height > 0.0) {
		ahead = normalize(INV_VIEW_MATRIX[3].xz - middle.xz + 0.01 * ahead);
		reach = vec2(0.9, 0.43);
	}
	vec2 plan = vec2(ahead.y, -ahead.x) * corner.x * reach.x + ahead * corner.y * reach.y;
	vec2 within = 0.5 + 0.5 * corner;
	// The picture's lower edge is clear, so a puff starts under the water.
	VERTEX = vec3(plan.x, 0.02 + height * mix(1.0, -0.25, within.y), plan.y);

	float picture = round(INSTANCE_CUSTOM.x);
	float row = floor(picture / SIDE);
	UV = (vec2(picture - row * SIDE, row) + within) / SIDE;
	opacity = INSTANCE_CUSTOM.y;
	drift = 5.0 * within + vec2(100.0 * luck, TIME * (1.0 + INSTANCE_CUSTOM.w));
}

void fragment() {
	float wisps = 0.85 + 0.35 * noise_at(drift).x + 0.2 * noise_at(2.7 * drift).x;
	// Lit from above, so that a puff does not darken as it turns.
	NORMAL = normalize(VIEW_MATRIX[1].xyz);
	ALBEDO = foam_color;
	ALPHA = min(texture(atlas, UV).a * wisps, 1.0) * opacity;
}
