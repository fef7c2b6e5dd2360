#include "water/surface/pegs.hpp"

#include <cmath>

#include "core/along.hpp"

namespace headwater {
namespace {

/// Metres of ground that a rim looks for over itself.
constexpr double rim_cover = 0.12;
/// Ground this little under the water still parts it from the next.
constexpr double film = 0.02;

/// Where a river runs above still water with no bank between, this keeps the slope close to the river.
void add_skirt(Pegs& pegs, const Scene& scene, Vec2 point, double river_level) {
    const StillWater::Body body = scene.still.over(point);
    if (body != StillWater::dry && !scene.still.river_of(body) && scene.channels.near(point, scene.cell / 4).empty() &&
        std::abs(scene.still.level(body, point) - river_level) > film) {
        pegs.add({.at = lifted(point, scene.still.level(body, point))});
    }
}

} // namespace

Pegs::Id Pegs::add(const Peg& peg) {
    all.push_back(peg);
    return static_cast<std::uint32_t>(all.size() - 1);
}

void Pegs::tie(Id from, Id to) {
    if (from && to) {
        strings.push_back({*from, *to});
    }
}

void Pegs::append(const Pegs& others) {
    const auto first = static_cast<std::uint32_t>(all.size());
    all.insert(all.end(), others.all.begin(), others.all.end());
    for (const auto [from, to] : others.strings) {
        strings.push_back({first + from, first + to});
    }
}

Vec2 course_of(const Scene& scene, std::size_t river, Vec2 point) {
    const InChannel in = scene.channels.locate(point, river);
    const Vec2 left = scene.rivers[river].left(in.place);
    return {dot(point - in.station.at, left), in.along - summable(dot(point - in.station.at, left_of(left)))};
}

bool in_river(const Scene& scene, Vec2 point) { return !scene.channels.near(point, 0.75 * scene.cell).empty(); }

Peg peg_on(const Scene& scene, StillWater::Body body, Vec2 point) {
    Peg peg{.at = lifted(point, scene.still.level(body, point))};
    if (const auto river = scene.still.river_of(body)) {
        peg.owner = static_cast<std::uint32_t>(*river);
        peg.course = course_of(scene, *river, point);
    }
    return peg;
}

Pegs::Id add_rim(Pegs& pegs, const Scene& scene, Peg edge, Vec2 outward, double level) {
    const double step = scene.cell / 2;
    Vec2 crest;
    double highest = -std::numeric_limits<double>::infinity();
    for (int i = 1; i * step <= bank_reach(scene.cell) && highest < level + rim_cover; ++i) {
        const Vec2 point = edge.at.plan() + outward * (i * step);
        if (scene.still.over(point) != StillWater::dry || !scene.channels.near(point, 0).empty()) {
            if (highest < level - film) {
                add_skirt(pegs, scene, point, edge.at.z);
                return std::nullopt;
            }
            break;
        }
        // Off the map, any place will do.
        if (const double height = scene.ground->at_local(point); !(height <= highest)) {
            highest = height;
            crest = point;
        }
    }
    edge.at = lifted(crest, edge.at.z);
    edge.rim = true;
    edge.depth = 0;
    if (edge.owner != Peg::still) {
        edge.course = course_of(scene, edge.owner, crest);
    }
    return pegs.add(edge);
}

} // namespace headwater
