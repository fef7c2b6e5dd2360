#include "bake/export/beamng_objects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bake/export/manifest.hpp"
#include "engines/boxes.hpp"

namespace headwater {
namespace {

/// The engine's least width and depth.
constexpr double least_beamng_size = 0.25;

/// `speed` moves the ripples, which run along a river.
ExportJson with_water_look(ExportJson object, double speed) {
    const std::string stock = "/assets/materials/tileable/water/";
    ExportJson ripples = ExportJson::array();
    for (const auto& [slant, size, strength] : {std::tuple(0.0, 7.0, 0.5), {0.3, 3.0, 0.3}, {-0.3, 16.0, 0.4}}) {
        ripples.push_back({{"rippleDir", {slant, 1}},
                           {"rippleSpeed", -speed / size},
                           {"rippleMagnitude", strength},
                           {"rippleTexScale", {size, size}}});
    }
    const ExportJson calm{{"waveDir", {0, 1}}, {"waveSpeed", 1}, {"waveMagnitude", 0}};
    object.update({{"baseColor", {70, 105, 110, 255}},
                   {"rippleTex", stock + "water_effects/ripple_nm.normal.dds"},
                   {"foamTex", stock + "water_effects/foam_b.color.dds"},
                   {"depthGradientTex", stock + "depthcolor_ramp/river_depthcolor_ramp_b.png"},
                   {"Ripples (texture animation)", std::move(ripples)},
                   {"Waves (vertex undulation)", {calm, calm, calm}}});
    return object;
}

ExportJson beamng_river(const EngineReach& reach, const EngineCurve& curve, const EngineFrame& frame,
                        std::size_t number) {
    constexpr double greatest_width = 1000;
    ExportJson nodes = ExportJson::array();
    double widest = 0;
    for (const CurvePoint& point : curve) {
        const Vec3 at = frame.point(point.at);
        nodes.push_back({at.x, at.y, at.z, std::clamp(point.width, least_beamng_size, greatest_width),
                         std::max(point.depth, least_beamng_size), 0, 0, 1});
        widest = std::max(widest, point.width);
    }
    double length = 0;
    double seconds = 0;
    for (std::size_t i = 1; i < reach.stations.size(); ++i) {
        const double step = distance(reach.stations[i - 1].at, reach.stations[i].at);
        length += step;
        seconds += step / reach.stations[i].velocity;
    }
    const double narrowest = std::ranges::min(curve, {}, &CurvePoint::width).width;
    ExportJson river = beamng_object("River", fmt::format("headwater_river_{}", number), frame.point(curve.front().at));
    river.update({{"internalName", reach.name},
                  {"nodes", std::move(nodes)},
                  {"flowMagnitudePhysics", length / seconds},
                  {"segmentLength", std::clamp(narrowest / 4, 1.0, 4.0)},
                  {"subdivideLength", std::max(6.0, widest / 8)},
                  {"lowLODDistance", 120}});
    return with_water_look(std::move(river), length / seconds);
}

void add_water_blocks(std::vector<ExportJson>& objects, std::span<const Box> boxes, const EngineFrame& frame,
                      const std::string& name, double level, double depth) {
    constexpr double still_ripples = 0.1;
    for (const Box& box : boxes) {
        const Vec2 size = box.high - box.low;
        ExportJson block = beamng_object("WaterBlock", fmt::format("headwater_block_{}", objects.size()),
                                         frame.point(lifted(mix(box.low, box.high, 0.5), level)));
        // Its surface is at its middle.
        block.update({{"internalName", name},
                      {"scale", {size.x, size.y, 2 * (depth + 1)}},
                      {"gridElementSize",
                       std::min(std::min(size.x, size.y) / 2, std::max(5.0, std::max(size.x, size.y) / 64))}});
        objects.push_back(with_water_look(std::move(block), still_ripples));
    }
}

} // namespace

ExportJson beamng_object(std::string_view type, const std::string& name, Vec3 position) {
    return {
        {"class", type}, {"name", name}, {"__parent", "Headwater"}, {"position", {position.x, position.y, position.z}}};
}

std::vector<ExportJson> beamng_water(const Delivery& delivery) {
    const World& world = delivery.source->world;
    const EngineFrame& frame = delivery.frame;
    std::vector<ExportJson> objects;
    objects.reserve(delivery.curves.size());
    for (std::size_t i = 0; i < delivery.curves.size(); ++i) {
        objects.push_back(beamng_river(delivery.reaches[i], delivery.curves[i], frame, i));
    }
    for (const Lake& lake : world.solution.lakes) {
        add_water_blocks(objects, boxes_of_lake(world.ground, lake), frame, lake.name, lake.level,
                         greatest_depth_of(lake, world.ground));
    }
    if (const std::optional<double> sea = world.solution.sea_level; sea && world.solution.hollows.empty()) {
        objects.push_back(with_water_look(beamng_object("WaterPlane", "headwater_sea", {0, 0, *sea}), 0.3));
    } else if (sea) {
        // An endless plane would show in the hollows too.
        add_water_blocks(objects, boxes_of_sea(world, *sea), frame, "sea", *sea, *sea - delivery.coding.low);
    }
    return objects;
}

} // namespace headwater
