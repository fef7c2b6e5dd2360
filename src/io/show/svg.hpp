#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "headwater/geometry.hpp"

// A `style` is a CSS class. SVG's y runs down the page.
namespace headwater::show {

/// The `d` of a path through points, which breaks where one is NaN.
[[nodiscard]] std::string trace(std::span<const Vec2> points);

[[nodiscard]] std::string path(std::string_view style, std::string_view data);
[[nodiscard]] std::string label(std::string_view style, Vec2 at, std::string_view text);

/// A numbered disc that links to a fault's row.
[[nodiscard]] std::string fault_marker(Vec2 at, std::size_t number);

/// A whole picture, which `text` describes to a screen reader.
[[nodiscard]] std::string svg(Vec2 size, std::string_view text, std::string_view content);

} // namespace headwater::show
