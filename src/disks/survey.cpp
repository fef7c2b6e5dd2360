#include "disks/survey.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "core/corridors.hpp"
#include "core/maths.hpp"
#include "core/shapes.hpp"

namespace headwater {
namespace {

/// Metres, so that rounding does not decide about a sample that lies exactly at a limit.
constexpr double hair = 1e-6;
constexpr double boundless = std::numeric_limits<double>::infinity();

/// Each axis takes its steeper side, since a central difference would hide a ridge or a ditch.
double squared_gradient(const Heightmap& ground, int column, int row) {
    const float height = ground.at(column, row);
    const auto steeper = [&](int east, int south) {
        // In this order, `max` passes over NoData.
        return std::max({0.0F, std::abs(ground.at(column + east, row + south) - height),
                         std::abs(ground.at(column - east, row - south) - height)});
    };
    return square(steeper(1, 0) / ground.grid().cell_x) + square(steeper(0, 1) / ground.grid().cell_y);
}

double squared_gradient_of(double degrees) {
    if (degrees >= 90) {
        return boundless;
    }
    return degrees > 0 ? square(sine_of_turns(degrees / 360) / sine_of_turns(degrees / 360 + 0.25)) : 0;
}

double rise_that_wets(const FirstFlood& flood, int column, int row) {
    const float rise = std::isnan(flood.standing.at(column, row)) ? flood.rise.at(column, row) : 0;
    return std::isnan(rise) ? boundless : rise;
}

/// Every sample of the tiles that a sparse grid has.
template <typename Value> SampleSet stored_samples(const SparseGrid<Value>& grid) {
    std::vector<Window> strips;
    for (const Window tile : grid.tiles()) {
        if (!strips.empty() && strips.back().row == tile.row && strips.back().end_column() == tile.column) {
            strips.back().columns += tile.columns;
        } else {
            strips.push_back(tile);
        }
    }
    SampleSet set;
    for (const Window strip : strips) {
        std::ranges::copy(every_sample(strip), std::back_inserter(set));
    }
    std::ranges::stable_sort(set, {}, &SampleRun::row);
    return set;
}

/// Each river from its first to its last station that bears on a local box.
std::vector<River> rivers_near(const World& world, const Box& box) {
    constexpr double station_gap = 10;
    const Box area = box.grown(4 * std::max(station_gap, world.ground.grid().cell()));
    const auto bears = [&](const Station& station) {
        return area.grown(2 * station.corridor).contains(station.at - world.solution.origin);
    };
    std::vector<River> near;
    for (const River& river : world.solution.rivers) {
        const auto first = std::ranges::find_if(river.stations, bears);
        const auto end = std::ranges::find_if(std::views::reverse(river.stations), bears).base();
        if (end - first > 1) {
            River& part = near.emplace_back();
            part.name = river.name;
            part.stations.assign(first, end);
        }
    }
    return near;
}

/// A solution with only the water that a requirement names.
Solution only_water_of(const World& world, const Requirement& wanted, const Box& box) {
    using Of = Requirement::Of;
    const Solution& all = world.solution;
    const auto names = [&](Of of, const std::string& name) {
        return wanted.of == Of::water || (wanted.of == of && wanted.name == name);
    };
    Solution part{.origin = all.origin,
                  .sea_level = names(Of::sea, "") ? all.sea_level : std::nullopt,
                  .rivers = rivers_near(world, box),
                  .lakes = all.lakes,
                  .hollows = all.hollows};
    std::erase_if(part.rivers, [&](const River& river) { return !names(Of::river, river.name); });
    std::erase_if(part.lakes, [&](const Lake& lake) { return !names(Of::lake, lake.name); });
    return part;
}

/// As wide as `corridors.geojson` may draw them.
SparseGrid<std::uint8_t> drawn_corridors(const World& world, const Box& box) {
    Solution widened{.origin = world.solution.origin, .rivers = rivers_near(world, box)};
    for (River& river : widened.rivers) {
        for (Station& station : river.stations) {
            station.corridor += corridor_slack(station.corridor);
        }
    }
    return corridor_mask(centrelines_of(widened), world.ground.grid());
}

void mark_works(const Solution& solution, const Grid& grid, SparseGrid<std::uint8_t>& marks) {
    const auto mark_round = [&](Vec2 point, double radius) {
        // However thin, it marks its nearest sample.
        const double least = length(Vec2{grid.cell_x, grid.cell_y}) / 2 + hair;
        for (const SampleRun run : samples_in_circle(grid, grid.whole(), point, std::max(radius, least))) {
            for_each_sample({run.first, run.row, run.end - run.first, 1}, [&](int c, int r) { marks(c, r) = 1; });
        }
    };
    for (const Road& road : solution.places.roads) {
        const double spacing = std::max(grid.cell(), road.width / 4);
        for (const auto& part :
             parts_within(shifted(road.points, solution.origin * -1), grid.local_bounds().grown(road.width))) {
            for (const Vec2 point : subdivided(part, spacing)) {
                mark_round(point, length(Vec2{road.width, spacing}) / 2);
            }
        }
    }
    for (const Grading& grading : solution.gradings) {
        for_each_sample_inside(grading.footprint, {}, grid, [&](int column, int row) { marks(column, row) = 1; });
    }
    for (const NamedPlace& place : solution.places.named) {
        mark_round(place.at - solution.origin, 0);
    }
}

} // namespace

SiteCondition SiteSurvey::clear_condition() const {
    // An edge may run anywhere between two samples.
    const Grid& grid = world_->ground.grid();
    return {.role = SiteCondition::Role::clear,
            .wanted = {.of = Requirement::Of::water, .allowed = {.low = length(Vec2{grid.cell_x, grid.cell_y})}}};
}

void SiteSurvey::focus_on(const Box& area) {
    focus_ = area;
    waters_.clear();
    taken_.reset();
}

void SiteSurvey::cover(const Box& box) {
    const Box map = world_->ground.grid().local_bounds();
    if (!focus_.contains(map.clamp(box.low)) || !focus_.contains(map.clamp(box.high))) {
        focus_on(map);
    }
}

bool SiteSurvey::has_water(const Requirement& wanted) {
    if (water(wanted).empty()) {
        cover(world_->ground.grid().local_bounds());
    }
    return !water(wanted).empty();
}

const SampleSet& SiteSurvey::measured_from(const SiteCondition& condition) {
    return condition.role == SiteCondition::Role::clear ? taken() : water(condition.wanted);
}

const SampleSet& SiteSurvey::water(const Requirement& wanted) {
    const std::pair key(wanted.of, wanted.name);
    if (!waters_.contains(key)) {
        const Heightmap& ground = world_->ground;
        const SparseHeights levels = water_levels(ground, only_water_of(*world_, wanted, focus_));
        waters_[key] = samples_where(stored_samples(levels), [&](int column, int row) {
            return ground.at(column, row) < levels.at(column, row);
        });
    }
    return waters_.at(key);
}

const SampleSet& SiteSurvey::taken() {
    if (!taken_) {
        const Heightmap& ground = world_->ground;
        SparseGrid<std::uint8_t> marks = drawn_corridors(*world_, focus_);
        mark_works(world_->solution, ground.grid(), marks);
        const SampleSet all = every_sample(ground.grid().samples_in(focus_.grown(hair)));
        const SampleSet marked =
            samples_where(stored_samples(marks), [&](int c, int r) { return marks.at(c, r) != 0; });
        const SampleSet unmarked = without(without(all, marked), water({.of = Requirement::Of::water}));
        taken_ = without(all, samples_where(unmarked, [&](int c, int r) { return !std::isnan(ground.at(c, r)); }));
    }
    return *taken_;
}

const FirstFlood& SiteSurvey::flood() {
    if (!flood_) {
        flood_ = first_flood(*world_, greatest_rise_, *context_);
    }
    return *flood_;
}

SampleSet SiteSurvey::breaches(const SampleSet& area, const Requirement& wanted) {
    const Heightmap& ground = world_->ground;
    const Interval allowed = wanted.allowed;
    if (wanted.of == Requirement::Of::height) {
        return samples_where(area, [&, low = static_cast<float>(allowed.low),
                                    high = static_cast<float>(allowed.high)](int column, int row) {
            return ground.at(column, row) < low || ground.at(column, row) > high;
        });
    }
    if (wanted.of == Requirement::Of::slope) {
        return samples_where(area, [&, low = squared_gradient_of(allowed.low),
                                    high = squared_gradient_of(allowed.high)](int column, int row) {
            const double gradient = squared_gradient(ground, column, row);
            return gradient < low || gradient > high;
        });
    }
    return samples_where(area, [&first = flood(), rise = static_cast<float>(allowed.low)](int column, int row) {
        return rise_that_wets(first, column, row) <= rise;
    });
}

SampleSet SiteSurvey::keep(const SampleSet& middles, double radius, const SiteCondition& condition) {
    using Of = Requirement::Of;
    context_->check_cancel();
    if (middles.empty()) {
        return {};
    }
    const Grid& grid = world_->ground.grid();
    const Requirement& wanted = condition.wanted;
    const Window window = window_of(middles);
    if (wanted.of == Of::height || wanted.of == Of::slope || wanted.of == Of::flood) {
        const int margin = static_cast<int>(radius / std::min(grid.cell_x, grid.cell_y)) + 1;
        const SampleSet area = every_sample(window.grown(margin).clipped(grid.whole()));
        return samples_beyond(middles, breaches(area, wanted), grid, radius + hair);
    }
    const auto beyond = [&](const SampleSet& set, double metres) {
        if (wanted.of == Of::place) {
            return without(set, samples_in_circle(grid, window, condition.other, metres));
        }
        cover(
            Box{grid.local(window.column, window.end_row() - 1), grid.local(window.end_column() - 1, window.row)}.grown(
                std::max(0.0, metres)));
        return samples_beyond(set, measured_from(condition), grid, metres);
    };
    const SampleSet kept =
        std::isfinite(wanted.allowed.low) ? beyond(middles, wanted.allowed.low + radius - hair) : middles;
    return std::isfinite(wanted.allowed.high) ? without(kept, beyond(kept, wanted.allowed.high - radius + hair)) : kept;
}

Interval SiteSurvey::measure(Vec2 middle, double radius, const SiteCondition& condition) {
    const Heightmap& ground = world_->ground;
    const Grid& grid = ground.grid();
    const auto over_footprint = [&](const auto& value) {
        Interval span{boundless, -boundless};
        for (const SampleRun run : samples_in_circle(grid, grid.whole(), middle, radius + hair)) {
            for (int column = run.first; column < run.end; ++column) {
                const double here = value(column, run.row);
                span = {std::min(span.low, here), std::max(span.high, here)};
            }
        }
        return span;
    };
    const auto edges_at = [&](double metres) { return Interval{metres - radius, metres + radius}; };
    switch (condition.wanted.of) {
    case Requirement::Of::height:
        return over_footprint([&](int column, int row) { return ground.at(column, row); });
    case Requirement::Of::slope: {
        const auto degrees = [](double squared) { return std::atan(std::sqrt(squared)) * 180 / std::numbers::pi; };
        const Interval span =
            over_footprint([&](int column, int row) { return squared_gradient(ground, column, row); });
        return {degrees(span.low), degrees(span.high)};
    }
    case Requirement::Of::flood:
        return over_footprint([&first = flood()](int column, int row) { return rise_that_wets(first, column, row); });
    case Requirement::Of::place:
        return edges_at(distance(middle, condition.other));
    default:
        cover(Box::around(middle, distance_to(measured_from(condition), grid, middle)));
        return edges_at(distance_to(measured_from(condition), grid, middle));
    }
}

} // namespace headwater
