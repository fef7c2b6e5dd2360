#include "places/road_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/shapes.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

/// In metres. Water farther off than this limits no embankment.
constexpr double highest_embankment = 25;

std::vector<Centreline> lines_of_local(std::span<const River> rivers) {
    std::vector<Centreline> lines;
    lines.reserve(rivers.size());
    for (const River& river : rivers) {
        lines.emplace_back(river, Vec2{});
    }
    return lines;
}

} // namespace

std::size_t RoadSurvey::midstream(Run run) const {
    double deepest = probes[run.first].line_gap;
    for (std::size_t i = run.first; i <= run.last; ++i) {
        deepest = std::min(deepest, probes[i].line_gap);
    }
    const auto equal = runs_where(run.last - run.first + 1, [&](std::size_t i) {
                           return probes[run.first + i].line_gap == deepest;
                       }).front();
    return run.first + (equal.first + equal.last) / 2;
}

std::string RoadSurvey::about(std::size_t probe, Vec2 origin, const std::string& text) const {
    const Vec2 at = probes[probe].at + origin;
    return fmt::format("road '{}', at ({:.1f}, {:.1f}): {}", road->name, at.x, at.y, text);
}

OpenWater::OpenWater(std::span<const River> rivers, const Waters& still)
    : still_(&still), reach_(highest_embankment + 4 * still.bed().grid().cell()), rivers_(lines_of_local(rivers)),
      channels_(rivers_, reach_), broads_(still.bed().grid().whole(), -1) {
    for (std::size_t i = 0; i < rivers_.size(); ++i) {
        for (const Run reach : reaches_of(rivers[i], Kind::broad)) {
            const Flood spread = flood_round(rivers_[i], reach, still.bed(), {.limit = &Station::corridor});
            for (const FloodedSample& sample : spread.samples) {
                broads_(sample.column, sample.row) = static_cast<std::int32_t>(i);
            }
        }
    }
}

RoadProbe OpenWater::probe(Vec2 point) const {
    RoadProbe found{.at = point};
    for (const InChannel& in : channels_.near(point, reach_)) {
        if (in.station.kind < Kind::underground && in.beyond < found.gap) {
            found = {point, {}, in.beyond, in.beyond, in.station.surface, &rivers_[in.river].river().name, in};
        }
    }
    const RoadProbe still = nearest_still_water(point, std::clamp(found.gap, 0.0, reach_));
    // In a lake a river's channel is only a line.
    return still.gap < found.gap || (still.wet() && still_->at(point) != Waters::dry) ? still : found;
}

RoadProbe OpenWater::nearest_still_water(Vec2 point, double within) const {
    const Grid& grid = still_->bed().grid();
    const double half_cell = 0.71 * grid.cell();
    const Window near = grid.samples_in(Box::around(point, within + half_cell));
    RoadProbe found{.at = point};
    for_each_sample(still_->touches(near) || broads_.touches(near) ? near : Window{}, [&](int column, int row) {
        const Waters::Id id = still_->at(column, row);
        const std::int32_t broad = broads_.at(column, row);
        if (id == Waters::dry && broad < 0) {
            return;
        }
        // All places over it are alike, so that its middle is the middle of the crossing.
        const double gap = distance(point, grid.local(column, row)) - half_cell;
        if (gap < found.gap) {
            found.gap = found.line_gap = gap < 0 ? -half_cell : gap;
            const auto river = static_cast<std::size_t>(broad);
            found.level = id != Waters::dry ? still_->body(id).level : channels_.locate(point, river).station.surface;
            found.water = id != Waters::dry ? &still_->body(id).name : &rivers_[river].river().name;
        }
    });
    return found;
}

double OpenWater::gap_to_daylight(Vec2 point) const {
    double least = std::numeric_limits<double>::infinity();
    for (const InChannel& in : channels_.near(point, reach_)) {
        const Centreline& river = rivers_[in.river];
        const auto& points = river.line().points();
        for (const std::size_t i : river.line().segments_within(point, reach_ + river.widest() / 2)) {
            const Station station =
                river.station({i, std::clamp(nearest_share(points[i], points[i + 1], point), 1e-6, 1 - 1e-6)});
            least = station.kind < Kind::underground ? std::min(least, distance(point, station.at) - station.width / 2)
                                                     : least;
        }
    }
    return least;
}

RoadSurvey OpenWater::survey(const Road& road, std::span<const Vec2> part) const {
    const Grid& grid = still_->bed().grid();
    RoadSurvey found{&road, Polyline(subdivided(part, std::min(grid.cell_x, grid.cell_y) / 2)), {}};
    const auto& points = found.line.points();
    found.probes.resize(points.size());
    parallel_for(points.size(), [&](std::size_t i) {
        const Vec2 heading = heading_at(points, i);
        const RoadProbe middle = probe(points[i]);
        RoadProbe nearest = middle;
        for (const double side : {-0.5, 0.5}) {
            const RoadProbe edge = probe(points[i] + left_of(heading) * (side * road.width));
            nearest = edge.gap < nearest.gap && !middle.wet() ? edge : nearest;
        }
        nearest.at = points[i];
        nearest.heading = heading;
        nearest.line_gap = middle.gap;
        found.probes[i] = nearest;
    });
    return found;
}

std::vector<RoadSurvey> OpenWater::survey(std::span<const Road> roads) const {
    const Grid& grid = still_->bed().grid();
    std::vector<RoadSurvey> surveys;
    for (const Road& road : roads) {
        for (const auto& part : parts_within(shifted(road.points, grid.origin() * -1), grid.local_bounds())) {
            surveys.push_back(survey(road, part));
        }
    }
    return surveys;
}

std::vector<std::pair<std::size_t, InChannel>> OpenWater::intersections(const RoadSurvey& road) const {
    std::vector<std::pair<std::size_t, InChannel>> found;
    for (std::size_t river = 0; river < rivers_.size(); ++river) {
        if (!rivers_[river].line().bounds().overlaps(road.line.bounds())) {
            continue;
        }
        for (const auto& [on_road, on_river] : road.line.crossings(rivers_[river].line())) {
            found.emplace_back(on_road.segment + (on_road.t > 0.5 ? 1 : 0),
                               channels_.locate(road.line.point(on_road), river));
        }
    }
    const auto key = [](const auto& one) { return std::pair(one.first, one.second.river); };
    std::ranges::sort(found, {}, key);
    // A crossing at a corner of either line is found from both its sides.
    found.erase(std::ranges::unique(found, {}, key).begin(), found.end());
    return found;
}

} // namespace headwater
