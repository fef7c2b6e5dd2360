#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/centreline.hpp"
#include "solve/brief.hpp"
#include "solve/line.hpp"

namespace headwater {

/// A line with the sizes that the brief asks for at each node, before any variation or taper.
struct Course {
    /// With only `widths`, it has no depths, and its flows may fall short.
    enum class Sizes : std::uint8_t { widths, all };

    Course(const Line& line, const Brief& brief, Sizes sizes = Sizes::all);

    std::vector<Vec2> points;
    std::vector<double> along;
    std::vector<std::size_t> pins; ///< The node of each of the sketch's pins.
    std::vector<Run> broads;       ///< The nodes of each declared broad.
    std::vector<double> widths;
    std::vector<double> depths;
    std::vector<double> flow_widths; ///< Before pins, broads and flare, which squeeze or spread the same flow.
    std::vector<double> flows;       ///< The river's own discharge, in cubic metres a second.
    std::vector<double> total_flows; ///< With its tributaries', as planned.

    [[nodiscard]] std::size_t size() const { return points.size(); }
    [[nodiscard]] Vec2 left(std::size_t i) const { return left_of(heading_at(points, i)); }
    [[nodiscard]] bool in_broad(std::size_t i) const;
};

/// Mean depth follows width as in natural rivers, and the deepest point is half as deep again.
[[nodiscard]] double natural_depth(double width);

/// The wet area of a cross-section, taken as a parabola.
constexpr double wet_area(double width, double depth) { return 2 * width * depth / 3; }

/// Nodes this many widths apart, but no closer than a cell.
[[nodiscard]] Line resampled_by_width(const Line& line, const Brief& brief, double widths);
/// The same, given the river's width at each node.
[[nodiscard]] Line resampled_by_width(const Line& line, std::span<const double> at_nodes, const Brief& brief,
                                      double widths);

} // namespace headwater
