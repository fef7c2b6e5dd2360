#include "headwater/query.hpp"

#include <algorithm>
#include <cmath>

#include "water/scene.hpp"

namespace headwater {
namespace {

bool is_roofed(const Scene& scene, const InChannel& in) {
    const std::vector<Station>& stations = scene.rivers[in.river].river().stations;
    return stations[in.place.segment].kind == Kind::underground &&
           stations[in.place.segment + 1].kind == Kind::underground;
}

/// The stations cross the river squarely, but a sheer ledge follows its own crooked lip.
double level_over_ledges(const Scene& scene, const InChannel& in) {
    const double across = std::clamp(in.offset / (in.station.width / 2), -1.0, 1.0);
    double level = in.station.surface;
    for (const Ledge& ledge : scene.ledges[in.river].round(in.along)) {
        if (ledge.sheer) {
            const Ledge::Knot knot = ledge.knot_at(across);
            const double run = ledge.foot - ledge.lip;
            const double past_lip = in.along - ledge.lip;
            level += ledge.drop * (std::clamp(past_lip / run, 0.0, 1.0) -
                                   std::clamp((past_lip - knot.shift) / (run + knot.slide), 0.0, 1.0));
        }
    }
    return level;
}

/// Whether a river's water runs on from its edge to a point beside it. Low ground behind a bank is dry.
bool spills_to(const Scene& scene, const InChannel& in, double level, Vec2 point) {
    const Vec2 inward = unit(in.station.at - point);
    const double step = scene.cell / 4;
    for (int i = 0; i * step < in.beyond; ++i) {
        if (!(scene.ground->at_local(point + inward * (i * step)) < level)) {
            return false;
        }
    }
    return true;
}

/// It may lie under the ground. As in the mesh, a trunk has the say over its tributary, and a channel over a lake.
std::optional<double> level_round(const Scene& scene, Vec2 point) {
    std::vector<InChannel> channels = scene.channels.near(point, bank_reach(scene.cell));
    std::erase_if(channels, [&](const InChannel& in) { return is_roofed(scene, in); });
    std::ranges::sort(channels, [&](const InChannel& a, const InChannel& b) {
        return a.beyond <= 0 && b.beyond <= 0 ? scene.outranks(a.river, b.river) : a.beyond < b.beyond;
    });
    if (channels.empty() || channels.front().beyond > 0) {
        if (const StillWater::Body body = scene.still.over(point); body != StillWater::dry) {
            return scene.still.level(body, point);
        }
    }
    for (const InChannel& in : channels) {
        if (const double level = level_over_ledges(scene, in); spills_to(scene, in, level, point)) {
            return level;
        }
    }
    return std::nullopt;
}

} // namespace

WorldQuery::WorldQuery(const World& world)
    : scene_(std::make_shared<const Scene>(world.ground, world.solution, WaterSettings{})) {}

Reading WorldQuery::at(Vec2 point) const {
    const Heightmap& ground = *scene_->ground;
    const Vec2 local = point - ground.grid().origin();
    const bool near_map = ground.grid().local_bounds().grown(scene_->cell).contains(local);
    const double height = near_map ? ground.at_local(local) : no_data;
    const std::optional<double> level = std::isnan(height) ? std::nullopt : level_round(*scene_, local);
    if (!level || *level <= height) {
        return {.height = height};
    }
    return {.height = height, .level = level, .depth = *level - height, .flow = scene_->channels.flow(local)};
}

} // namespace headwater
