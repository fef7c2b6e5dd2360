#include "carve/zones.hpp"

#include <cmath>
#include <utility>

#include "carve/draft.hpp"
#include "core/parallel.hpp"
#include "water/flood.hpp"
#include "water/surface/plots.hpp"

namespace headwater {
namespace {

// In cells.
/// How far from the water one of its triangles may get, through a gap in the rim.
constexpr double overhang = plot_side / 2.0;
/// A vertex reads its neighbours, and no triangle of theirs may have another peg in its circle.
constexpr double rings_of_triangles = 2.5 * plot_side;
/// Metres from its face that a culvert is built, and that it reads the ground, beside a few cells.
constexpr double culvert_size = 10;
constexpr double culvert_survey = 25;

/// The part of a box that lies in another, or the nearest part of that one's side.
Box moved_into(const Box& box, const Box& other) { return {other.clamp(box.low), other.clamp(box.high)}; }

bool has_kind(const River& river, const Segment& segment, Kind kind) {
    return river.stations[segment.number].kind == kind || river.stations[segment.number + 1].kind == kind;
}

class Zoner {
  public:
    Zoner(const Solution& solution, const Grid& grid)
        : solution_(&solution), grid_(&grid), cell_(grid.cell()), bank_(bank_reach(cell_)),
          bounds_(solution.rivers.size()), zones_{.needs = std::vector<std::vector<Need>>(bounds_.size())} {
        parallel_for(bounds_.size(), [&](std::size_t i) {
            double widest = 0;
            for (const Station& station : solution.rivers[i].stations) {
                bounds_[i].include(station.at - solution.origin);
                widest = std::max({widest, station.corridor, station.width});
            }
            bounds_[i] =
                moved_into(bounds_[i], grid.local_bounds()).grown(widest + culvert_size + 2 * overhang * cell_);
        });
    }

    /// The whole plots whose pegs decide the triangles that touch a box. It is empty if there is no water.
    [[nodiscard]] Box pegged_for(const Box& box) {
        Box wet = solution_->sea_level ? box : Box{};
        for (const Lake& lake : solution_->lakes) {
            if (const Box shore = box_of(lake.outline, solution_->origin);
                shore.grown(overhang * cell_).overlaps(box)) {
                include(wet, moved_into(shore, box));
            }
        }
        for_each_segment_near(box, [&](std::size_t river, const Segment& segment) {
            const double spread = has_kind(solution_->rivers[river], segment, Kind::broad) ? segment.corridor : 0;
            const Box water = segment.box.grown(std::max(spread, 0.6 * segment.width) + bank_);
            if (water.grown(culvert_size + overhang * cell_).overlaps(box)) {
                // A crooked ledge may part two rows by a width.
                include(wet, moved_into(water, box).grown(1.5 * segment.width));
                note(river, segment, Need::shows);
            }
        });
        if (!wet.overlaps(box)) {
            return {};
        }
        wet = wet.grown(rings_of_triangles * cell_);
        const auto [west, north] = plot_of(grid_->index({wet.low.x, wet.high.y}));
        const auto [east, south] = plot_of(grid_->index({wet.high.x, wet.low.y}));
        return {grid_->local(west * plot_side, (south + 1) * plot_side),
                grid_->local((east + 1) * plot_side, north * plot_side)};
    }

    /// The carved ground that the pegs and the culverts in a box are made from.
    [[nodiscard]] Box carved_for(const Box& pegged) {
        Box carved = pegged.grown(2 * bank_ + cell_);
        for_each_segment_near(pegged, [&](std::size_t river, const Segment& segment) {
            if (segment.box.overlaps(pegged)) {
                const bool tunnel = has_kind(solution_->rivers[river], segment, Kind::underground);
                const double reach = segment.width / 2 + 2 * bank_ + (tunnel ? culvert_survey : 0);
                include(carved, moved_into(segment.box, pegged).grown(reach));
            }
        });
        return carved;
    }

    /// A broad's water may come round from any part of its reach.
    [[nodiscard]] Box with_broads(const Box& box) const {
        Box all = box;
        for (std::size_t i = 0; i < bounds_.size(); ++i) {
            const River& river = solution_->rivers[i];
            for (const Run reach : bounds_[i].overlaps(box) ? reaches_of(river, Kind::broad) : std::vector<Run>()) {
                Box spread;
                bool touches = false;
                for (std::size_t k = std::max<std::size_t>(reach.first, 1) - 1;
                     k <= std::min(reach.last, river.stations.size() - 2); ++k) {
                    const Segment segment = segment_of(river, k, *grid_);
                    const Box flooded = segment.box.grown(segment.corridor + bank_);
                    include(spread, flooded);
                    touches = touches || flooded.overlaps(box);
                }
                include(all, touches ? spread : box);
            }
        }
        return all;
    }

