#include "verify/sites.hpp"

#include <cmath>
#include <map>
#include <utility>

namespace headwater {

std::vector<std::vector<std::size_t>> sites_of(std::span<const Vec2> points, double gap) {
    Groups groups(points.size());
    std::map<std::pair<double, double>, std::uint32_t> first_in_square;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        const std::pair square(std::floor(points[i].x / gap), std::floor(points[i].y / gap));
        groups.join(i, first_in_square.try_emplace(square, i).first->second);
    }
    for (const auto& [square, first] : first_in_square) {
        for (const Vec2 step : {Vec2{0, 1}, Vec2{1, -1}, Vec2{1, 0}, Vec2{1, 1}}) {
            const auto next = first_in_square.find({square.first + step.x, square.second + step.y});
            if (next != first_in_square.end()) {
                groups.join(first, next->second);
            }
        }
    }
    std::vector<std::vector<std::size_t>> sites;
    std::vector<std::size_t> site_led_by(points.size());
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (groups.of(i) == i) {
            site_led_by[i] = sites.size();
            sites.emplace_back();
        }
        sites[site_led_by[groups.of(i)]].push_back(i);
    }
    return sites;
}

} // namespace headwater
