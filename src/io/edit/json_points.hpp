#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "headwater/error.hpp"
#include "headwater/geometry.hpp"
#include "io/document/field.hpp"
#include "io/edit/json.hpp"

// Points as a page sends and gets them.
namespace headwater {

[[nodiscard]] inline Vec2 point_in(const JsonValue& point) {
    const auto usable = [](const JsonValue& part) {
        return part.is_number() && std::abs(part.get<double>()) <= coordinate_range.high;
    };
    if (!point.is_array() || point.size() != 2 || !usable(point[0]) || !usable(point[1])) {
        throw InputError("A point must be [x, y], within 1,000,000,000 of zero.");
    }
    return {point[0].get<double>(), point[1].get<double>()};
}

[[nodiscard]] inline std::vector<Vec2> points_in(const JsonValue& list) {
    std::vector<Vec2> points(list.size());
    std::ranges::transform(list, points.begin(), point_in);
    return points;
}

[[nodiscard]] inline JsonValue list_of(const std::vector<Vec2>& points) {
    JsonValue list = JsonValue::array();
    for (const Vec2 point : points) {
        list.push_back({point.x, point.y});
    }
    return list;
}

} // namespace headwater
