#include "water/still_water.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "core/bilinear.hpp"
#include "core/extent.hpp"
#include "core/parallel.hpp"
#include "core/shapes.hpp"
#include "core/tiles.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

/// Samples of one row that belong to a body, where they lie under its level and no earlier one has them.
struct Claim {
    Window run;
    std::size_t body = 0;
    double level = 0;
};

std::vector<Claim> claims_of_broads(const Heightmap& ground, std::span<const Centreline> rivers, std::size_t river,
                                    std::size_t body) {
    const FloodRules rules{.shallowest = 0.01,
                           .greatest_step = std::numeric_limits<double>::infinity(),
                           .limit = &Station::corridor,
                           .rivers = rivers};
    std::vector<Claim> claims;
    for (const Run reach : reaches_of(rivers[river].river(), Kind::broad)) {
        for (const FloodedSample& wet : flood_round(rivers[river], reach, ground, rules).samples) {
            claims.push_back({{wet.column, wet.row, 1, 1}, body, rivers[river].station(wet.nearest.place).surface});
        }
    }
    return claims;
}

/// All of a window but the hollows that are cut off from the sea.
std::vector<Claim> claims_of_sea(const Heightmap& ground, const Solution& solution, std::size_t body, double level) {
    const Window window = ground.window();
    std::vector<Window> cut_off;
    for (const Ring& hollow : solution.hollows) {
        std::ranges::copy(runs_inside(hollow, {}, ground.grid(), window), std::back_inserter(cut_off));
    }
    std::ranges::sort(cut_off, {}, [](Window run) { return std::pair(run.row, run.column); });
    std::vector<Claim> claims;
    auto gap = cut_off.begin();
    for (int row = window.row; row < window.end_row(); ++row) {
        int column = window.column;
        for (; gap != cut_off.end() && gap->row == row; ++gap) {
            claims.push_back({{column, row, gap->column - column, 1}, body, level});
            column = std::max(column, gap->end_column());
        }
        claims.push_back({{column, row, window.end_column() - column, 1}, body, level});
    }
    return claims;
}

void grant(const Claim& claim, const Heightmap& ground, SparseGrid<StillWater::Body>& bodies) {
    const auto rounded = static_cast<float>(claim.level);
    // The least float that is not under the level.
    const float top = rounded < claim.level ? std::nextafter(rounded, std::numeric_limits<float>::max()) : rounded;
    const auto body = static_cast<StillWater::Body>(claim.body);
    for_each_tile_part(claim.run.clipped(ground.window()), bodies.extent(), [&](Window part) {
        const std::span heights = row_of(ground, part, part.row);
        if (std::ranges::count_if(heights, [top](float height) { return height < top; }) > 0) {
            const std::span owners = row_in(bodies, part, part.row);
            for (std::size_t i = 0; i < heights.size(); ++i) {
                const StillWater::Body offered = heights[i] < top ? body : StillWater::dry;
                owners[i] = owners[i] == StillWater::dry ? offered : owners[i];
            }
        }
    });
}

} // namespace

StillWater::StillWater(const Heightmap& ground, const Solution& solution, std::span<const Centreline> rivers,
                       bool with_sea)
    : ground_(&ground), rivers_(rivers), bodies_(tiled_extent(ground), dry) {
    std::ranges::transform(solution.lakes, std::back_inserter(levels_), &Lake::level);
    levels_.push_back(solution.sea_level.value_or(0));
    const std::size_t lakes = solution.lakes.size();
    std::vector<std::vector<Claim>> by_body(lakes + rivers.size());
    parallel_for(by_body.size(), [&](std::size_t i) {
        if (i >= lakes) {
            by_body[i] = claims_of_broads(ground, rivers, i - lakes, i + 2);
            return;
        }
        const Lake& lake = solution.lakes[i];
        for (const Window run : runs_inside(lake.outline, lake.islands, ground.grid(), ground.window())) {
            by_body[i].push_back({run, i + 1, lake.level});
        }
    });
    if (solution.sea_level && with_sea) {
        by_body.push_back(claims_of_sea(ground, solution, levels_.size(), levels_.back()));
    }
    const Window extent = bodies_.extent();
    std::vector<std::vector<const Claim*>> by_band(static_cast<std::size_t>(extent.rows / tile_side + 1));
    for (const std::vector<Claim>& claims : by_body) {
        for (const Claim& claim : claims) {
            if (claim.run.row >= extent.row && claim.run.row < extent.end_row()) {
                by_band[static_cast<std::size_t>((claim.run.row - extent.row) / tile_side)].push_back(&claim);
            }
        }
    }
    parallel_for(by_band.size(), [&](std::size_t i) {
        std::ranges::for_each(by_band[i], [&](const Claim* claim) { grant(*claim, ground, bodies_); });
    });
    any_ = !bodies_.tiles().empty();
}

bool StillWater::may_be_near(Vec2 point, double metres) const {
    return any_ && bodies_.touches(ground_->grid().samples_in(Box::around(point, metres + ground_->grid().cell())));
}

StillWater::Body StillWater::beside(Vec2 point) const {
    if (!any_) {
        return dry;
    }
    Body body = dry;
    double nearest = -1;
    for (const auto [column, row, weight] : samples_round(ground_->grid().index(point))) {
        if (at(column, row) != dry && weight > nearest) {
            body = at(column, row);
            nearest = weight;
        }
    }
    return body;
}

StillWater::Body StillWater::over(Vec2 point) const {
    const Body body = beside(point);
    return body == dry || ground_->at_local(point) >= level(body, point) ? dry : body;
}

double StillWater::level(Body body, Vec2 point) const {
    if (const auto river = river_of(body)) {
        return rivers_[*river].station(rivers_[*river].line().nearest(point).place).surface;
    }
    return levels_[body - 1];
}

std::optional<std::size_t> StillWater::river_of(Body body) const {
    return body > levels_.size() ? std::optional(body - levels_.size() - 1) : std::nullopt;
}

} // namespace headwater
