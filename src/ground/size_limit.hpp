#pragma once

#include <string_view>

namespace headwater {

/// A map of 32,769 samples a side fits.
inline constexpr double most_samples = 1.1e9;
inline constexpr int most_samples_a_side = 1'000'000;

/// Throws `InputError` for a map past the limits. `subject` starts the message and `remedy` ends it.
void check_map_size(double columns, double rows, std::string_view subject, std::string_view remedy);

} // namespace headwater
