#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

// Small pieces of HTML. A `text` is escaped here; every other string is markup already.
namespace headwater::show {

/// Safe between tags and in a quoted attribute.
[[nodiscard]] std::string escaped(std::string_view text);

/// "12,345.6"
[[nodiscard]] std::string number(double value, int decimals = 0);
/// "1 fault", "1,200 faults"
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// "850 m", "7.71 km"
[[nodiscard]] std::string length_text(double metres);

/// A table row whose cells have the tag `cell`.
[[nodiscard]] std::string row_of(std::initializer_list<std::string_view> cells, std::string_view cell = "td");

/// A large figure over its label.
[[nodiscard]] std::string tile(std::string_view value, std::string_view label);

/// An entry of a legend, whose swatch has the CSS class `style`.
[[nodiscard]] std::string key(std::string_view style, std::string_view label);

[[nodiscard]] std::string figure(std::string_view content, std::string_view legend);

} // namespace headwater::show
