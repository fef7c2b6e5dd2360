#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "headwater/disk.hpp"
#include "io/document/document.hpp"
#include "io/places/exports.hpp"

namespace headwater {
namespace {

std::string text_or_null(const std::string& text) { return text.empty() ? "null" : string_literal(text); }

/// To three decimals.
std::string figure_or_null(double value) {
    return std::isfinite(value) ? fmt::to_string(std::round(value * 1000) / 1000 + 0.0) : "null";
}

std::string credits_of(const Disk& disk) {
    return fmt::format(R"("licence": {}, "attribution": {})", text_or_null(disk.licence),
                       text_or_null(disk.attribution));
}

std::string figure_record(const FoundPlace::Figure& figure) {
    const Requirement& wanted = figure.requirement;
    return fmt::format(R"({{"of": "{}", "name": {}, "min": {}, "max": {}, "required_min": {}, "required_max": {}}})",
                       requirement_names.at(static_cast<std::size_t>(wanted.of)), text_or_null(wanted.name),
                       figure_or_null(figure.measured.low), figure_or_null(figure.measured.high),
                       figure_or_null(wanted.allowed.low), figure_or_null(wanted.allowed.high));
}

std::string place_feature(const FoundPlace& place, const Disk& disk) {
    // The usual figures also stand on their own, where a GIS can sort and label by them.
    const auto measured = [&](Requirement::Of of) {
        const auto figure = std::ranges::find(place.figures, of, [](const auto& any) { return any.requirement.of; });
        return figure != place.figures.end() ? figure->measured : Interval{};
    };
    std::vector<std::string> figures(place.figures.size());
    std::ranges::transform(place.figures, figures.begin(), figure_record);
    const Interval height = measured(Requirement::Of::height);
    return geojson_feature(
        fmt::format(R"("name": {}, "disk": {}, "radius": {}, "lowest": {}, "highest": {}, "steepest": {}, )"
                    R"("to_water": {}, {}, "figures": [{}])",
                    string_literal(place.name), string_literal(place.disk), place.radius, figure_or_null(height.low),
                    figure_or_null(height.high), figure_or_null(measured(Requirement::Of::slope).high),
                    figure_or_null(measured(Requirement::Of::water).low), credits_of(disk), fmt::join(figures, ", ")),
        "Point", fmt::format("[{},{},{}]", place.at.x, place.at.y, figure_or_null(place.at.z)));
}

} // namespace

std::string places_geojson(std::span<const FoundPlace> places, std::span<const Disk> disks, const std::string& crs,
                           std::uint64_t world) {
    std::vector<std::string> records;
    std::vector<std::string> features;
    records.reserve(disks.size());
    for (const Disk& disk : disks) {
        records.push_back(fmt::format(R"({{"id": {}, "version": {}, "name": {}, {}}})", string_literal(disk.id),
                                      string_literal(disk.version), string_literal(disk.name), credits_of(disk)));
        for (const FoundPlace& place : places) {
            if (place.disk == disk.id) {
                features.push_back(place_feature(place, disk));
            }
        }
    }
    return geojson_collection("places", crs, world, features,
                              fmt::format(R"("disks": [{}], )", fmt::join(records, ", ")));
}

} // namespace headwater
