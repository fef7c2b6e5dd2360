#include "solve/site.hpp"

#include <cmath>
#include <limits>

namespace headwater {
namespace {

/// Misfit alone would leave a blocked creek for the flat terrace beside it.
constexpr double per_metre_climbed = 0.3;
constexpr double per_metre_of_tilt = 0.1;
constexpr double per_metre_off_guide = 0.0003;
constexpr double per_metre_outside_corridor = 5;
constexpr double without_ground = 200;
constexpr double under_kept_ground = 4;
constexpr double on_the_way_out = 3;

double room_from_water(double width, double cell) { return 0.7 * width + 2 * cell; }

bool strays_into_water(const Brief& brief, Vec2 at, double width, const Polyline::Nearest& nearest) {
    return !brief.within(brief.in_water, brief.guide.along(nearest.place), nearest.distance) &&
           brief.land->waters.nearest(at, room_from_water(width, brief.cell)).has_value();
}

} // namespace

CrossSection cross_section(Covered ground, Vec2 at, Vec2 left, double width) {
    const double middle = ground.at_local(at);
    if (std::isnan(middle)) {
        return {middle, middle, middle, middle};
    }
    const auto height = [&](double widths, double otherwise) {
        const double found = ground.at_local(at + left * (widths * width));
        return std::isnan(found) ? otherwise : found;
    };
    const double left_edge = height(0.5, middle);
    const double right_edge = height(-0.5, middle);
    return {middle, std::min(left_edge, right_edge), std::min(height(1, left_edge), height(-1, right_edge)),
            std::abs(left_edge - right_edge)};
}

SitesAcross::SitesAcross(const Brief& brief, Vec2 node, Vec2 left, double width, double reach)
    : brief_(&brief), node_(node), left_(left), width_(width), height_(brief.land->ground().at_local(node)),
      segments_(brief.guide.may_be_nearest(node, reach)),
      by_water_(brief.land->waters.touches(
          brief.land->grid().samples_in(Box::around(node, reach + room_from_water(width, brief.cell) + brief.cell)))) {}

Site SitesAcross::at(double offset) const {
    const Brief& brief = *brief_;
    const Vec2 at = node_ + left_ * offset;
    const auto nearest = brief.guide.nearest(at, segments_);
    const double along = brief.guide.along(nearest.place);
    double price = per_metre_off_guide * brief.land->settings.shift_price * nearest.distance +
                   per_metre_outside_corridor * std::max(0.0, nearest.distance - brief.corridor_at(along));
    if (const double intrusion = brief.land->voids.intrusion(at, width_); intrusion > 0) {
        price += intrusion * (brief.within(brief.off_map, along, nearest.distance) ? on_the_way_out : without_ground);
    }
    if (by_water_ && strays_into_water(brief, at, width_, nearest)) {
        price += without_ground;
    }
    price += under_kept_ground * brief.land->trespass(at, width_);
    const CrossSection section = cross_section(brief.land->ground(), at, left_, width_);
    if (std::isnan(section.middle)) {
        return {std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max(), static_cast<float>(price)};
    }
    price += per_metre_climbed * std::max(0.0, section.middle - height_);
    price += per_metre_of_tilt * section.tilt + std::max(0.0, section.middle - section.bank);
    return {static_cast<float>(std::min(section.middle, section.bank)),
            static_cast<float>(std::max(section.middle, section.bank)), static_cast<float>(price)};
}

bool allows(const Brief& brief, Vec2 at, double width) {
    const auto nearest = brief.guide.nearest(at);
    const double along = brief.guide.along(nearest.place);
    return nearest.distance <= brief.corridor_at(along) && !strays_into_water(brief, at, width, nearest) &&
           brief.land->trespass(at, width) == 0 &&
           (brief.within(brief.off_map, along, nearest.distance) || brief.land->voids.intrusion(at, width) == 0);
}

} // namespace headwater
