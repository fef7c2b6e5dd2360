#include <algorithm>
#include <cmath>

#include "verify/water/rules.hpp"
#include "water/channels.hpp"

namespace headwater::water_checks {
namespace {

/// Metres that the surface may be off a level.
constexpr double tolerance = 0.1;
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
    [[nodiscard]] bool allow(double height) const { return height >= low - tolerance && height <= high + tolerance; }
};

struct Spot {
    const Centreline* river = nullptr; ///< None on a lake.
    Place place;
    double across = 0; ///< Widths left of the line.
    Vec3 at;
};

class Cover {
  public:
    explicit Cover(const Inspection& inspection)
        : inspection_(&inspection), reach_(bank_reach(inspection.grid->cell())), channels_(inspection.rivers, reach_) {}

    /// `hit` is the surface at the spot. A missing one has the size of the water's depth.
    void judge(const Spot& spot, const std::optional<Hit>& hit, std::vector<Flaw>& missing,
               std::vector<Flaw>& off_level) const {
        const Vec2 point = spot.at.plan();
        if ((hit && std::abs(hit->height - spot.at.z) <= tolerance) || !is_needed(spot)) {
            return;
        }
        if (!hit) {
            missing.push_back({point, std::max(0.0, spot.at.z - inspection_->ground->at_local(point))});
        } else if (!is_allowed(spot, hit->height)) {
            off_level.push_back({point, std::abs(hit->height - spot.at.z)});
        }
    }

  private:
    /// Beside a river's ends, falls and tunnels, and in broads and lakes, ground may stand in the channel.
    [[nodiscard]] bool is_needed(const Spot& spot) const {
        if (by_void(*inspection_, spot.at.plan())) {
            return false;
        }
        if (spot.river == nullptr || shows(*inspection_, spot.at)) {
            return true;
        }
        const Centreline& river = *spot.river;
        const Station station = river.station(spot.place);
        const double along = river.line().along(spot.place);
        return station.kind <= Kind::rapids && std::min(along, river.line().length() - along) > station.width &&
               !near_kind(river, spot.place, Kind::underground, station.width / 2);
    }

    [[nodiscard]] bool is_allowed(const Spot& spot, double height) const {
        Levels levels{spot.at.z, spot.at.z};
        if (spot.river != nullptr) {
            const double width = spot.river->station(spot.place).width;
            const bool by_fall = near_kind(*spot.river, spot.place, Kind::fall, width);
            if (!by_fall && std::abs(height - spot.at.z) > waterfall_height) {
                return false;
            }
            // Away from the line, a ledge's lip is skewed up or down stream.
            const bool stepped = by_fall || near_kind(*spot.river, spot.place, Kind::rapids, width);
            const double widths = spot.across == 0 ? 0.1 : (stepped ? 1 : 0.5);
            levels.include(*spot.river, spot.place, widths * width);
        }
        if (levels.allow(height)) {
            return true;
        }
        for (const InChannel& in : channels_.near(spot.at.plan(), reach_)) {
            const Centreline& other = inspection_->rivers[in.river];
            if (&other != spot.river) {
                levels.include(other, in.place, in.station.width);
            }
        }
        for (const LakeShape& lake : inspection_->lakes) {
            if (spot.river != nullptr && lake.near(spot.at.plan(), reach_)) {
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
    for (const Place place : river.every(inspection.grid->cell())) {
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
    std::vector<Spot> spots = gather<Spot>(inspection.rivers.size(), [&](std::size_t i, std::vector<Spot>& found) {
        add_spots(inspection, inspection.rivers[i], found);
    });
    // Each lake is told apart, since its points have their own spacing.
    std::vector<std::pair<std::size_t, double>> ends_and_spacings{{spots.size(), 0}};
    for (const LakeShape& lake : inspection.lakes) {
        const LakePoints on_lake = points_on(lake.lake(), inspection);
        for (const Vec3 point : on_lake.points) {
            spots.push_back({.at = point});
        }
        ends_and_spacings.emplace_back(spots.size(), on_lake.spacing);
    }
    check.looked_at = spots.size();

    std::vector<Vec3> points(spots.size());
    std::ranges::transform(spots, points.begin(), &Spot::at);
    const auto hits = nearest_hits(surface, points);
    const Cover cover(inspection);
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
