#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "verify/water/rules.hpp"
#include "water/channels.hpp"
#include "water/sea.hpp"
#include "water/still_water.hpp"

namespace headwater::water_checks {
namespace {

/// The share of the width, to each side of the line, that must be covered.
constexpr double middle_half = 0.25;

/// The heights that the surface may have at a point.
struct Levels {
    double low = 0;
    double high = 0;

    void include(double level) {
        low = std::min(low, level);
        high = std::max(high, level);
    }
    /// Those of a river, up and down stream from a place.
    void include(const Centreline& river, Place place, double metres) {
        for (const double way : {-metres, metres}) {
            include(river.station(river.line().place_at(river.line().along(place) + way)).surface);
        }
    }
    [[nodiscard]] bool allow(double height) const { return height >= low - same_level && height <= high + same_level; }
};

struct Spot {
    const Centreline* river = nullptr; ///< None on a lake or the sea.
    Place place;
    double across = 0; ///< Widths left of the line.
    Vec3 at;
};

class Cover {
  public:
    explicit Cover(const Inspection& inspection)
        : inspection_(&inspection), reach_(bank_reach(inspection.grid->cell())),
          channels_(inspection.rivers, 2 * reach_) {}

    /// `hit` is the surface at the spot. A missing one has the size of the water's depth.
    void judge(const Spot& spot, const std::optional<Hit>& hit, std::vector<Flaw>& missing,
               std::vector<Flaw>& off_level) const {
        const Vec2 point = spot.at.plan();
        if ((hit && std::abs(hit->height - spot.at.z) <= same_level) || !inspection_->concerns(point) ||
            !is_needed(spot)) {
            return;
        }
        if (!hit) {
            missing.push_back({point, std::max(0.0, spot.at.z - inspection_->ground->at_local(point))});
        } else if (!is_allowed(spot, hit->height)) {
            off_level.push_back({point, std::abs(hit->height - spot.at.z)});
        }
    }

    /// Points on a lattice over the sea, clear of all that a river's own surface may cover.
    [[nodiscard]] StillPoints on_sea(double level) const {
        constexpr double most_points = 100'000;
        const Grid& grid = *inspection_->grid;
        const int stride = 1 + static_cast<int>(std::sqrt(static_cast<double>(grid.whole().size()) / most_points));
        StillPoints found{.spacing = stride * grid.cell()};
        // A river's bed may join the sea to the floor of a lake or a broad.
        const StillWater inland(*inspection_->baked, *inspection_->solution, inspection_->rivers, false);
        // From a part's sides, the flood below gets into the hollows too.
        std::optional<StillWater> all;
        if (inspection_->scope != nullptr) {
            all.emplace(*inspection_->baked, *inspection_->solution, inspection_->rivers, true);
        }
        const auto add = [&](int column, int row) {
            if (column % stride == 0 && inland.at(column, row) == StillWater::dry &&
                (!all || all->at(column, row) != StillWater::dry)) {
                const Vec3 point = lifted(grid.local(column, row), level);
                if (shows(*inspection_, point) && !by_void(*inspection_, point.plan()) &&
                    channels_.near(point.plan(), 2 * reach_).empty()) {
                    found.points.push_back(point);
                }
            }
        };
        for_each_sea_run(*inspection_->baked, level,
                         [&](Window run) { for_each_sample(run.row % stride == 0 ? run : Window{}, add); });
        return found;
    }

  private:
    /// Beside a river's ends, falls and tunnels, and in broads and lakes, ground may stand in the channel.
    static bool is_plain(const Spot& spot) {
        const Centreline& river = *spot.river;
        const Station station = river.station(spot.place);
        const double along = river.line().along(spot.place);
        return station.kind <= Kind::rapids && std::min(along, river.line().length() - along) > station.width &&
               !near_kind(river, spot.place, Kind::underground, station.width / 2) &&
               !near_kind(river, spot.place, Kind::fall, station.width / 2);
    }

    [[nodiscard]] bool is_needed(const Spot& spot) const {
        // In shallows, a surface that is as low as it may be would be hidden anyway.
        const bool deep = shows(*inspection_, spot.at - Vec3{0, 0, same_level});
        return !by_void(*inspection_, spot.at.plan()) && (deep || (spot.river != nullptr && is_plain(spot)));
    }

