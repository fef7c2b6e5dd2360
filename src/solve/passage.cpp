#include "solve/passage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/maths.hpp"
#include "core/parallel.hpp"

namespace headwater {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();
// Metres of ground over the water.
constexpr double wanted_cover = 0.6;
constexpr double least_cover = 0.06;
constexpr double least_depth = 0.002;
// In metres. A river sinks a little to lie under the kept ground abreast of it, so that a stream can join it from
// there.
constexpr double abreast_reach = 120;
constexpr double abreast_cover = 0.3;
constexpr double most_sinking = 1;
/// The fall that is added above a culvert to get down to it: too little to make rapids.
constexpr double dive = 0.02;

} // namespace

Passage::Passage(const Course& course, const Brief& brief) : course_(&course), brief_(&brief) {
    if (brief.land->kept.empty() && brief.land->bridged.empty()) {
        return;
    }
    contacts_.resize(course.size() - 1);
    parallel_for(contacts_.size(), [&](std::size_t i) { contacts_[i] = contact_of(i); });
    abreast_.resize(course.size());
    parallel_for(course.size(), [&](std::size_t i) { abreast_[i] = lowest_abreast(i); });
    ceilings_.assign(course.size(), no_limit);
    std::vector<Run> runs;
    for (const Run run : runs_where(contacts_.size(), [&](std::size_t i) { return contacts_[i].cuts; })) {
        // Two headwalls need some daylight between them.
        const double daylight = runs.empty() ? no_limit : course.along[run.first] - course.along[runs.back().last + 1];
        if (daylight < course.widths[run.first] + 4 * brief.cell) {
            runs.back().last = run.last;
        } else {
            runs.push_back(run);
        }
    }
    std::ranges::for_each(runs, [this](Run run) { roof_over(run); });
    for (std::size_t i = 0; i < contacts_.size(); ++i) {
        ceilings_[i] = std::min(ceilings_[i], contacts_[i].bank - least_cover);
    }
}

Passage::Contact Passage::contact_of(std::size_t segment) const {
    const KeptGround& kept = brief_->land->kept;
    const Heightmap& ground = brief_->land->waters.bed();
    const double cell = brief_->cell;
    const double half = std::max(course_->widths[segment], course_->widths[segment + 1]) / 2;
    const double reach = half + bank_reach(cell) + cell;
    const Vec2 from = course_->points[segment];
    const Vec2 to = course_->points[segment + 1];
    Contact contact{.roof = no_limit, .shoal = -no_limit, .bank = no_limit};
    const double radius = reach + distance(from, to) / 2;
    // Short gaps between two culverts are roofed too, so they need a survey.
    const double matters = radius + half + 4 * cell;
    if (kept.gap(mix(from, to, 0.5), matters) >= matters) {
        return contact;
    }
    const KeptGround::Nearby nearby = kept.around(mix(from, to, 0.5), radius, 2 * cell);
    const int steps = static_cast<int>(std::ceil(2 * distance(from, to) / cell));
    const int probes = static_cast<int>(std::ceil(2 * reach / cell));
    for_each_sample({-probes, 0, 2 * probes + 1, steps + 1}, [&](int probe, int step) {
        const double t = static_cast<double>(step) / steps;
        const double across = reach * probe / probes;
        const Vec2 point = mix(from, to, t) + unit(mix(course_->left(segment), course_->left(segment + 1), t)) * across;
        const double height = ground.at_local(point);
        const double gap = std::isnan(height) ? no_limit : nearby.gap(point);
        if (std::abs(across) <= half) {
            contact.cuts =
                contact.cuts || gap < (std::abs(across) <= 0.6 * half ? interpolation_reach(cell) : cell / 4);
            contact.roof = std::fmin(contact.roof, height);
            contact.shoal = std::abs(across) <= 0.6 * half ? std::fmax(contact.shoal, height) : contact.shoal;
        } else if (gap < cell) {
            contact.bank = std::min(contact.bank, height);
        }
    });
    // Both ends need a bank too.
    for (const auto& [end, other] : {std::pair(from, to), std::pair(to, from)}) {
        const bool is_end = end == course_->points.front() || end == course_->points.back();
        for (int probe = probes / 2; is_end && probe <= probes; ++probe) {
            const Vec2 point = end + unit(end - other) * (reach * probe / probes);
            contact.bank = nearby.gap(point) < cell ? std::fmin(contact.bank, ground.at_local(point)) : contact.bank;
        }
    }
    return contact;
}

double Passage::lowest_abreast(std::size_t node) const {
    const Land& land = *brief_->land;
    const double bank = course_->widths[node] / 2 + bank_reach(brief_->cell);
    const double reach = bank + abreast_reach + 4 * brief_->cell;
    const double nearest =
        std::min(land.kept.gap(course_->points[node], reach), land.bridged.gap(course_->points[node], reach));
    double lowest = no_limit;
    for (auto step = static_cast<int>(std::ceil(std::max(bank, nearest) / brief_->cell)); step * brief_->cell < reach;
         ++step) {
        for (const double side : {-1, 1}) {
            const Vec2 point = course_->points[node] + course_->left(node) * (side * step * brief_->cell);
            lowest = land.kept.holds(point) || land.bridged.holds(point)
                         ? std::fmin(lowest, land.ground().at_local(point))
                         : lowest;
        }
    }
    return lowest;
}

