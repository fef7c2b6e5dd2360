#include "studio/riverbeds.hpp"

#include <algorithm>

#include "io/edit/json_points.hpp"
#include "io/terrain_file.hpp"

namespace headwater::studio {
namespace {

Riverbed bed_in(const JsonValue& body, const Terrain& terrain) {
    const BedSettings usual;
    const double passes = body.value("smoothing", double{0});
    if (!body.contains("width")) {
        throw InputError("A bed needs a width.");
    }
    if (passes != std::floor(passes) || std::abs(passes) > std::numeric_limits<int>::max()) {
        throw InputError("The smoothing is a whole number of passes.");
    }
    Riverbed bed{.name = body.value("name", ""),
                 .settings = {.width = body.at("width").get<double>(),
                              .depth = body.value("depth", usual.depth),
                              .bank_sharpness = body.value("sharpness", usual.bank_sharpness),
                              .excess = body.value("excess", usual.excess),
                              .smoothing = static_cast<int>(passes)}};
    std::ranges::transform(terrain.from_map(points_in(body.value("points", JsonValue::array()))),
                           std::back_inserter(bed.spline.points), [](Vec2 at) { return BedPoint{at}; });
    return bed;
}

/// A box in the file's own system need not be one on the map.
JsonValue corners_on_map(const Box& box, const Terrain& terrain) {
    const std::vector<Vec2> corners{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    return list_of(terrain.to_map(corners, {}));
}

} // namespace

JsonValue describe_beds(const TerrainFile& heightmap) {
    const std::vector<Riverbed> stored = stored_riverbeds(heightmap.file);
    const auto terrain = stored.empty() ? nullptr : open_terrain(heightmap);
    JsonValue beds = JsonValue::array();
    for (const auto& [name, spline, settings] : stored) {
        std::vector<Vec2> points(spline.points.size());
        std::ranges::transform(spline.points, points.begin(), &BedPoint::at);
        const bool levelled =
            std::ranges::any_of(spline.points, [](const BedPoint& point) { return point.z.has_value(); });
        beds.push_back({{"name", name},
                        {"points", list_of(terrain->to_map(points, {}))},
                        {"width", settings.width ? JsonValue(*settings.width) : JsonValue()},
                        {"depth", settings.depth},
                        {"sharpness", settings.bank_sharpness},
                        {"excess", settings.excess},
                        {"smoothing", settings.smoothing},
                        {"has_z", levelled}});
    }
    return {{"file", heightmap.file.filename().string()}, {"beds", std::move(beds)}};
}

JsonValue edit_beds(const TerrainFile& heightmap, const std::string& command, const JsonValue& body, EditMode mode) {
    const auto terrain = open_terrain(heightmap);
    std::vector<std::string> notices;
    const Context context{.on_notice = [&](const std::string& text) { notices.push_back(text); }};
    TerraformReport report;
    if (command == "terraform") {
        report = terraform(heightmap, bed_in(body, *terrain), mode, context);
    } else if (body.value("all", false) == body.contains("name")) {
        throw InputError(R"(Give either the "name" of a bed, or "all": true.)");
    } else if (body.contains("name")) {
        report = revert(heightmap, body.value("name", ""), mode, context);
    } else {
        report = revert_all(heightmap, mode, context);
    }
    return {{"file", heightmap.file.filename().string()},
            {"undo_file", report.undo_file.filename().string()},
            {"reverted", report.reverted},
            {"lowered", report.lowered},
            {"raised", report.raised},
            {"greatest_lowering", report.greatest_lowering},
            {"cut", report.cut},
            {"fill", report.fill},
            {"changed", report.lowered + report.raised > 0 ? corners_on_map(report.changed, *terrain) : JsonValue()},
            {"kept", report.kept.size()},
            {"notices", notices}};
}

} // namespace headwater::studio
