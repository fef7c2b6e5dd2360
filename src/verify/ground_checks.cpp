#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "verify/checks.hpp"
#include "water/flood.hpp"
#include "water/openings.hpp"

// The checks that hold the finished ground against the water.
namespace headwater {
namespace {

/// Water that stands no more than this over a bank does not count as spilling.
constexpr double film = 0.02;
/// Waters that differ by less than this, across a gap in a bank, are one.
constexpr double same_level = 0.25;

/// A gap in a bank is a junction when a lake or another river is right there, at about this level.
bool opens_into_other(const Inspection& inspection, const Centreline& river, Place place, Vec2 gap) {
    const double reach = bank_reach(inspection.grid->cell());
    const auto into_lake = [&](const LakeShape& lake) {
        return std::abs(lake.lake().level - river.station(place).surface) <= same_level && lake.near(gap, reach);
    };
    return std::ranges::any_of(inspection.lakes, into_lake) ||
           std::ranges::any_of(inspection.rivers, [&](const Centreline& other) {
               return &other != &river && opens_into(river, place, other, gap, reach, same_level);
           });
}

/// How far the water stands over the highest ground within a bank's reach, in one direction from the line.
std::optional<Gauging> spill(const Inspection& inspection, const Centreline& river, Place place, Vec2 outward) {
    constexpr int probes = 8;
    const Station station = river.station(place);
    const auto probe = [&](int i) {
        return station.at + outward * (station.width / 2 + bank_reach(inspection.grid->cell()) * i / probes);
    };
    double crest = -std::numeric_limits<double>::infinity();
    for (int i = probes; i >= 0 && crest < station.surface; --i) {
        const double height = inspection.ground->at_local(probe(i));
        if (std::isnan(height)) {
            return std::nullopt;
        }
        crest = std::max(crest, height);
    }
    const double excess = station.surface - crest - film - inspection.slack;
    if (excess > 0 && opens_into_other(inspection, river, place, probe(probes))) {
        return std::nullopt;
    }
    return Gauging{excess, station.surface - crest, probe(probes / 2)};
}

void check_broads(Check& check, const Inspection& inspection) {
    const FloodRules rules{.shallowest = film + inspection.slack,
                           .greatest_step = same_level,
                           .limit = &Station::corridor,
                           .rivers = inspection.rivers};
    for (const Centreline& river : inspection.rivers) {
        // A flood from a station past a part's rim would start at the nearest sample, which may be behind a ridge.
        const auto spreads = [&](std::size_t i) {
            return river.river().stations[i].kind == Kind::broad &&
                   (inspection.scope == nullptr || !std::isnan(inspection.baked->at_local(river.line().points()[i])));
        };
        for (const Run reach : runs_where(river.river().stations.size(), spreads)) {
            ++check.looked_at;
            if (const auto escape = flood_round(river, reach, *inspection.ground, rules).escape) {
                const Vec2 at = inspection.grid->local(escape->column, escape->row) + inspection.grid->origin();
                add_fault(check, inspection,
                          {river.river().name, from_source(river, escape->nearest.place), at, escape->depth, "m",
                           fmt::format("the broad runs out of its corridor, {:.2f} m deep", escape->depth)});
            }
        }
    }
}

} // namespace

Check check_bed(const Inspection& inspection) {
    Check check{"bed", "The bed is not filled: the line lies under half its depth of water, and the middle of a wide "
                       "channel is wet. A deeper bed is a pool."};
    const double cell = inspection.grid->cell();
    const auto read = [&](const Centreline& river, Place place) -> std::optional<Gauging> {
        const Station station = river.station(place);
        const double middle = inspection.ground->at_local(station.at);
        // A part may have only the side of a wide channel.
        const bool is_past_rim = station.kind != Kind::overrun && !inspection.concerns(station.at);
        // Between a tunnel and a void there is still the tunnel's roof.
        const auto ends = std::span(river.river().stations).subspan(place.segment, 2);
        const bool roofed =
            station.kind >= Kind::underground && std::ranges::count(ends, Kind::underground, &Station::kind) > 0;
        if ((std::isnan(middle) && !is_past_rim) || roofed) {
            return std::nullopt;
        }
        const double bed = station.surface - station.depth;
        Gauging worst{is_past_rim ? 0 : middle - bed - station.depth / 2, middle - bed, station.at};
        for (const double across : {-0.25, 0.25}) {
            const Vec2 point = station.at + river.left(place) * (across * station.width);
            const double height = inspection.ground->at_local(point);
            if (station.width >= 4 * cell && height > station.surface && height - station.surface > worst.excess) {
                worst = {height - station.surface, height - bed, point};
            }
        }
        worst.excess -= inspection.slack;
        return worst;
    };
    measure_along(check, inspection, {"the channel is filled to {:.2f} m above its bed", "m", read, cell / 2});
    return check;
}

Check check_banks(const Inspection& inspection) {
    Check check{"banks", "The ground reaches the water's surface within two cells and a metre of each edge, except at "
                         "junctions and falls. A broad stays inside its corridor."};
    const auto holds_water = [&](const Centreline& river, Place place) {
        const Station station = river.station(place);
        const bool at_sea = inspection.sea_level && std::abs(station.surface - *inspection.sea_level) < same_level;
        return station.kind <= Kind::rapids && !at_sea && !near_kind(river, place, Kind::lake, station.width) &&
               !near_kind(river, place, Kind::fall, station.width) &&
               !near_kind(river, place, Kind::broad, station.width);
    };
    for (const double side : {1, -1}) {
        const auto read = [&](const Centreline& river, Place place) {
            return holds_water(river, place) ? spill(inspection, river, place, river.left(place) * side) : std::nullopt;
        };
        const std::string wording =
            fmt::format("the water stands {{:.2f}} m over its {} bank", side > 0 ? "left" : "right");
        measure_along(check, inspection, {wording, "m", read, inspection.grid->cell() / 2});
    }
    const auto read_ends = [&](const Centreline& river, Place place) -> std::optional<Gauging> {
        const bool source = place.segment == 0 && place.t == 0;
        const bool dead_end = place.t == 1 && river.river().mouth.into == Mouth::Into::end;
        if ((!source && !dead_end) || !holds_water(river, place)) {
            return std::nullopt;
        }
        return spill(inspection, river, place, left_of(river.left(place)) * (source ? 1 : -1));
    };
    measure_along(check, inspection, {"the water stands {:.2f} m over the bank at its end", "m", read_ends});
    check_broads(check, inspection);
    return check;
}

Check check_tunnels(const Inspection& inspection) {
    Check check{"tunnels", "Ground covers every underground reach."};
    const double cell = inspection.grid->cell();
    const auto read = [&](const Centreline& river, Place place) -> std::optional<Gauging> {
        const Station station = river.station(place);
        if (station.kind != Kind::underground) {
            return std::nullopt;
        }
        const double exposed = station.surface - inspection.ground->at_local(station.at);
        const auto at_mouth = [&](Kind kind) { return near_kind(river, place, kind, 2 * cell); };
        if (std::isnan(exposed) ||
            std::ranges::any_of(
                std::array{Kind::open, Kind::rapids, Kind::fall, Kind::broad, Kind::lake, Kind::overrun}, at_mouth) ||
            (exposed > 0 && opens_into_other(inspection, river, place, station.at))) {
            return std::nullopt;
        }
        return Gauging{exposed - inspection.slack, exposed, station.at};
    };
    measure_along(check, inspection,
                  {"the tunnel's roof is gone: the ground is {:.2f} m under the water", "m", read, cell / 2});
    return check;
}

} // namespace headwater
