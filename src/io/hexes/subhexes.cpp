#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/shapes.hpp"
#include "io/hexes/table.hpp"
#include "io/show/frame.hpp"

namespace headwater {
namespace {

/// Until `survey_subhexes` divides them, the means and shares are sums over the samples, and `share` counts those.
void add_sample(SubHex& sub, Vec2 point, double height, Standing still) {
    sub.low = sub.share == 0 ? height : std::min(sub.low, height);
    sub.high = sub.share == 0 ? height : std::max(sub.high, height);
    sub.share += 1;
    sub.middle += point;
    sub.height += height;
    sub.lake += still == Standing::lake ? 1 : 0;
    sub.sea += still == Standing::sea ? 1 : 0;
}

void add_station(SubHex& sub, const River& river, const Station& station) {
    sub.waterfall = sub.waterfall || station.kind == Kind::fall;
    if (sub.river.empty() || station.discharge > sub.station.discharge) {
        sub.river = river.name;
        sub.station = station;
    }
}

} // namespace

SubHexGrid::SubHexGrid(const HexLayout& large, Hex hex, int across)
    : layout_{large.width / across, large.flat_top}, middle_(large.centre(hex)), across_(across) {}

Ring SubHexGrid::outline(Hex sub) const {
    Ring ring;
    ring.reserve(Hex::sides);
    for (const Vec2 corner : layout_.corners(sub)) {
        ring.push_back(middle_ + corner);
    }
    return ring;
}

std::string SubHexGrid::label(Hex sub) const {
    const auto [column, row] = column_and_row(sub, HexOffset::odd, layout_);
    // How many lie between the middle and a side, and a corner.
    const int to_side = (across_ + 1) / 2;
    const int to_corner = (2 * across_ + 1) / 3;
    return fmt::format("{:02}{:02}", column + 1 + (layout_.flat_top ? to_corner : to_side),
                       row + 1 + (layout_.flat_top ? to_side : to_corner));
}

std::vector<Standing> still_water_of(const World& baked, const Solution& water) {
    const Grid& grid = baked.ground.grid();
    const Window whole = grid.whole();
    std::vector still(whole.size(), Standing::none);
    const auto mark = [&](Standing kind) {
        return [&still, whole, kind](int column, int row) { still[whole.slot(column, row)] = kind; };
    };
    if (const std::optional<double> sea_level = water.sea_level) {
        for_each_sample(whole, [&](int column, int row) {
            // A river's bed may be cut below the sea's level.
            const float before = baked.before.at(column, row);
            if (std::fmax(before, baked.ground.at(column, row)) < *sea_level) {
                mark(Standing::sea)(column, row);
            }
        });
    }
    for (const Ring& hollow : water.hollows) {
        for_each_sample_inside(hollow, {}, grid, mark(Standing::none));
    }
    for (const Lake& lake : water.lakes) {
        for_each_sample_inside(lake.outline, lake.islands, grid, mark(Standing::lake));
    }
    return still;
}

std::vector<SubHex> survey_subhexes(const SubHexGrid& grid, const World& baked, const Solution& water) {
    const Grid& samples = baked.ground.grid();
    const Window range = grid.range();
    const std::vector<Standing> still = still_water_of(baked, water);
    std::vector<SubHex> all(range.size());
    for_each_sample(samples.whole(), [&](int column, int row) {
        if (const float height = baked.ground.at(column, row); !std::isnan(height)) {
            const Vec2 point = show::point_of(samples, column, row);
            const Hex sub = grid.at(point);
            add_sample(all.at(range.slot(sub.q, sub.r)), point, height, still[samples.whole().slot(column, row)]);
        }
    });
    for (const River& river : water.rivers) {
        for (const Station& station : river.stations) {
            const Vec2 index = show::index_of(samples, station.at);
            const bool in_hex = !std::isnan(
                baked.ground.at(static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y))));
            if (const Hex sub = grid.at(station.at); in_hex && station.kind != Kind::lake) {
                add_station(all.at(range.slot(sub.q, sub.r)), river, station);
            }
        }
    }
    // One that only touches the rim may hold a few samples.
    constexpr double least_share = 0.03;
    const double whole = grid.width() * grid.width() * std::numbers::sqrt3 / 2 / (samples.cell_x * samples.cell_y);
    std::vector<SubHex> subhexes;
    for_each_sample(range, [&](int q, int r) {
        SubHex& sub = all[range.slot(q, r)];
        if (const double count = sub.share; count >= least_share * whole) {
            sub.place = {q, r};
            sub.middle = sub.middle / count;
            sub.share = std::min(1.0, count / whole);
            sub.height /= count;
            sub.lake /= count;
            sub.sea /= count;
            subhexes.push_back(std::move(sub));
        }
    });
    return subhexes;
}

} // namespace headwater
