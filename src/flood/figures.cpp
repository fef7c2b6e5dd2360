#include <algorithm>
#include <functional>

#include "carve/sections.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "flood/rising.hpp"
#include "water/channels.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

/// Where the rise has faded to less than this, the land is the coast's and no longer a river's bank.
constexpr double least_bank_share = 0.5;
/// Metres over the water. Lower ground with water behind it is a bar in the river.
constexpr double highest_bar = 0.1;

/// A named place or a protected area.
struct FloodSite {
    std::string name;
    Vec2 at;
    const ProtectedArea* area = nullptr;

    /// Calls `visit(column, row)` for its samples. A point, or a part that holds none, has the nearest.
    void visit_samples(const Grid& grid, const std::function<void(int, int)>& visit) const {
        const auto visit_nearest = [&](Vec2 point) { std::apply(visit, sample_nearest(grid, point)); };
        if (area == nullptr) {
            visit_nearest(at);
            return;
        }
        for (const Polygon& part : area->parts) {
            bool any = false;
            for_each_lake_sample({.outline = part.outline, .islands = part.holes}, grid, [&](int column, int row) {
                any = true;
                visit(column, row);
            });
            if (!any) {
                visit_nearest(part.outline.front());
            }
        }
    }
};

std::vector<FloodSite> flood_sites(const Places& places) {
    std::vector<FloodSite> sites;
    sites.reserve(places.named.size() + places.areas.size());
    for (const NamedPlace& place : places.named) {
        sites.push_back({place.name, place.at});
    }
    for (const ProtectedArea& area : places.areas) {
        Box box;
        for (const Polygon& part : area.parts) {
            std::ranges::for_each(part.outline, [&](Vec2 point) { box.include(point); });
        }
        sites.push_back({area.name, mix(box.low, box.high, 0.5), &area});
    }
    return sites;
}

std::vector<PlaceRise> place_rises(const World& world, const FirstFlood& first) {
    const Grid& grid = world.ground.grid();
    std::vector<PlaceRise> places;
    for (const FloodSite& site : flood_sites(world.solution.places)) {
        PlaceRise& place = places.emplace_back(PlaceRise{site.name, site.area != nullptr, site.at, {}});
        site.visit_samples(grid, [&](int column, int row) {
            const float rise = std::isnan(first.standing.at(column, row)) ? first.rise.at(column, row) : 0;
            if (rise < place.rise.value_or(std::numeric_limits<double>::infinity())) {
                place.rise = rise;
                place.at = place.is_area ? grid.origin() + grid.local(column, row) : site.at;
            }
        });
    }
    return places;
}

/// The highest ground within `metres` of the shore, on a line out from a channel's edge at the water's level.
/// Unset beside NoData, and where another river joins, since there is no bank to top.
std::optional<Vec3> crest_of(const Heightmap& ground, const Channels& channels, Vec3 edge, Vec2 outward,
                             double metres) {
    const double cell = ground.grid().cell();
    const int steps = static_cast<int>(std::ceil(2 * metres / cell));
    Vec3 crest = edge;
    Vec2 point = edge.plan();
    for (int step = 0, last = steps; step <= last; ++step) {
        point = edge.plan() + outward * (metres * step / steps);
        const double height = ground.at_local(point);
        if (std::isnan(height)) {
            return std::nullopt;
        }
        crest = height > crest.z ? lifted(point, height) : crest;
        // In a pool or behind a bar, the shore lies beyond the channel's edge.
        if (height < edge.z && crest.z < edge.z + highest_bar) {
            last = std::min(step + steps, 3 * steps);
        }
    }
    const auto is_junction = [&](Vec2 at) { return channels.near(at, bank_reach(cell)).size() > 1; };
    if (crest.z <= edge.z || !channels.near(point, 0).empty() || is_junction(edge.plan()) ||
        is_junction(crest.plan())) {
        return std::nullopt;
    }
    return crest;
}

/// Which stations have banks that are meant to hold the water: those clear of falls, still water, tunnels and ends.
std::vector<bool> banked_stations(const Centreline& river, double cell) {
    const auto& stations = river.river().stations;
    const auto& along = river.line().along();
    std::vector<bool> banked(stations.size(), true);
    for (std::size_t i = 0; i < stations.size(); ++i) {
        if (stations[i].kind > Kind::rapids || i == 0 || i + 1 == stations.size()) {
            const double clear = stations[i].width + bank_reach(cell);
            std::fill(banked.begin() + (std::ranges::lower_bound(along, along[i] - clear) - along.begin()),
                      banked.begin() + (std::ranges::upper_bound(along, along[i] + clear) - along.begin()), false);
        }
    }
    return banked;
}

