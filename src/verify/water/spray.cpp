#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "verify/water/rules.hpp"
#include "water/channels.hpp"

namespace headwater::water_checks {
namespace {

/// Metres that a footprint may pass the water's edge.
constexpr double grace = 0.02;
/// How far outside a channel distances are measured.
constexpr double reach = 10;
constexpr int points_round = 16;

/// Whether a disc is so far inside one open channel that its points need no test.
bool is_well_inside(const Centreline& river, const InChannel& in, double radius) {
    // On the inside of a bend, a point's place on the line moves faster than the point.
    const std::size_t last = river.line().place_at(in.along + 2 * radius).segment + 1;
    for (std::size_t i = river.line().place_at(in.along - 2 * radius).segment; i <= last; ++i) {
        const Station& station = river.river().stations[i];
        if (station.kind == Kind::underground || std::abs(in.offset) + radius > station.width / 2 + grace) {
            return false;
        }
    }
    return true;
}

/// Metres along a river to the nearest station that is not underground, up to `reach`.
double to_daylight(const Centreline& river, const InChannel& in) {
    double least = reach;
    const std::size_t last = river.line().place_at(in.along + reach).segment + 1;
    for (std::size_t i = river.line().place_at(in.along - reach).segment; i <= last; ++i) {
        if (river.river().stations[i].kind != Kind::underground) {
            least = std::min(least, std::abs(river.line().along()[i] - in.along));
        }
    }
    return least;
}

/// Metres from a point to the edge of the nearest open channel, up to `reach`; 0 in a channel or a lake.
double dryness(const Inspection& inspection, const Channels& channels, Vec2 point) {
    double least = reach;
    for (const InChannel& in : channels.near(point, reach)) {
        const bool covered = in.station.kind == Kind::underground;
        least =
            std::min(least, covered ? std::max(in.beyond, to_daylight(inspection.rivers[in.river], in)) : in.beyond);
    }
    const auto holds = [&](const LakeShape& lake) { return lake.near(point, grace); };
    return least <= grace || std::ranges::any_of(inspection.lakes, holds) ? 0 : least;
}

} // namespace

Check check_spray(const Inspection& inspection, std::span<const Patch> patches) {
    Check check{"spray", "Each patch of spray lies, with its whole footprint, in an open channel or a lake.",
                patches.size()};
    const Channels channels(inspection.rivers, reach);
    const auto centre_of = [&](const Patch& patch) { return patch.at.plan() - inspection.grid->origin(); };
    const auto is_sound = [&](const Patch& patch) {
        return patch.radius > 0 && is_sane(lifted(centre_of(patch), patch.radius)) && std::isfinite(patch.at.z);
    };
    std::vector<Flaw> broken;
    for (const Patch& patch : patches) {
        if (!is_sound(patch)) {
            broken.push_back({is_sane(lifted(centre_of(patch), 0)) ? centre_of(patch) : Vec2{}, 1});
        }
    }
    tell(check, inspection, broken,
         {.wording = "the place or the radius is missing in {:.0f} of the patches", .unit = "patches", .summed = true});

    std::vector<Vec2> footprint{{0, 0}};
    for (int i = 0; i < points_round; ++i) {
        const double turns = static_cast<double>(i) / points_round;
        footprint.push_back({sine_of_turns(turns + 0.25), sine_of_turns(turns)});
    }
    const auto dry = gather<Flaw>(patches.size(), [&](std::size_t i, std::vector<Flaw>& found) {
        const Patch& patch = patches[i];
        const auto holds = [&](const InChannel& in) {
            return is_well_inside(inspection.rivers[in.river], in, patch.radius);
        };
        if (!is_sound(patch) || std::ranges::any_of(channels.near(centre_of(patch), 0), holds)) {
            return;
        }
        double worst = 0;
        for (const Vec2 way : footprint) {
            worst = std::max(worst, dryness(inspection, channels, centre_of(patch) + way * patch.radius));
        }
        if (worst > 0) {
            found.push_back({centre_of(patch), worst});
        }
    });
    tell(check, inspection, dry, {.wording = "spray reaches at least {:.2f} m out of the open water"});
    return check;
}

} // namespace headwater::water_checks
