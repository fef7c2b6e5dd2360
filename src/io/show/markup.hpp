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
[[nodiscard]] std::string metres_text(double metres, int decimals);
/// "8,500 m²", "1.25 km²"
[[nodiscard]] std::string area_text(double area);
[[nodiscard]] std::string volume_text(double volume);
/// "0.0312 m³/s", "12.4 m³/s"
[[nodiscard]] std::string flow_text(double discharge);

[[nodiscard]] std::string section(std::string_view id, std::string_view heading, std::string_view content);

/// A table row whose cells have the tag `cell`.
[[nodiscard]] std::string row_of(std::initializer_list<std::string_view> cells, std::string_view cell = "td");

/// A large figure over its label.
[[nodiscard]] std::string tile(std::string_view value, std::string_view label);
[[nodiscard]] std::string tiles(std::string_view content);

/// An entry of a legend, whose swatch has the CSS class `style`.
[[nodiscard]] std::string key(std::string_view style, std::string_view label);

[[nodiscard]] std::string figure(std::string_view content, std::string_view legend);

} // namespace headwater::show
