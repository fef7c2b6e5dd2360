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

/// Still water has no line to measure from, so its distance is taken along the road.
void measure_from_shores(RoadSurvey& road) {
    const auto pass_on = [&](std::size_t from, std::size_t to) {
        const RoadProbe& source = road.probes[from];
        RoadProbe& probe = road.probes[to];
        const double gap = source.gap + std::abs(road.along(to) - road.along(from));
        if (source.water != nullptr && !source.channel && gap < probe.gap) {
            probe = {probe.at, probe.heading, std::min(gap, probe.line_gap), gap, source.level, source.water, {}};
        }
    };
    for (std::size_t i = 1; i < road.probes.size(); ++i) {
        pass_on(i - 1, i);
    }
    for (std::size_t i = road.probes.size() - 1; i > 0; --i) {
        pass_on(i, i - 1);
    }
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
    const Grid& grid = still_->bed().grid();
    const double shore = -1e-3;
    const Vec2 index = grid.index(point);
    const auto broad = broads_.at(static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y)));
    if (const Waters::Id id = still_->at(point); id != Waters::dry) {
        found = {point, {}, shore, shore, still_->body(id).level, &still_->body(id).name, {}};
    } else if (broad >= 0 && !found.wet()) {
        const InChannel in = channels_.locate(point, static_cast<std::size_t>(broad));
        found = {point, {}, shore, shore, in.station.surface, &rivers_[in.river].river().name, {}};
    }
    return found;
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
    measure_from_shores(found);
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
