#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "headwater/identity.hpp"
#include "io/hexes/courses.hpp"
#include "io/hexes/paper.hpp"
#include "io/hexes/saved_solve.hpp"
#include "io/hexes/table.hpp"
#include "io/show/frame.hpp"
#include "io/show/markup.hpp"
#include "io/show/svg.hpp"

namespace headwater {
namespace {

constexpr double overview_legend_top = 2660;

paper::Placing overview_placing(const HexLayout& layout, const std::vector<Hex>& hexes) {
    constexpr double top = 300;
    const Vec2 room{paper::page_size.x - 2 * paper::page_margin, overview_legend_top - 50 - top};
    Box bounds;
    for (const Hex hex : hexes) {
        for (const Vec2 corner : layout.corners(hex)) {
            bounds.include(corner);
        }
    }
    const Vec2 size = bounds.high - bounds.low;
    return {mix(bounds.low, bounds.high, 0.5), Vec2{paper::page_margin, top} + room / 2,
            std::min(room.x / size.x, room.y / size.y)};
}

/// Lakes are whole hexes only if their shores are not known.
std::string overview_ground(const HexMap& map, const std::vector<Hex>& hexes, const paper::Placing& place,
                            bool with_lakes) {
    const std::array<double, 2> land = land_heights_of(map);
    std::string markup;
    std::string sea;
    std::string lakes;
    for (const Hex hex : hexes) {
        const std::string outline = place.ring(map.settings.layout.corners(hex));
        const HexWater water = map.flow(hex).water;
        markup +=
            fmt::format("<path style=\"fill:{}\" d=\"{}\"/>\n", paper::tint_of(map.heights.at(hex), land), outline);
        sea += water == HexWater::sea ? outline : "";
        lakes += water == HexWater::lake && with_lakes ? outline : "";
    }
    return markup + fmt::format("<g stroke-opacity=\"0\">{}{}</g>\n", paper::sea_area(sea), paper::lake_area(lakes));
}

std::string overview_courses(const HexMap& map, const paper::Placing& place, double boldness) {
    constexpr std::size_t most_rivers_drawn = 2500;
    std::string markup;
    for (const auto& [curve, discharge] : courses_in(map, map.heights.range, most_rivers_drawn)) {
        std::string data;
        for (std::size_t i = 0; i < curve.size(); ++i) {
            data +=
                fmt::format("{}{:.1f} {:.1f}", std::string_view("MC  ")[i], place(curve.at(i)).x, place(curve.at(i)).y);
        }
        markup += paper::river_line(data, paper::river_stroke(discharge, boldness));
    }
    return markup;
}

/// With each hex's number and height, as far as there is room to read them.
std::string overview_grid(const HexMap& map, const std::vector<Hex>& hexes, std::optional<HexOffset> offset,
                          const paper::Placing& place) {
    constexpr double least_for_numbers = 52;
    constexpr double least_for_heights = 80;
    const HexLayout& layout = map.settings.layout;
    const double width = layout.width * place.scale;
    std::string grid;
    std::string labels;
    for (const Hex hex : hexes) {
        grid += place.ring(layout.corners(hex));
        const Vec2 at = place(layout.centre(hex));
        const auto [x, y] = offset ? column_and_row(hex, *offset, layout) : std::array{hex.q, hex.r};
        if (width >= least_for_numbers) {
            labels += paper::label_along("code", at - Vec2{0, 0.3 * width}, {1, 0}, fmt::format("{},{}", x, y));
        }
        if (width >= least_for_heights) {
            labels += paper::label_along("spot", at + Vec2{0, 0.3 * width}, {1, 0}, show::number(map.heights.at(hex)));
        }
    }
    return fmt::format(
        "<path class=\"grid\" style=\"stroke-width:{:.2f}\" d=\"{}\"/>\n<g font-size=\"{:.1f}\">{}</g>\n",
        std::clamp(width / 80, 0.4, 3.0), grid, std::clamp(0.14 * width, 14.0, 40.0), labels);
}

} // namespace

std::string hex_overview_svg(const HexMap& map, std::optional<HexOffset> offset, const Solution* water) {
    constexpr double fewest_tints = 6;
    const HexLayout& layout = map.settings.layout;
    const std::vector<Hex> hexes = hexes_of(map.heights);
    const paper::Placing place = overview_placing(layout, hexes);
    paper::Legend legend{.land = land_heights_of(map),
                         .heights_title = "The hex's height in metres",
                         .most_discharge = std::ranges::max(map.flows, {}, &HexFlow::discharge).discharge,
                         .scale = place.scale};
    // The largest river is a small part of a hex wide.
    legend.boldness = paper::boldness_for(legend.most_discharge, std::clamp(layout.width * place.scale / 8, 9.0, 16.0));
    const double step = show::round_step(std::max(1.0, (legend.land[1] - legend.land[0]) / fewest_tints));
    for (auto i = std::lround(std::floor(legend.land[0] / step));
         legend.levels.size() < 2 || legend.levels.back() < legend.land[1]; ++i) {
        legend.levels.push_back(static_cast<double>(i) * step);
    }
    const std::string rivers =
        water != nullptr ? paper::inland_water(*water, place, std::numeric_limits<double>::max(), legend.boldness)
                         : overview_courses(map, place, legend.boldness);
    return paper::page(fmt::format("A map of {} {}", show::number(static_cast<double>(hexes.size())),
                                   hexes.size() == 1 ? "hex" : "hexes"),
                       fmt::format("Each is {} across, and numbered by {}  ·  world {}",
                                   paper::metres_words(layout.width), offset ? "column and row" : "q and r",
                                   id_text(world_id(map))),
                       overview_ground(map, hexes, place, water == nullptr) + rivers +
                           overview_grid(map, hexes, offset, place) + paper::legend(legend, overview_legend_top));
}

} // namespace headwater