void Passage::roof_over(Run segments) {
    // A segment with one end underground is a culvert's mouth, and needs neither a bed nor a roof.
    const bool at_mouth = segments.last + 1 == contacts_.size();
    const std::size_t first = segments.first == 0 ? 0 : segments.first + 1;
    const Run nodes{first, std::max(first, at_mouth ? segments.last + 1 : segments.last)};
    culverts_.push_back(nodes);
    const auto& along = course_->along;
    const double start = along[segments.first];
    const double end = along[segments.last + 1];
    // Near its ends the roof is only the margin round what is kept, which may lie at an embankment's foot.
    const double margin = std::min(4 * brief_->cell + along[segments.first + 1] - start, 0.499 * (end - start));
    for (std::size_t i = nodes.first; i <= nodes.last; ++i) {
        const bool inside = along[i] >= start + margin && along[std::min(i + 1, along.size() - 1)] <= end - margin;
        ceilings_[i] = contacts_[std::min(i, contacts_.size() - 1)].roof - least_cover;
        if (inside || i == (nodes.first + nodes.last) / 2) {
            ceilings_[i] =
                std::fmin(ceilings_[i], brief_->land->waters.bed().at_local(course_->points[i]) - wanted_cover);
        }
    }
}

std::vector<double> Passage::lowered(Surface surface) const {
    if (contacts_.empty()) {
        return std::move(surface.levels);
    }
    // With the least fall added to every height, "falls by that much" becomes "never rises".
    const auto lifted = [&](double level, std::size_t i) { return level + surface.fallen[i]; };
    std::vector<double> excess(ceilings_.size());
    double ceiling = no_limit;
    for (std::size_t i = 0; i < excess.size(); ++i) {
        const double sunk = abreast_[i] - abreast_cover;
        const double own = std::min(ceilings_[i], sunk + most_sinking > surface.levels[i] ? sunk : no_limit);
        ceiling = surface.pinned.contains(i) ? no_limit : std::min(ceiling, lifted(own, i));
        excess[i] = std::max(0.0, lifted(surface.levels[i], i) - ceiling);
    }
    double floor = -no_limit;
    for (std::size_t i = excess.size(); i-- > 0;) {
        if (surface.pinned.contains(i)) {
            floor = lifted(surface.levels[i], i);
            excess[i] = 0;
            continue;
        }
        if (i + 1 < excess.size()) {
            excess[i] = std::max(excess[i], excess[i + 1] - dive * (course_->along[i + 1] - course_->along[i]));
        }
        excess[i] = std::clamp(lifted(surface.levels[i], i) - floor, 0.0, excess[i]);
        surface.levels[i] -= excess[i];
    }
    return std::move(surface.levels);
}

bool Passage::in_still_water(std::size_t node) const {
    return brief_->fixed_levels.contains(node) &&
           brief_->land->waters.nearest(course_->points[node], interpolation_reach(brief_->cell)).has_value();
}

void Passage::refuse(const Station& station, double over_ground) const {
    const Land& land = *brief_->land;
    const Vec2 at = station.at + land.grid().origin();
    throw Blocked(
        brief_->about(fmt::format(
            "it cannot pass {} at ({:.1f}, {:.1f}). A pin or the water that it joins holds it {:.2f} m over the ground "
            "there, and its corridor has no way round. Lower the pin, move the sketch, or protect less",
            land.kept.nearest_owner(station.at), at.x, at.y, over_ground)),
        station.at);
}

void Passage::mark(River& river) const {
    const Land& land = *brief_->land;
    for (const Run culvert : culverts_) {
        for (std::size_t i = culvert.first; i <= culvert.last; ++i) {
            Station& station = river.stations[i];
            const double cover = land.waters.bed().at_local(station.at) - station.surface;
            // A lake is level, and a culvert is not. So only the station on its shore may become part of one.
            const auto stays_lake = [&](std::size_t k) {
                return brief_->lake_stations.contains(k) &&
                       land.waters.bed().at_local(course_->points[k]) < station.surface;
            };
            const bool on_shore = stays_lake(i - 1) || stays_lake(i + 1);
            if (in_still_water(i) && (cover < 0 || (station.kind == Kind::lake && !on_shore))) {
                station.depth = std::min(station.depth, std::max(-cover, least_depth));
                continue;
            }
            if (cover < 0) {
                refuse(station, -cover);
            }
            station.kind = Kind::underground;
        }
    }
    // Under a lake or the sea, kept ground is the bed as it stands.
    for (std::size_t i = 0; i < contacts_.size(); ++i) {
        const auto ends = std::span(river.stations).subspan(i, 2);
        // No bank could climb so far from the kept ground beside it.
        if (const double over = ends[1].surface - contacts_[i].bank;
            over > bank_reach(brief_->cell) && std::max(ends[0].kind, ends[1].kind) < Kind::lake &&
            !in_still_water(i)) {
            refuse(ends[0], over);
        }
        if (contacts_[i].cuts && std::ranges::count(ends, Kind::underground, &Station::kind) == 0) {
            for (Station& station : ends) {
                station.depth = std::min(station.depth, std::max(ends[1].surface - contacts_[i].shoal, least_depth));
            }
        }
    }
}

} // namespace headwater
