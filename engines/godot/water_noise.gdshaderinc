// Noise for the three water shaders, so that they need no texture for it.

// In integers, which stay exact far from the origin.
float chance(ivec2 cell) {
	uint bits = uint(cell.x) * 1597334677u + uint(cell.y) * 1103515245u;
	bits = (bits ^ (bits >> 15u)) * 739982445u;
	bits = (bits ^ (bits >> 13u)) * 695872825u;
	return float(bits >> 16u) / 32767.5 - 1.0;
}

// A value from -1 to 1, and its slope.
vec3 noise_at(vec2 at) {
	ivec2 cell = ivec2(floor(at));
	vec2 within = fract(at);
	vec2 eased = within * within * (3.0 - 2.0 * within);
	float a = chance(cell);
	float b = chance(cell + ivec2(1, 0));
	float c = chance(cell + ivec2(0, 1));
	float d = chance(cell + ivec2(1, 1));
	vec2 rise = vec2(mix(b - a, d - c, eased.y), mix(c - a, d - b, eased.x));
	return vec3(mix(a, b, eased.x) + rise.y * eased.y, rise * 6.0 * within * (1.0 - within));
}