    /// The levels that the spot's own water may have there.
    [[nodiscard]] Levels own_levels(const Spot& spot) const {
        Levels levels{spot.at.z, spot.at.z};
        if (spot.river == nullptr) {
            return levels;
        }
        const double width = spot.river->station(spot.place).width;
        if (near_kind(*spot.river, spot.place, Kind::fall, width) ||
            near_kind(*spot.river, spot.place, Kind::rapids, width)) {
            // Away from the line, a ledge's lip is skewed up or down stream.
            levels.include(*spot.river, spot.place, spot.across == 0 ? width / 3 : width);
            // The pour bulges out from a ledge's face.
            levels.include(spot.river->river().stations[spot.place.segment].surface);
            return levels;
        }
        // Flat triangles cut across a bend, which moves a level by part of a width.
        const double step = inspection_->grid->cell() / 2;
        levels.include(*spot.river, spot.place, step);
        const double slope = (levels.high - levels.low) / (2 * step);
        return {spot.at.z - slope * width / 2, spot.at.z + slope * width / 2};
    }

    [[nodiscard]] bool is_allowed(const Spot& spot, double height) const {
        const Vec2 point = spot.at.plan();
        Levels levels = own_levels(spot);
        const bool plain = spot.river != nullptr && is_plain(spot);
        // A crooked lip may put a whole ledge between the line and the spot, and a steep junction more.
        constexpr double highest_step = 1.1 * waterfall_height;
        if (plain && std::abs(height - spot.at.z) > highest_step && channels_.near(point, reach_).size() == 1) {
            return false;
        }
        if (levels.allow(height)) {
            return true;
        }
        // Where waters meet, one surface serves them all. Along a plain reach, it follows the one that holds it best.
        const auto hold = [&](double width, double offset) { return square(width / 2 + reach_) - square(offset); };
        const double width = plain ? spot.river->station(spot.place).width : 0;
        for (const InChannel& in : channels_.near(point, reach_)) {
            const Centreline& other = inspection_->rivers[in.river];
            if (&other != spot.river &&
                (!plain || hold(in.station.width, in.offset) > hold(width, spot.across * width))) {
                levels.include(other, in.place, in.station.width);
            }
        }
        for (const LakeShape& lake : inspection_->lakes) {
            if (spot.river != nullptr && !plain && lake.near(point, reach_)) {
                levels.include(lake.lake().level);
            }
        }
        return levels.allow(height);
    }

    const Inspection* inspection_;
    double reach_;
    Channels channels_;
};

void add_spots(const Inspection& inspection, const Centreline& river, std::vector<Spot>& spots) {
    for (const Place place : river.every(inspection.grid->cell() / 2)) {
        const Station station = river.station(place);
        if (station.kind < Kind::underground && !at_sea(inspection, station.surface)) {
            const Vec2 left = river.left(place) * station.width;
            for (const double across : {-middle_half, 0.0, middle_half}) {
                spots.push_back({&river, place, across, lifted(station.at + left * across, station.surface)});
            }
        }
    }
}

} // namespace

Check check_cover(const Inspection& inspection, const Welded& surface) {
    Check check{"cover",
                "The surface covers each lake and the middle half of each open channel, at the water's level."};
    const Cover cover(inspection);
    std::vector<Spot> spots = gather<Spot>(inspection.rivers.size(), [&](std::size_t i, std::vector<Spot>& found) {
        add_spots(inspection, inspection.rivers[i], found);
    });
    // Each still water is told apart, since its points have their own spacing.
    std::vector<std::pair<std::size_t, double>> ends_and_spacings{{spots.size(), 0}};
    const auto add = [&](const StillPoints& still) {
        for (const Vec3 point : still.points) {
            spots.push_back({.at = point});
        }
        ends_and_spacings.emplace_back(spots.size(), still.spacing);
    };
    for (const LakeShape& lake : inspection.lakes) {
        add(points_on(lake.lake(), inspection));
    }
    if (inspection.sea_level) {
        // The sea may be left to an engine's own ocean, but not in part.
        const StillPoints sea = cover.on_sea(*inspection.sea_level);
        const auto covered = std::ranges::count_if(nearest_hits(surface, sea.points),
                                                   [](const std::optional<Hit>& hit) { return hit.has_value(); });
        if (inspection.scope != nullptr ? inspection.scope->sea : 4 * covered > std::ssize(sea.points)) {
            add(sea);
        }
    }
    check.looked_at = spots.size();

    std::vector<Vec3> points(spots.size());
    std::ranges::transform(spots, points.begin(), &Spot::at);
    const auto hits = nearest_hits(surface, points);
    std::size_t i = 0;
    for (const auto& [end, spacing] : ends_and_spacings) {
        std::vector<Flaw> missing;
        std::vector<Flaw> off_level;
        for (; i < end; ++i) {
            cover.judge(spots[i], hits[i], missing, off_level);
        }
        tell(check, inspection, missing, {.wording = "water {:.2f} m deep has no surface", .spacing = spacing});
        tell(check, inspection, off_level,
             {.wording = "the surface is {:.2f} m off the water's level", .spacing = spacing});
    }
    return check;
}

} // namespace headwater::water_checks
