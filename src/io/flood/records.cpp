#include "io/flood/records.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "core/tiles.hpp"
#include "headwater/identity.hpp"
#include "io/png.hpp"

namespace headwater {
namespace {

using FloodJson = nlohmann::ordered_json;

const char* kind_of_place(bool is_area) { return is_area ? "area" : "point"; }

} // namespace

FloodJson flood_rises_json(const FloodRises& rises) {
    FloodJson banks = FloodJson::array();
    for (const BankRise& bank : rises.banks) {
        banks.push_back({{"river", bank.river},
                         {"rise", bank.lowest},
                         {"x", bank.at.x},
                         {"y", bank.at.y},
                         {"distance", bank.distance},
                         {"median_rise", bank.median}});
    }
    FloodJson places = FloodJson::array();
    for (const PlaceRise& place : rises.places) {
        places.push_back({{"name", place.name},
                          {"kind", kind_of_place(place.is_area)},
                          {"rise", place.rise ? FloodJson(*place.rise) : FloodJson()},
                          {"x", place.at.x},
                          {"y", place.at.y}});
    }
    return {{"max_rise", rises.greatest}, {"banks", std::move(banks)}, {"places", std::move(places)}};
}

std::string flood_json(const FloodOptions& options, const FloodReport& report, const Grid& grid, std::uint64_t world) {
    FloodJson json{{"format", "headwater-flood"},
                   {"version", 1},
                   {"world", id_text(world)},
                   {"origin", {grid.origin().x, grid.origin().y}}};
    if (const auto* fill = std::get_if<FillLevel>(&options.kind)) {
        json["level"] = fill->level;
        json["at"] = {fill->at.x, fill->at.y};
    } else {
        json["rise"] = std::get<RiverRise>(options.kind).metres;
    }
    FloodJson places = FloodJson::array();
    for (const PlaceDepth& place : report.figures.places) {
        places.push_back({{"name", place.name}, {"kind", kind_of_place(place.is_area)}, {"depth", place.depth}});
    }
    json.update({{"area", report.figures.area},
                 {"volume", report.figures.volume},
                 {"max_depth", report.figures.max_depth},
                 {"outlines", report.outlines},
                 {"vertices", report.vertices},
                 {"triangles", report.triangles},
                 {"places", std::move(places)}});
    if (report.rises) {
        json["first_flood"] = flood_rises_json(*report.rises);
        json["first_flood"]["png"] = {{"metres_a_step", report.rises->greatest / first_flood_steps},
                                      {"never", first_flood_steps + 1}};
    }
    return json.dump(2, ' ', false, FloodJson::error_handler_t::replace) + '\n';
}

std::string first_flood_png(const FirstFlood& first) {
    const Window map = first.rise.extent();
    const double greatest = static_cast<float>(first.greatest);
    const auto paint = [&](Window run, std::span<std::uint8_t> bytes) {
        for (auto byte = bytes.begin(); const float rise : row_of(first.rise, run, run.row)) {
            unsigned value = rise == 0 ? 0 : first_flood_steps + 1;
            if (rise > 0) {
                value = static_cast<unsigned>(std::ceil(rise / greatest * first_flood_steps));
            }
            *byte++ = static_cast<std::uint8_t>(value >> 8U);
            *byte++ = static_cast<std::uint8_t>(value);
        }
    };
    return sparse_png_file({map.columns, map.rows, PngColour::grey, 16}, std::array<std::uint8_t, 2>{255, 255},
                           first.rise.tiles(), paint);
}

} // namespace headwater