    /// The shaped ground that the repairs in a box read.
    [[nodiscard]] Box shaped_for(const Box& carved) {
        Box shaped = carved;
        for_each_segment_near(carved, [&](std::size_t /*river*/, const Segment& segment) {
            if (const Box corridor = corridor_of(segment); corridor.overlaps(carved)) {
                include(shaped, moved_into(corridor, carved).grown(mending_reach(cell_)));
            }
        });
        return shaped;
    }

    /// Notes the stations that shape the ground in a box, and the ground that their sections read.
    [[nodiscard]] Zones finish(const Box& shaped) {
        zones_.ground = zones_.shaped = shaped;
        zones_.places = graded_for(shaped);
        for_each_segment_near(zones_.places, [&](std::size_t river, const Segment& segment) {
            if (corridor_of(segment).overlaps(zones_.places)) {
                note(river, segment, Need::shapes);
            }
        });
        std::vector<Box> averaged(bounds_.size());
        for_each_segment_near(shaped, [&](std::size_t river, const Segment& segment) {
            if (const Box corridor = corridor_of(segment); corridor.overlaps(shaped)) {
                const double step = std::max({10.0, 2 * cell_, segment.length});
                include(averaged[river],
                        moved_into(corridor, shaped).grown(shaping_reach(segment.corridor, step, cell_)));
            }
        });
        for (std::size_t river = 0; river < averaged.size(); ++river) {
            if (averaged[river].overlaps(shaped)) {
                add_sections(river, averaged[river]);
            }
        }
        include(zones_.places, zones_.ground);
        return std::move(zones_);
    }

  private:
    /// It may visit others too, but misses none whose corridor, water or culvert comes near the box.
    template <typename Visit> void for_each_segment_near(const Box& box, const Visit& visit) const {
        for (std::size_t i = 0; i < bounds_.size(); ++i) {
            const River& river = solution_->rivers[i];
            for (std::size_t k = bounds_[i].overlaps(box) ? 1 : river.stations.size(); k < river.stations.size(); ++k) {
                visit(i, segment_of(river, k - 1, *grid_));
            }
        }
    }

    [[nodiscard]] Box corridor_of(const Segment& segment) const {
        return segment.box.grown(std::max(segment.corridor, 0.6 * segment.width) + cell_);
    }

    void note(std::size_t river, const Segment& segment, Need need) {
        std::vector<Need>& needs = zones_.needs[river];
        needs.resize(solution_->rivers[river].stations.size() - 1);
        needs[segment.number] = std::max(needs[segment.number], need);
    }

    /// A road's earthworks spare the rivers and the kept ground that are as near as their own edge.
    [[nodiscard]] Box graded_for(const Box& shaped) const {
        Box graded = shaped;
        for (const Grading& grading : solution_->gradings) {
            if (const Box box = box_of(grading.footprint, solution_->origin); box.overlaps(shaped)) {
                const Vec2 sides = box.high - box.low;
                include(graded, moved_into(box, shaped).grown(std::min(sides.x, sides.y) / 2 + bank_ + cell_));
            }
        }
        return graded;
    }

    void add_sections(std::size_t number, const Box& averaged) {
        const River& river = solution_->rivers[number];
        include(zones_.places, averaged);
        for (std::size_t k = 0; k + 1 < river.stations.size(); ++k) {
            const Segment segment = segment_of(river, k, *grid_);
            if (segment.box.overlaps(averaged)) {
                note(number, segment, Need::shapes);
                const double reach = std::max(section_reach(river.stations[k], river.carve, cell_),
                                              section_reach(river.stations[k + 1], river.carve, cell_));
                include(zones_.ground, segment.box.grown(reach + cell_));
            } else if (has_kind(river, segment, Kind::underground) &&
                       segment.box.grown(mouth_reach(2 * segment.width, cell_) + culvert_survey + 3 * cell_)
                           .overlaps(averaged)) {
                include(zones_.ground, segment.box.grown(cell_));
            }
        }
    }

    const Solution* solution_;
    const Grid* grid_;
    double cell_;
    double bank_;
    std::vector<Box> bounds_; ///< Round all that each river can touch.
    Zones zones_;
};

} // namespace

Segment segment_of(const River& river, std::size_t number, const Grid& grid) {
    const Station& from = river.stations[number];
    const Station& to = river.stations[number + 1];
    Box box;
    box.include(from.at - grid.origin());
    box.include(to.at - grid.origin());
    return {.number = number,
            .box = moved_into(box, grid.local_bounds()),
            .length = distance(from.at, to.at),
            .width = std::max(from.width, to.width),
            .corridor = std::max(from.corridor, to.corridor)};
}

Box box_of(std::span<const Vec2> points, Vec2 origin) {
    Box box;
    for (const Vec2 point : points) {
        box.include(point - origin);
    }
    return box;
}

Zones zones_of(const Solution& solution, const Grid& grid, Window window) {
    Zoner zoner(solution, grid);
    // A bank's mask reads the water beside it, whose level may come from the next sample again.
    Box carved = local_box(grid, window.grown(2));
    include(carved, zoner.carved_for(zoner.pegged_for(carved)));
    return zoner.finish(zoner.shaped_for(zoner.with_broads(carved)));
}

} // namespace headwater
