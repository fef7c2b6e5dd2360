#include "studio/calls.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include <fmt/core.h>

#include "bake/folder.hpp"
#include "io/hexes/saved_solve.hpp"
#include "io/number_text.hpp"
#include "planet/cube.hpp"
#include "studio/globe.hpp"
#include "studio/hex_site.hpp"
#include "studio/place_records.hpp"
#include "studio/refusal.hpp"
#include "studio/sampling.hpp"

namespace headwater::studio {
namespace {

constexpr const char* raster_type = "application/octet-stream";
constexpr int most_tile_side = 2049;
constexpr int most_stride = 65'536;
constexpr int farthest_sample = 100'000'000;
constexpr double least_max_rise = 0.01;
constexpr int deepest_nesting = 16;
constexpr std::array<std::string_view, 3> plane_words{"carved", "before", "lowest"};

std::string text_in(const Query& query, const std::string& name, const std::string& otherwise = {}) {
    const auto found = query.find(name);
    return found == query.end() ? otherwise : found->second;
}

template <typename Number>
Number number_in(const Query& query, const std::string& name, Number low, Number high,
                 const std::string& otherwise = {}) {
    const std::optional<Number> number = number_from_text<Number>(text_in(query, name, otherwise));
    if (!number || !(*number >= low && *number <= high)) {
        throw InputError(fmt::format("{} must be a number from {} to {}.", name, low, high));
    }
    return *number;
}

std::uint64_t count_in(const Query& query, const std::string& name) {
    return number_in<std::uint64_t>(query, name, 0, UINT64_MAX, "0");
}

std::vector<Plane> planes_in(const Query& query) {
    std::vector<Plane> planes;
    std::istringstream words(text_in(query, "planes", "carved"));
    for (std::string word; std::getline(words, word, ',');) {
        const auto known = std::ranges::find(plane_words, word) - plane_words.begin();
        if (known == std::ssize(plane_words) || planes.size() == plane_words.size()) {
            planes.clear();
            break;
        }
        planes.push_back(static_cast<Plane>(known));
    }
    if (planes.empty()) {
        throw InputError("planes must be one to three of carved, before and lowest.");
    }
    return planes;
}

Window tile_in(const Query& query) {
    return {number_in(query, "column", -farthest_sample, farthest_sample),
            number_in(query, "row", -farthest_sample, farthest_sample), number_in(query, "columns", 1, most_tile_side),
            number_in(query, "rows", 1, most_tile_side)};
}

int stride_in(const Query& query) { return number_in(query, "stride", 1, most_stride, "1"); }

Answer describe_flood(Site& site, const Query& query) {
    const auto flood = site.flood(
        number_in(query, "max_rise", least_max_rise, highest_rise_allowed, std::to_string(usual_greatest_rise)));
    JsonValue answer = rise_records(flood->rises);
    answer["world"] = flood->world;
    return {json_text(answer)};
}

Answer sample_world(const World& world, const std::string& call, const Query& query) {
    if (call == "heights") {
        return {height_tile(world, tile_in(query), stride_in(query), planes_in(query)), raster_type};
    }
    if (call == "profile") {
        return {json_text(long_profile(world, text_in(query, "river")))};
    }
    if (call == "section") {
        return {json_text(cross_section(world, text_in(query, "river"), number_in(query, "distance", -1e9, 1e9)))};
    }
    throw Refusal(Refusal::Status::missing, "There is no such call.");
}

Answer sample_globe(const Globe& globe, const std::string& call, const Query& query) {
    if (call == "globe") {
        return {globe.description()};
    }
    if (call == "globe-tiles") {
        if (count_in(query, "globe") != globe.revision()) {
            throw Refusal(Refusal::Status::missing, "That planet has been replaced.");
        }
        const int level = number_in(query, "level", 0, deepest_tile_level);
        const int last = (1 << level) - 1;
        return {globe.tiles().quarters_of({number_in(query, "face", 0, cube_faces - 1), level,
                                           number_in(query, "x", 0, last), number_in(query, "y", 0, last)}),
                raster_type};
    }
    const LatLon at{number_in(query, "latitude", -90.0, 90.0), number_in(query, "longitude", -180.0, 180.0)};
    return {json_text(call == "spot" ? globe.spot(at) : globe.reading(at))};
}

JsonValue start_patch(Site& site, const JsonValue& request) {
    const JsonValue at = request.value("at", JsonValue());
    if (!at.is_array() || at.size() != 2 || std::abs(at[0].get<double>()) > 90 || std::abs(at[1].get<double>()) > 180) {
        throw InputError("at must be [latitude, longitude], within ±90 and ±180 degrees.");
    }
    const LatLon middle{at[0].get<double>(), at[1].get<double>()};
    const auto make = [globe = site.globe(), middle](const Context& context) {
        return patch_site(fmt::format("Patch at {}, {}", middle.latitude, middle.longitude),
                          globe->patch(middle, context), context);
    };
    return {{"number", site.patches().start(make)}};
}

Answer hex_file(const HexAtlas& atlas, Hex hex, const std::string& name) {
    for (const auto& [known, type] : {std::pair{hex_files::sheet, "image/svg+xml"},
                                      {hex_files::table, "application/json"},
                                      {files::preview, "image/png"}}) {
        if (name == known) {
            return {atlas.file(hex, known), type};
        }
    }
    throw InputError(fmt::format("name must be {}, {} or {}.", hex_files::sheet, hex_files::table, files::preview));
}

Answer sample_hexes(const HexAtlas& atlas, const std::string& call, const Query& query) {
    constexpr int most_hex_courses = 50'000;
    constexpr int widest_hex_range = 1'000'000;
    if (call == "hex-map") {
        return {json_text(atlas.description())};
    }
    if (call == "hex-heights") {
        return {atlas.heights(tile_in(query), stride_in(query)), raster_type};
    }
    const Hex hex{number_in(query, "q", -farthest_sample, farthest_sample),
                  number_in(query, "r", -farthest_sample, farthest_sample)};
    if (call == "hex-rivers") {
        const Window range{hex.q, hex.r, number_in(query, "columns", 1, widest_hex_range),
                           number_in(query, "rows", 1, widest_hex_range)};
        return {atlas.courses(range, number_in<std::size_t>(query, "most", 1, most_hex_courses)), raster_type};
    }
    return call == "hex" ? Answer{json_text(atlas.reading(hex))} : hex_file(atlas, hex, text_in(query, "name"));
}

JsonValue start_hex(Site& site, const JsonValue& request) {
    const JsonValue at = request.value("at", JsonValue());
    const auto is_coordinate = [](const JsonValue& part) {
        return part.is_number_integer() && std::abs(part.get<double>()) <= farthest_sample;
    };
    if (!at.is_array() || at.size() != 2 || !is_coordinate(at[0]) || !is_coordinate(at[1])) {
        throw InputError("at must be [q, r], in whole numbers.");
    }
    const Hex hex{at[0].get<int>(), at[1].get<int>()};
    const std::shared_ptr<HexAtlas> atlas = site.atlas();
    if (!atlas->map().heights.has(hex)) {
        throw InputError(fmt::format("The map has no hex {},{}.", hex.q, hex.r));
    }
    return {{"number",
             site.patches().start([atlas, hex](const Context& context) { return hex_site(atlas, hex, context); })}};
}

Answer ask_site(Site& site, const std::string& call, const Query& query) {
    if (call == "globe" || call == "globe-tiles" || call == "reading" || call == "spot") {
        return sample_globe(*site.globe(), call, query);
    }
    if (call == "hex" || call == "hex-map" || call == "hex-heights" || call == "hex-rivers" || call == "hex-file") {
        return sample_hexes(*site.atlas(), call, query);
    }
    if (call == "state") {
        return {json_text(site.board().state(count_in(query, "after")))};
    }
    if (call == "recipe") {
        return {json_text(site.recipe())};
    }
    if (call == "beds") {
        return {json_text(site.beds())};
    }
    const std::shared_ptr<const Edition> edition = site.edition();
    if (call == "world") {
        return {edition->changes_since(count_in(query, "since"))};
    }
    if (call == "chunk") {
        return {edition->chunk(text_in(query, "name")), "model/gltf-binary"};
    }
    if (call == "catchment") {
        return {site.catchment(), raster_type};
    }
    if (call == "places") {
        return {json_text(site.places(count_in(query, "known")))};
    }
    if (call == "flood") {
        return describe_flood(site, query);
    }
    if (call == "flood-tile") {
        return {flood_tile(site.flood_of(count_in(query, "world"))->first, tile_in(query), stride_in(query)),
                raster_type};
    }
    if (call == "checks") {
        return {site.checks()};
    }
    if (call == "digest") {
        return {json_text(site.digest())};
    }
    Answer answer;
    site.read([&](const World& world) { answer = sample_world(world, call, query); });
    return answer;
}

} // namespace

Answer answer_get(Site& site, const std::string& call, const Query& query) {
    return ask_site(query.contains("patch") ? *site.patches().site(count_in(query, "patch")) : site, call, query);
}

Answer answer_post(Site& site, const std::string& call, const std::string& body) {
    // Values are walked by recursion.
    const auto limit_depth = [](int depth, JsonValue::parse_event_t /*event*/, JsonValue& /*value*/) {
        if (depth > deepest_nesting) {
            throw Refusal(Refusal::Status::malformed, "The body is nested too deeply.");
        }
        return true;
    };
    const JsonValue request = JsonValue::parse(body, limit_depth, /*allow_exceptions=*/false);
    if (!request.is_object()) {
        throw Refusal(Refusal::Status::malformed, "The body must be a JSON object.");
    }
    try {
        if (call == "hex") {
            return {json_text(start_hex(site, request))};
        }
        return {json_text(call == "patch" ? start_patch(site, request) : site.perform(call, request))};
    } catch (const JsonValue::type_error& error) {
        throw InputError(fmt::format("The body has a value of the wrong type: {}", error.what()));
    }
}

} // namespace headwater::studio
