#include "carve/grade.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/shapes.hpp"
#include "places/road_survey.hpp"

namespace headwater {
namespace {

/// One grading, in local points.
class Earthwork {
  public:
    Earthwork(const Grading& grading, const Grid& grid)
        : grading_(&grading), cell_(grid.cell()), line_(plan_of(grading, grid.origin())),
          outline_(closed_line(grading.footprint, grid.origin())) {}

    struct Proposal {
        double off_top = std::numeric_limits<double>::infinity(); ///< Metres from the level top.
        double off_line = off_top;
        double height = 0;
        double room = 0; ///< Metres to the footprint's edge.
    };

    [[nodiscard]] Proposal propose(Vec2 point, double carved) const {
        const auto [place, metres] = line_.nearest(point);
        const auto& points = line_.points();
        const Vec2 heading = unit(points[place.segment + 1] - points[place.segment]);
        const bool past_end =
            (place.segment == 0 && place.t == 0) || (place.segment + 2 == points.size() && place.t == 1);
        // The top ends square, so that an abutment stands no nearer to the water than it was put.
        const double ahead = past_end ? std::abs(dot(point - line_.point(place), heading)) : 0;
        const double aside = std::sqrt(std::max(0.0, metres * metres - ahead * ahead));
        const double off_top = length(Vec2{std::max(0.0, aside - graded_half_width(*grading_, cell_)),
                                           std::max(0.0, ahead - interpolation_reach(cell_))});
        // Past an end it keeps its grade.
        const double overshoot =
            std::min(ahead, interpolation_reach(cell_)) / distance(points[place.segment], points[place.segment + 1]);
        const double level = mix(grading_->profile[place.segment].z, grading_->profile[place.segment + 1].z,
                                 place.t == 0 ? -overshoot : place.t + overshoot);
        const double play = off_top / grading_->side_slope;
        const double room = outline_.nearest(point).distance;
        const double most = steepest_grading * room;
        return {off_top, metres,
                std::clamp(std::clamp(carved, level - play, level + play), carved - most, carved + most), room};
    }

  private:
    static Polyline plan_of(const Grading& grading, Vec2 origin) {
        std::vector<Vec2> points(grading.profile.size());
        std::ranges::transform(grading.profile, points.begin(), [&](Vec3 point) { return point.plan() - origin; });
        return Polyline(std::move(points));
    }

    const Grading* grading_;
    double cell_;
    Polyline line_;
    Polyline outline_;
};

/// The height that is nearest to `wanted` and does the river no harm.
double spared(const InChannel& in, double carved, double wanted, double cell) {
    constexpr double least_bank = 0.08;
    const Station& station = in.station;
    if (station.kind == Kind::underground) {
        return std::max(wanted, std::min(carved, station.surface + least_bank));
    }
    // A hollow in the bed may be filled, as at a ford.
    const double highest =
        std::max(carved + steepest_grading * std::max(0.0, in.beyond - 0.75 * cell), station.surface - station.depth);
    const double off_bank = std::max(0.0, in.beyond - bank_reach(cell) - cell);
    const double lowest = in.beyond < 0 ? carved : std::min(carved, station.surface + least_bank - off_bank);
    return std::clamp(wanted, lowest, highest);
}

} // namespace

void grade_roads(Draft& draft, std::span<const Grading> gradings, std::span<const Centreline> rivers,
                 const KeptGround& kept) {
    if (gradings.empty()) {
        return;
    }
    const Grid& grid = draft.ground->grid();
    // On a road's top that road decides. On the slopes the boldest change does, so that two embankments merge.
    SparseGrid<Earthwork::Proposal> chosen(draft.heights.extent(), {});
    for (const Grading& grading : gradings) {
        const Earthwork earthwork(grading, grid);
        for_each_sample_inside(grading.footprint, {}, grid, draft.ground->window(), [&](int column, int row) {
            const double carved = draft.at(column, row);
            if (std::isnan(carved)) {
                return;
            }
            const auto rank = [&](const Earthwork::Proposal& one) {
                return std::pair(one.off_top == 0, one.off_top == 0 ? -one.off_line : std::abs(one.height - carved));
            };
            const Earthwork::Proposal proposal = earthwork.propose(grid.local(column, row), carved);
            Earthwork::Proposal& best = chosen(column, row);
            best = std::isinf(best.off_top) || rank(proposal) > rank(best) ? proposal : best;
        });
    }
    const double bank = bank_reach(grid.cell()) + grid.cell();
    const Channels channels(rivers, 8 * bank);
    for (const Window tile : chosen.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            const Earthwork::Proposal& proposal = chosen.at(column, row);
            const double carved = draft.at(column, row);
            if (std::isinf(proposal.off_top) || proposal.height == carved) {
                return;
            }
            const Vec2 point = grid.local(column, row);
            const double reach = proposal.room + bank;
            const double most = steepest_grading * kept.gap(point, reach);
            double height = std::clamp(proposal.height, carved - most, carved + most);
            for (const InChannel& in : channels.near(point, reach)) {
                height = spared(in, carved, height, grid.cell());
            }
            draft.heights(column, row) = static_cast<float>(std::clamp(height, carved - most, carved + most));
            if (proposal.off_top == 0 && draft.beyond_edge.at(column, row) > bank_reach(grid.cell())) {
                draft.beyond_edge(column, row) = std::numeric_limits<float>::infinity(); // No repair may move it.
            }
        });
    }
}

} // namespace headwater
