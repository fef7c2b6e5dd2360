#include <nlohmann/json.hpp>

#include "headwater/identity.hpp"
#include "headwater/show.hpp"
#include "io/flood/records.hpp"
#include "io/solution_format.hpp"

namespace headwater {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Check& check) {
    Json faults = Json::array();
    for (const Fault& fault : check.faults) {
        faults.push_back({{"river", fault.river},
                          {"distance", fault.distance},
                          {"x", fault.at.x},
                          {"y", fault.at.y},
                          {"size", fault.size},
                          {"unit", fault.unit},
                          {"what", fault.what}});
    }
    return {{"name", check.name},
            {"rule", check.rule},
            {"passed", check.faults.empty()},
            {"looked_at", check.looked_at},
            {"faults", std::move(faults)}};
}

Json json_of(const RiverFigures& river) {
    Json by_kind;
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
        by_kind[std::string(kind_names.at(kind))] = river.length_by_kind.at(kind);
    }
    return {{"name", river.name},
            {"length", river.length},
            {"length_by_kind", std::move(by_kind)},
            {"fall", river.fall},
            {"median_width", river.median_width},
            {"discharge", river.discharge},
            {"median_freeboard", river.median_freeboard ? Json(*river.median_freeboard) : Json()},
            {"misfit", river.misfit},
            {"stations", river.stations},
            {"spline_points", river.spline_points},
            {"spline_error", river.spline_error}};
}

Json json_of(const LakeFigures& lake) {
    return {{"name", lake.name},     {"level", lake.level},   {"area", lake.area},      {"max_depth", lake.max_depth},
            {"volume", lake.volume}, {"inflow", lake.inflow}, {"outflow", lake.outflow}};
}

Json json_of(const JunctionFigures& junction) {
    return {{"tributary", junction.tributary},
            {"trunk", junction.trunk},
            {"distance", junction.distance},
            {"x", junction.at.x},
            {"y", junction.at.y},
            {"tributary_level", junction.tributary_level},
            {"trunk_level", junction.trunk_level},
            {"angle", junction.angle},
            {"flow_above", junction.flow_above},
            {"tributary_flow", junction.tributary_flow},
            {"flow_below", junction.flow_below}};
}

Json json_of(const MouthFigures& mouth) {
    Json into{{"kind", solution_format::word_for(mouth.into.into)}};
    if (!mouth.into.name.empty()) {
        into["name"] = mouth.into.name;
    }
    return {{"river", mouth.river},
            {"into", std::move(into)},
            {"x", mouth.at.x},
            {"y", mouth.at.y},
            {"level", mouth.level},
            {"width", mouth.width},
            {"discharge", mouth.discharge}};
}

Json json_of(const WaterFigures& water) {
    return {{"chunks", water.chunks},
            {"surface_vertices", water.surface_vertices},
            {"surface_triangles", water.surface_triangles},
            {"waterfalls", water.waterfalls},
            {"patches", water.patches},
            {"spray_vertices", water.spray_vertices},
            {"culverts", water.culverts}};
}

Json json_of(const PlanetFigures& planet) {
    return {{"land", planet.land},     {"lowest", planet.lowest},       {"highest", planet.highest},
            {"rivers", planet.rivers}, {"length", planet.river_length}, {"largest_basin", planet.largest_basin}};
}

Json summary_of(const Figures& figures) {
    return {{"rivers", figures.rivers.size()},
            {"length", figures.network.length},
            {"junctions", figures.network.junctions.size()},
            {"mouths", figures.network.mouths.size()},
            {"outflow", figures.network.outflow},
            {"lakes", figures.lakes.size()},
            {"lake_area", figures.lake_area()}};
}

template <typename Item> Json array_of(const std::vector<Item>& items) {
    Json array = Json::array();
    for (const Item& item : items) {
        array.push_back(json_of(item));
    }
    return array;
}

} // namespace

std::string report_json(const Report& report) {
    const Figures& figures = report.figures;
    Json json{{"format", "headwater-report"},
              {"version", 1},
              {"world", id_text(report.world)},
              {"passed", report.passed()},
              {"checks", array_of(report.checks)},
              {"figures",
               {{"cut", figures.cut},
                {"fill", figures.fill},
                {"footprint", figures.footprint},
                {"network", summary_of(figures)},
                {"water", figures.water ? json_of(*figures.water) : Json()},
                {"floods", figures.floods ? flood_rises_json(*figures.floods) : Json()},
                {"rivers", array_of(figures.rivers)},
                {"lakes", array_of(figures.lakes)},
                {"junctions", array_of(figures.network.junctions)},
                {"mouths", array_of(figures.network.mouths)}}},
              {"notices", report.notices}};
    if (figures.planet) {
        json["figures"] = {{"planet", json_of(*figures.planet)}};
    }
    // A notice may quote text from a file that is not UTF-8.
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace headwater
