#include "solve/lattices.hpp"

#include <algorithm>
#include <limits>
#include <vector>

// Highway compiles the rest of this file once for each instruction set, and picks one when it runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solve/lattices.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headwater::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Doubles = hn::CappedTag<double, 8>;
using Costs = LatticeStage::Costs;

/// In depths of misfit, for a metre of bend whose radius is the river's width.
constexpr double per_tight_bend = 0.3;
constexpr double per_too_tight_bend = 100;
/// The share of the least radius' curvature from which a bend is too tight.
constexpr double tight = 0.9;

/// Water may arrive from any level that is not lower, so this is a running minimum over levels. Returns the least.
HWY_INLINE float find_arrivals(const LatticeStage& stage, std::vector<Costs>& arriving) {
    constexpr float unreachable = std::numeric_limits<float>::infinity();
    float least = unreachable;
    arriving.resize(stage.before.size());
    for (std::size_t site = 0; site < arriving.size(); ++site) {
        std::array<float, LatticeStage::levels + 1> from_above; // NOLINT(*-member-init): set next.
        float lowest = from_above.back() = unreachable;
        for (std::size_t k = LatticeStage::levels; k-- > 0;) {
            from_above[k] = lowest = std::min(lowest, stage.before[site][k]);
        }
        for (std::size_t k = 0; k < LatticeStage::levels; ++k) {
            arriving[site][k] = from_above[stage.not_lower[k]];
        }
        least = std::min(least, lowest);
    }
    return least;
}

void lattice_step(const LatticeStage& stage, std::span<Costs> costs) {
    const Floats d;
    thread_local std::vector<Costs> arriving;
    const auto least = hn::Set(d, find_arrivals(stage, arriving));
    for (std::size_t to = 0; to < costs.size(); ++to) {
        const Site site = stage.sites[to];
        const int rightmost = static_cast<int>(to) + stage.shift - LatticeStage::widest_swerve;
        const int end = std::min(static_cast<int>(arriving.size()), rightmost + 2 * LatticeStage::widest_swerve + 1);
        for (std::size_t k = 0; k < LatticeStage::levels; k += hn::Lanes(d)) {
            // As `Site::price_for`.
            const auto cut = hn::Max(hn::Set(d, site.lowest_fit) - hn::LoadU(d, &stage.bottoms[k + 1]), hn::Zero(d));
            const auto perched = hn::Max(hn::LoadU(d, &stage.bottoms[k]) - hn::Set(d, site.highest_fit), hn::Zero(d));
            const auto price = hn::Set(d, site.price) + cut + hn::Set(d, Site::per_metre_perched) * perched;
            auto best = hn::Set(d, std::numeric_limits<float>::infinity());
            for (int from = std::max(0, rightmost); from < end; ++from) {
                const LatticeStage::Step step = stage.steps[to][static_cast<std::size_t>(from - rightmost)];
                const auto cost = hn::LoadU(d, &arriving[static_cast<std::size_t>(from)][k]) - least +
                                  hn::Set(d, step.fixed) + hn::Set(d, step.metres) * price;
                best = hn::IfThenElse(cost < best, cost, best);
            }
            hn::StoreU(best, d, &costs[to][k]);
        }
    }
}

void bend_ways(const BendStage::Points& from, const BendStage::Points& to, BendStage::Ways& ways) {
    const Doubles d;
    BendStage::Row x{};
    BendStage::Row y{};
    for (std::size_t c = 0; c < BendStage::choices; ++c) {
        x[c] = to[c].x;
        y[c] = to[c].y;
    }
    for (std::size_t b = 0; b < BendStage::choices; ++b) {
        for (std::size_t c = 0; c < x.size(); c += hn::Lanes(d)) {
            const auto east = hn::LoadU(d, &x[c]) - hn::Set(d, from[b].x);
            const auto north = hn::LoadU(d, &y[c]) - hn::Set(d, from[b].y);
            const auto metres = hn::Max(hn::Sqrt(east * east + north * north), hn::Set(d, 1e-9));
            hn::StoreU(metres, d, &ways.metres[b][c]);
            hn::StoreU(east / metres, d, &ways.east[b][c]);
            hn::StoreU(north / metres, d, &ways.north[b][c]);
        }
    }
}

void bend_step(const BendStage& stage, const BendStage::Ways& arriving, const BendStage::Ways& onward,
               BendStage::Table& costs, BendStage::Table& earlier) {
    const Doubles d;
    const BendStage::Table so_far = costs;
    const auto limit = hn::Set(d, stage.least_radius);
    for (std::size_t b = 0; b < BendStage::choices; ++b) {
        for (std::size_t c = 0; c < stage.prices.size(); c += hn::Lanes(d)) {
            auto best = hn::Set(d, std::numeric_limits<double>::infinity());
            auto choice = hn::Zero(d);
            for (std::size_t a = 0; a < BendStage::choices; ++a) {
                const auto east = hn::LoadU(d, &onward.east[b][c]) - hn::Set(d, arriving.east[a][b]);
                const auto north = hn::LoadU(d, &onward.north[b][c]) - hn::Set(d, arriving.north[a][b]);
                const auto metres = hn::LoadU(d, &onward.metres[b][c]) + hn::Set(d, arriving.metres[a][b]);
                const auto squared_bend = hn::Set(d, 4) * (east * east + north * north) / (metres * metres);
                const auto excess = hn::Sqrt(squared_bend) * limit - hn::Set(d, tight);
                const auto price = hn::Set(d, per_tight_bend) * squared_bend * hn::Set(d, stage.width * stage.width) +
                                   hn::IfThenElseZero(squared_bend * (limit * limit) > hn::Set(d, tight * tight),
                                                      hn::Set(d, per_too_tight_bend) * (excess * excess));
                const auto cost =
                    hn::Set(d, so_far[a][b]) + hn::Set(d, stage.weight) * price + hn::LoadU(d, &stage.prices[c]);
                choice = hn::IfThenElse(cost < best, hn::Set(d, static_cast<double>(a)), choice);
                best = hn::IfThenElse(cost < best, cost, best);
            }
            hn::StoreU(best, d, &costs[b][c]);
            hn::StoreU(choice, d, &earlier[b][c]);
        }
    }
}

} // namespace
} // namespace headwater::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headwater {

HWY_EXPORT(lattice_step);
HWY_EXPORT(bend_ways);
HWY_EXPORT(bend_step);

void advance_lattice(const LatticeStage& stage, std::span<LatticeStage::Costs> costs) {
    HWY_DYNAMIC_DISPATCH(lattice_step)(stage, costs);
}

void find_ways(const BendStage::Points& from, const BendStage::Points& to, BendStage::Ways& ways) {
    HWY_DYNAMIC_DISPATCH(bend_ways)(from, to, ways);
}

void advance_bends(const BendStage& stage, const BendStage::Ways& arriving, const BendStage::Ways& onward,
                   BendStage::Table& costs, BendStage::Table& earlier) {
    HWY_DYNAMIC_DISPATCH(bend_step)(stage, arriving, onward, costs, earlier);
}

} // namespace headwater
#endif
