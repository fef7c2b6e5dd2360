#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/hex_recipe.hpp"

// What the printed sheets share. They are A4, in tenths of a millimetre, with y down the page.
namespace headwater::paper {

inline constexpr Vec2 page_size{2100, 2970};
inline constexpr double page_margin = 130;

/// Where the map lies on the page.
struct Placing {
    Vec2 middle; ///< A map point.
    Vec2 on_page;
    double scale = 1;

    [[nodiscard]] Vec2 operator()(Vec2 point) const {
        return on_page + Vec2{point.x - middle.x, middle.y - point.y} * scale;
    }
    /// The `d` of a path through map points.
    [[nodiscard]] std::string line(std::span<const Vec2> points) const;
    [[nodiscard]] std::string ring(std::span<const Vec2> points) const { return line(points) + 'Z'; }
};

/// A whole file. `content` uses the classes of its style sheet.
[[nodiscard]] std::string page(std::string_view title, std::string_view subtitle, std::string_view content);

/// Text that is centred on a point and runs along a direction of the page, or against it if that is more upright.
[[nodiscard]] std::string label_along(std::string_view style, Vec2 at, Vec2 direction, std::string_view text);

/// "3,-1", or with an offset, the column and row as well.
[[nodiscard]] std::string hex_words(Hex hex, std::optional<HexOffset> offset, const HexLayout& layout);
[[nodiscard]] std::string metres_words(double metres);
[[nodiscard]] std::string flow_words(double discharge);

/// A light colour, which is darker for higher ground also in grey. `land` is the range of the whole map's heights.
[[nodiscard]] std::string tint_of(double height, std::array<double, 2> land);

/// Water in a shape, hatched so that it shows in grey.
[[nodiscard]] std::string lake_area(std::string_view data);
[[nodiscard]] std::string sea_area(std::string_view data);

/// How wide the line of a river is. `boldness` is 1 on a hex's sheet.
[[nodiscard]] double river_stroke(double discharge, double boldness);
/// The boldness, at most 1, that draws a discharge this wide.
[[nodiscard]] double boldness_for(double discharge, double stroke);
[[nodiscard]] std::string river_line(std::string_view data, double stroke);
/// Its rivers and then its lakes, as far as they come within `reach` metres of the middle.
[[nodiscard]] std::string inland_water(const Solution& water, const Placing& place, double reach, double boldness);

struct Legend {
    std::array<double, 2> land;
    std::vector<double> levels; ///< Between the tints, rising.
    std::string heights_title;
    double most_discharge = 0;
    double boldness = 1;
    double scale = 1;
};
/// A band across the page, 200 deep, with the tints, the waters, the scale and north.
[[nodiscard]] std::string legend(const Legend& about, double top);

} // namespace headwater::paper