std::optional<BankRise> bank_rise(const World& world, const Channels& channels, const RiseShares& shares,
                                  const Centreline& river) {
    const double cell = world.ground.grid().cell();
    const std::vector<bool> banked = banked_stations(river, cell);
    BankRise bank{.river = river.river().name, .lowest = std::numeric_limits<double>::infinity()};
    std::vector<std::pair<double, double>> reaches; // The rise that tops each, and its length.
    double metres = 0;
    for (std::size_t i = 0; i < banked.size(); ++i) {
        const Station& station = river.river().stations[i];
        const Vec2 centre = river.line().points()[i];
        const double share = shares.at(lifted(centre, station.surface));
        if (!banked[i] || share < least_bank_share) {
            continue;
        }
        const double reach = middle_of_berm(station, river.river().carve, cell) + cell;
        double lower = std::numeric_limits<double>::infinity();
        for (const double side : {-1.0, 1.0}) {
            const Vec2 outward = left_of(river.heading(i)) * side;
            const Vec2 edge = centre + outward * (station.width / 2);
            const auto crest = crest_of(world.ground, channels, lifted(edge, station.surface), outward, reach);
            if (!crest) {
                continue;
            }
            const double rise = (crest->z - station.surface) / share;
            lower = std::min(lower, rise);
            if (rise < bank.lowest) {
                bank = {bank.river, rise, crest->plan() + world.solution.origin, river.line().along()[i]};
            }
        }
        if (std::isfinite(lower)) {
            reaches.emplace_back(lower, (river.line().along()[i + 1] - river.line().along()[i - 1]) / 2);
            metres += reaches.back().second;
        }
    }
    std::ranges::sort(reaches);
    for (double left = metres / 2; const auto& [rise, length] : reaches) {
        left -= length;
        if (left <= 0) {
            bank.median = rise;
            return bank;
        }
    }
    return std::nullopt;
}

std::vector<BankRise> bank_rises(const World& world) {
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    const Channels channels(rivers, bank_reach(world.ground.grid().cell()));
    const RiseShares shares(world.solution);
    std::vector<std::optional<BankRise>> found(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) { found[i] = bank_rise(world, channels, shares, rivers[i]); });
    std::vector<BankRise> banks;
    for (const std::optional<BankRise>& bank : found) {
        if (bank) {
            banks.push_back(*bank);
        }
    }
    std::ranges::stable_sort(banks, {}, &BankRise::lowest);
    return banks;
}

} // namespace

FloodRises flood_rises(const World& world, const FirstFlood& first) {
    return {first.greatest, bank_rises(world), place_rises(world, first)};
}

FloodRises flood_rises(const World& world, const Context& context) {
    FloodRises rises{.greatest = usual_greatest_rise, .banks = bank_rises(world)};
    if (world.solution.places.named.empty() && world.solution.places.areas.empty()) {
        return rises;
    }
    constexpr int stages = 10;
    Rising rising(world, rises.greatest, context);
    for (int stage = 1; stage <= stages; ++stage) {
        const double rise = rises.greatest * stage / stages;
        rising.raise_to(rise);
        rises.places = place_rises(world, rising.map());
        if (std::ranges::all_of(rises.places,
                                [&](const PlaceRise& place) { return place.rise && *place.rise <= rise; })) {
            break;
        }
    }
    return rises;
}

FloodFigures measure_flood(const World& world, const FloodDepths& depths) {
    const Grid& grid = world.ground.grid();
    FloodFigures figures;
    for (const Window tile : depths.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            const double depth = depths.at(column, row);
            figures.area += depth > 0 ? 1 : 0;
            figures.volume += depth;
            figures.max_depth = std::max(figures.max_depth, depth);
        });
    }
    figures.area *= grid.cell_x * grid.cell_y;
    figures.volume *= grid.cell_x * grid.cell_y;
    for (const FloodSite& site : flood_sites(world.solution.places)) {
        PlaceDepth& place = figures.places.emplace_back(PlaceDepth{site.name, site.area != nullptr});
        site.visit_samples(
            grid, [&](int column, int row) { place.depth = std::max<double>(place.depth, depths.at(column, row)); });
    }
    return figures;
}

} // namespace headwater
