#include "io/places/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/input_file.hpp"
#include "io/setting_keys.hpp"
#include "io/sketch/csv_table.hpp"

namespace headwater {
namespace {

using Words = std::initializer_list<std::string_view>;

bool one_of(std::string_view word, Words words) { return std::ranges::count(words, word) > 0; }

/// Whether a tag such as bridge=viaduct or bridge=T is there and does not deny it.
bool tagged(const MapFeature& feature, Words tags) {
    return std::ranges::any_of(tags, [&](std::string_view tag) {
        return !one_of(lower_case(feature.attribute({tag})), {"", "no", "n", "false", "f", "0", "none", "null"});
    });
}

Role named_role(const MapFeature& feature) {
    for (const std::string_view key : {"kind", "type", "class", "category", "feature", "layer"}) {
        if (const Role role = role_called(feature.attribute({key})); role != Role::unsaid) {
            return role;
        }
    }
    return Role::unsaid;
}

} // namespace

Role role_called(std::string word) {
    word = lower_case(std::move(word));
    if (word.ends_with('s')) {
        word.pop_back();
    }
    Role role = Role::unsaid;
    const auto call = [&](Role meant, Words words) { role = one_of(word, words) ? meant : role; };
    call(Role::road, {"road", "street", "highway", "track", "path", "railway", "ramp", "approach"});
    call(Role::bridge, {"bridge", "viaduct", "footbridge"});
    call(Role::ford, {"ford"});
    call(Role::culvert, {"culvert"});
    call(Role::tunnel, {"tunnel"});
    call(Role::building, {"building", "house", "structure"});
    call(Role::other, {"river", "stream", "waterway", "lake", "water", "boundary", "ferry"});
    return role;
}

Role role_of(const MapFeature& feature) {
    const Role named = named_role(feature);
    if (tagged(feature, {"building"})) {
        return Role::building;
    }
    const bool way = tagged(feature, {"highway", "railway"});
    // A stream in a culvert has tunnel=culvert, and is no road.
    if (!way && named == Role::unsaid &&
        tagged(feature, {"waterway", "natural", "landuse", "boundary", "route", "place", "power", "leisure"})) {
        return Role::other;
    }
    if (tagged(feature, {"bridge"}) || lower_case(feature.attribute({"man_made"})) == "bridge") {
        return Role::bridge;
    }
    if (tagged(feature, {"ford"})) {
        return Role::ford;
    }
    const std::string tunnel = lower_case(feature.attribute({"tunnel"}));
    if (tagged(feature, {"culvert"}) || tunnel == "culvert") {
        return Role::culvert;
    }
    if (tagged(feature, {"tunnel"}) && tunnel != "building_passage") {
        return Role::tunnel;
    }
    return way && named == Role::unsaid ? Role::road : named;
}

std::optional<bool> planned_in(const MapFeature& feature, const std::filesystem::path& file) {
    const Words planned{"planned", "proposed", "new", "future", "construction", "under construction"};
    const Words existing{"existing", "exists", "built",  "old",     "current",
                         "open",     "active", "in use", "disused", "abandoned"};
    for (const std::string_view key : {"state", "status"}) {
        const std::string word = lower_case(feature.attribute({key}));
        if (one_of(word, planned) || one_of(word, existing)) {
            return one_of(word, planned);
        }
        // Other words are passed over, since a state may be Ohio. A slip of the hand is not.
        if (word.starts_with("plan") || word.starts_with("exis")) {
            refuse(file, fmt::format(R"(feature {} has the {} "{:.40}". Write "existing" or "planned".)",
                                     feature.label(), key, word));
        }
    }
    if (!feature.attribute({"planned", "existing"}).empty()) {
        return feature.attribute({"planned"}).empty() ? !tagged(feature, {"existing"}) : tagged(feature, {"planned"});
    }
    return one_of(lower_case(feature.attribute({"highway", "railway", "building"})), planned) ? std::optional(true)
                                                                                              : std::nullopt;
}

std::optional<double> width_in(const MapFeature& feature, const std::filesystem::path& file) {
    const std::string text = lower_case(feature.attribute({"width", "width_m"}));
    const std::size_t digits = text.find_last_of("0123456789") + 1; // 0 if it has none.
    const std::string unit = text.substr(std::min(text.find_first_not_of(' ', digits), text.size()));
    const std::optional<double> number = number_in(text.substr(0, digits));
    if (text.empty() || number == 0) { // Tables that allow no blanks hold 0 for an unknown width.
        return std::nullopt;
    }
    constexpr double foot = 0.3048;
    const bool feet = one_of(unit, {"ft", "feet", "'"});
    const double metres = number.value_or(0) * (feet ? foot : 1);
    if (!(feet || one_of(unit, {"", "m", "metres", "meters"})) || metres <= 0 || metres > road_width_range.high) {
        refuse(file,
               fmt::format(R"(feature {} has the width "{:.40}". Write up to {} metres, as 6.5, "6.5 m" or "20 ft".)",
                           feature.label(), text, road_width_range.high));
    }
    return std::max(metres, road_width_range.low);
}

} // namespace headwater
