#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace headwater {

/// Equal but for the case of ASCII letters.
[[nodiscard]] bool same_word(std::string_view a, std::string_view b);

/// How many slips of the hand turn `word` into `typed`, or nothing if the two are unrelated.
[[nodiscard]] std::optional<std::size_t> slips_between(std::string_view typed, std::string_view word);

} // namespace headwater
