#include "studio/calls.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

#include <fmt/core.h>

#include "planet/cube.hpp"
#include "studio/globe.hpp"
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
    const std::string text = text_in(query, name, otherwise);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !(number >= low && number <= high)) {
        throw InputError(fmt::format("{} must be a number from {} to {}.", name, low, high));
    }
    return number;
}

std::uint64_t count_in(const Query& query, const std::string& name) {
    return number_in<std::uint64_t>(query, name, 0, UINT64_MAX, "0");
}

std::vector<Plane> planes_in(const Query& query) {
    std::vector<Plane> planes;
    std::istringstream words(text_in(query, "planes", "carved"));
    for (std::string word; std::getline(words, word, ',');) {
        const auto* const known = std::ranges::find(plane_words, word);
        if (known == plane_words.end() || planes.size() == plane_words.size()) {
            planes.clear();
            break;
        }
        planes.push_back(static_cast<Plane>(known - plane_words.begin()));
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
    const auto make = [globe = site.globe(), middle](const Context& context) { return globe->patch(middle, context); };
    return {{"number", site.patches().start(fmt::format("Patch at {}, {}", middle.latitude, middle.longitude), make)}};
}

Answer ask_site(Site& site, const std::string& call, const Query& query) {
    if (call == "globe" || call == "globe-tiles" || call == "reading" || call == "spot") {
        return sample_globe(*site.globe(), call, query);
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
        return {json_text(call == "patch" ? start_patch(site, request) : site.perform(call, request))};
    } catch (const JsonValue::type_error& error) {
        throw InputError(fmt::format("The body has a value of the wrong type: {}", error.what()));
    }
}

} // namespace headwater::studio
