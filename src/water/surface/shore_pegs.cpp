#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/extent.hpp"
#include "water/clearance.hpp"
#include "water/lake_shape.hpp"
#include "water/surface/pegs.hpp"
#include "water/surface/plots.hpp"

namespace headwater {
namespace {

// In cells.
constexpr double shore_tolerance = 0.25;
constexpr std::size_t longest_chord = 12;
constexpr double past_the_map = 0.1;
/// The water passes under an island with a shorter shore.
constexpr std::size_t smallest_island = 16;

Vec2 wet_sample(const Grid& grid, Crossing crossing) { return grid.local(crossing.column, crossing.row); }

Vec2 dry_sample(const Grid& grid, Crossing crossing) {
    const auto [east, south] = Crossing::sides.at(crossing.side);
    return grid.local(crossing.column + east, crossing.row + south);
}

/// The dry samples along a shore, each beside the last. The ground between such samples is dry too.
std::vector<Peg> landward_of(const Scene& scene, std::span<const Crossing> shore) {
    const Grid& grid = scene.ground->grid();
    std::vector<Peg> chain;
    for (std::size_t i = 0; i < shore.size(); ++i) {
        const auto add = [&](Vec2 sample) {
            const Vec2 point = grid.local_bounds().grown(past_the_map * scene.cell).clamp(sample);
            if (chain.empty() || chain.back().at.plan() != point) {
                chain.push_back(peg_on(scene, scene.still.at(shore[i].column, shore[i].row), point));
                chain.back().rim = true;
                chain.back().depth = 0;
            }
        };
        const Vec2 wet = wet_sample(grid, shore[i]);
        if (i > 0 && wet == wet_sample(grid, shore[i - 1])) {
            add(dry_sample(grid, shore[i - 1]) + dry_sample(grid, shore[i]) - wet);
        }
        add(dry_sample(grid, shore[i]));
    }
    return chain;
}

/// Under a river, or beside one at another level, that river's own pegs serve.
bool left_to_river(const Scene& scene, Vec3 point) {
    constexpr double same_level = 0.05;
    return std::ranges::any_of(scene.channels.near(point.plan(), scene.cell), [&](const InChannel& in) {
        return std::abs(in.station.surface - point.z) > same_level || scene.ground->at_local(point.plan()) < point.z;
    });
}

/// Whether the rim may run straight from the first of these to the last. It stays close to them, or it could cross
/// the rim on the far side of a spit; off the ground, it follows them exactly.
bool can_span(const Scene& scene, std::span<const Peg> span) {
    const Vec2 from = span.front().at.plan();
    const Vec2 to = span.back().at.plan();
    const auto fits = [&](const Peg& peg) {
        const Vec2 point = peg.at.plan();
        const double allowed = std::isnan(scene.ground->at_local(point)) ? 1e-3 : 1;
        return distance(point, mix(from, to, nearest_share(from, to, point))) <= allowed * scene.cell;
    };
    return std::ranges::all_of(span, fits) && height_over_ground(*scene.ground, span.front().at, span.back().at) <= 0;
}

/// As few of the chain's pegs as keep the rim under the ground.
void peg_rim(Pegs& pegs, const Scene& scene, std::span<const Peg> chain) {
    Pegs::Id last = pegs.add(chain.front());
    for (std::size_t from = 0; from + 1 < chain.size();) {
        // Near a river, a chord could cross that river's rim.
        const auto crowded = [&](std::size_t i) {
            return !scene.channels.near(chain[i].at.plan(), bank_reach(scene.cell)).empty();
        };
        std::size_t to = from + 1;
        while (to < std::min(from + longest_chord, chain.size() - 1) && !crowded(to)) {
            ++to;
        }
        while (to > from + 1 && !can_span(scene, chain.subspan(from, to - from + 1))) {
            --to;
        }
        const Pegs::Id rim = pegs.add(chain[to]);
        pegs.tie(std::exchange(last, rim), rim);
        from = to;
    }
}

Ring waterline_of(const Scene& scene, std::span<const Crossing> shore) {
    const Grid& grid = scene.ground->grid();
    Ring line(shore.size());
    std::ranges::transform(shore, line.begin(), [&](Crossing crossing) {
        const double level =
            scene.still.level(scene.still.at(crossing.column, crossing.row), wet_sample(grid, crossing));
        // It stays a little afloat, or the rim might pass on its wrong side.
        return grid.local_bounds().clamp(
            mix(wet_sample(grid, crossing), shore_at(crossing, *scene.ground, level, 0), 0.9));
    });
    return line;
}

/// Water that meets the rest only at its corners may be too narrow for a shore's few points to notice.
bool is_pinhole(const Scene& scene, Crossing crossing) {
    return std::ranges::all_of(Crossing::sides, [&](const auto& side) {
        return scene.still.at(crossing.column + side[0], crossing.row + side[1]) == StillWater::dry;
    });
}

bool plots_differ(Crossing a, Crossing b) {
    return a.column / plot_side != b.column / plot_side || a.row / plot_side != b.row / plot_side;
}

} // namespace

std::vector<std::vector<Crossing>> shore_stretches(const Scene& scene) {
    const auto wet = [&](int column, int row) { return scene.still.at(column, row) != StillWater::dry; };
    std::vector<std::vector<Crossing>> stretches;
    for (std::vector<Crossing>& shore : trace_shores(tiled_extent(*scene.ground), scene.still.tiles(), wet)) {
        if (shore.size() + 1 < smallest_island && signed_area(waterline_of(scene, shore)) < 0) {
            continue;
        }
        if (const auto border = std::ranges::adjacent_find(shore, plots_differ); border != shore.end()) {
            std::ranges::rotate(shore, border + 1);
        }
        shore.push_back(shore.front());
        for (auto first = shore.begin(), last = first + 1; last != shore.end(); ++last) {
            if (plots_differ(*first, *last) || last + 1 == shore.end()) {
                stretches.emplace_back(std::exchange(first, last), last + 1);
            }
        }
    }
    std::ranges::sort(stretches, {}, [](const std::vector<Crossing>& stretch) {
        return std::tuple(stretch.front().row, stretch.front().column, stretch.front().side);
    });
    return stretches;
}

Pegs peg_shore(const Scene& scene, std::span<const Crossing> shore) {
    const Ring ring = waterline_of(scene, shore);
    Pegs pegs;
    const std::vector<Peg> chain = landward_of(scene, shore);
    for (const Run run : runs_where(chain.size(), [&](std::size_t i) { return !left_to_river(scene, chain[i].at); })) {
        peg_rim(pegs, scene, std::span(chain).subspan(run.first, run.last - run.first + 1));
    }
    for (const Run run : runs_where(ring.size(), [&](std::size_t i) { return !in_river(scene, ring[i]); })) {
        const std::size_t count = run.last - run.first + 1;
        for (const Vec2 point :
             simplified(std::span(ring).subspan(run.first, count), shore_tolerance * scene.cell, longest_chord)) {
            if (const StillWater::Body body = scene.still.beside(point); body != StillWater::dry) {
                pegs.add(peg_on(scene, body, point));
            }
        }
    }
    for (const Crossing crossing : shore) {
        if (const Vec2 point = wet_sample(scene.ground->grid(), crossing);
            crossing.side == 0 && is_pinhole(scene, crossing) && !in_river(scene, point)) {
            pegs.add(peg_on(scene, scene.still.at(crossing.column, crossing.row), point));
        }
    }
    return pegs;
}

} // namespace headwater
