#include "io/hexes/courses.hpp"

#include <algorithm>
#include <cmath>

namespace headwater {
namespace {

HexCourse course_between(Vec2 from, Vec2 leaving, Vec2 to, Vec2 arriving, double discharge) {
    const double pull = 0.4 * distance(from, to);
    return {{from, from + leaving * pull, to - arriving * pull, to}, discharge};
}

} // namespace

std::vector<HexCourse> courses_in(const HexMap& map, Window range, std::size_t most) {
    std::vector<std::pair<float, Hex>> rivers;
    for_each_sample(range.clipped(map.heights.range), [&](int q, int r) {
        if (const HexFlow& flow = map.flows[map.heights.range.slot(q, r)]; flow.river != 0) {
            rivers.emplace_back(flow.discharge, Hex{q, r});
        }
    });
    float smallest = 0;
    if (rivers.size() > most) {
        std::ranges::nth_element(rivers, rivers.begin() + static_cast<std::ptrdiff_t>(most), std::greater{});
        smallest = rivers[most].first;
        std::erase_if(rivers, [smallest](const auto& river) { return river.first <= smallest; });
    }
    std::vector<HexCourse> courses;
    for (const auto& [discharge, hex] : rivers) {
        const EdgeCrossing exit = exit_of(map, hex).value_or(EdgeCrossing());
        bool is_fed = false;
        for (int side = 0; side < Hex::sides; ++side) {
            const HexFlow flow = map.flow(hex.beyond(side));
            is_fed = is_fed || (flow.river != 0 && flow.discharge > smallest && flow.exit == Hex::opposite(side));
        }
        if (const Vec2 centre = map.settings.layout.centre(hex); !is_fed) {
            courses.push_back(course_between(centre, unit(exit.at - centre), exit.at, exit.heading, discharge));
        }
        const Hex below = hex.beyond(map.flow(hex).exit);
        if (const std::optional<EdgeCrossing> next = exit_of(map, below)) {
            courses.push_back(course_between(exit.at, exit.heading, next->at, next->heading, discharge));
        }
    }
    return courses;
}

std::array<double, 2> land_heights_of(const HexMap& map) {
    float low = no_data;
    float high = no_data;
    for (const float height : map.heights.heights) {
        low = std::fmin(low, height);
        high = std::fmax(high, height);
    }
    const std::optional<double> sea = map.settings.sea_level;
    return {sea && *sea < high ? std::max<double>(low, *sea) : low, high};
}

} // namespace headwater
