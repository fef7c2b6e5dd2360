#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/parallel.hpp"
#include "core/triangulation.hpp"
#include "water/surface/sheet.hpp"

namespace headwater {
namespace {

/// A power of two, in metres: coarse enough that no two pegs weld, and that a float holds every position exactly.
double lattice_unit(std::span<const Peg> pegs) {
    double farthest = 0;
    for (const Peg& peg : pegs) {
        farthest = std::max({farthest, std::abs(peg.at.x), std::abs(peg.at.y)});
    }
    int exponent = 0;
    std::frexp(farthest, &exponent);
    return std::ldexp(1, std::max(-7, exponent - 23));
}

struct Snapped {
    std::vector<Peg> pegs;
    std::vector<LatticePoint> points;
    std::vector<std::uint32_t> renumbered; ///< For each of the pegs that were given.
};

/// Of the pegs that fall on one point, the first in the water is kept.
Snapped snapped(std::span<const Peg> pegs) {
    const double unit = lattice_unit(pegs);
    std::vector<std::tuple<LatticePoint, bool, std::uint32_t>> order;
    order.reserve(pegs.size());
    for (std::uint32_t i = 0; i < pegs.size(); ++i) {
        order.emplace_back(LatticePoint{std::llround(pegs[i].at.x / unit), std::llround(pegs[i].at.y / unit)},
                           pegs[i].rim, i);
    }
    tbb::parallel_sort(order);
    Snapped result{.renumbered = std::vector<std::uint32_t>(pegs.size())};
    for (const auto& [point, rim, i] : order) {
        if (result.points.empty() || result.points.back() != point) {
            result.points.push_back(point);
            result.pegs.push_back(pegs[i]);
            result.pegs.back().at = {static_cast<double>(point.x) * unit, static_cast<double>(point.y) * unit,
                                     pegs[i].at.z};
        }
        result.renumbered[i] = static_cast<std::uint32_t>(result.points.size() - 1);
    }
    return result;
}

/// Whether a short line passes over a lake, a broad or the sea.
bool crosses_still_water(const Scene& scene, Vec2 from, Vec2 to) {
    constexpr double film = 0.02;
    constexpr int most_probes = 100;
    const double probes = std::ceil(4 * distance(from, to) / scene.cell);
    if (probes > most_probes || !scene.still.may_be_near(mix(from, to, 0.5), distance(from, to) / 2)) {
        return false;
    }
    for (int i = 0; i < probes; ++i) {
        const Vec2 point = mix(from, to, (i + 0.5) / probes);
        const StillWater::Body body = scene.still.over(point);
        if (body != StillWater::dry && scene.still.level(body, point) - scene.ground->at_local(point) > film) {
            return true;
        }
    }
    return false;
}

/// A triangle of rim pegs is land, unless it closes a small bay. Any other is water, unless it reaches through a gap
/// in the rim and far across the land.
bool is_water(const Scene& scene, std::span<const Peg> pegs, Triangle corners) {
    if (std::ranges::max(corners) >= pegs.size()) {
        return false;
    }
    const auto any_side = [&](const auto& holds) {
        return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](std::size_t k) {
            return holds(pegs[corners.at(k)].at.plan(), pegs[corners.at((k + 1) % 3)].at.plan());
        });
    };
    if (std::ranges::all_of(corners, [&](auto i) { return pegs[i].rim; }) &&
        !any_side([&](Vec2 from, Vec2 to) { return crosses_still_water(scene, from, to); })) {
        return false;
    }
    // Between two of a river's own rows there is no gap.
    const auto in_rows = [&](std::uint32_t i) {
        const Peg& first = pegs[corners[0]];
        return pegs[i].owner == first.owner && first.owner != Peg::still &&
               distance(pegs[i].course, first.course) <= 8 * scene.cell;
    };
    if (std::ranges::all_of(corners, in_rows)) {
        return true;
    }
    const double bank = bank_reach(scene.cell);
    const auto near_water = [&](Vec2 point) {
        bool found = scene.still.beside(point) != StillWater::dry || !scene.channels.near(point, 1.5 * bank).empty();
        for_each_sample(found ? Window{} : scene.ground->grid().samples_in(Box::around(point, 1.5 * bank)),
                        [&](int column, int row) { found = found || scene.still.at(column, row) != StillWater::dry; });
        return found;
    };
    return !any_side(
        [&](Vec2 from, Vec2 to) { return distance(from, to) > 2 * bank && !near_water(mix(from, to, 0.5)); });
}

} // namespace

Sheet stretch(const Scene& scene, const Pegs& pegs) {
    Snapped lattice = snapped(pegs.all);
    Triangulation net(std::move(lattice.points));
    for (const auto [from, to] : pegs.strings) {
        net.fix(lattice.renumbered[from], lattice.renumbered[to]);
    }
    Sheet sheet{.pegs = std::move(lattice.pegs)};
    std::vector<std::uint8_t> kept(net.triangle_count());
    parallel_for(kept.size(), [&](std::size_t i) {
        kept[i] = static_cast<std::uint8_t>(is_water(scene, sheet.pegs, net.corners(static_cast<std::uint32_t>(i))));
    });
    for (std::uint32_t i = 0; i < kept.size(); ++i) {
        if (kept[i] == 0) {
            continue;
        }
        Triangle corners = net.corners(i);
        for (std::uint32_t k = 0; k < 3; ++k) {
            if (kept[net.across(3 * i + k)] == 0) {
                sheet.border.push_back({corners.at(k), corners.at((k + 1) % 3)});
            }
        }
        std::ranges::rotate(corners, std::ranges::min_element(corners));
        sheet.triangles.push_back(corners);
    }
    // Pegs are in order of position, so this order owes nothing to water far away.
    tbb::parallel_sort(sheet.triangles);
    return sheet;
}

} // namespace headwater
