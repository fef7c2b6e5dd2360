#include "studio/place_records.hpp"

#include "core/maths.hpp"
#include "io/edit/json_points.hpp"
#include "io/show/disk_places.hpp"

namespace headwater::studio {
namespace {

JsonValue record_of(Vec2 point) { return {point.x, point.y}; }
JsonValue record_of(Vec3 point) { return {point.x, point.y, point.z}; }

template <typename Items, typename Record> JsonValue records_of(const Items& items, const Record& record) {
    JsonValue list = JsonValue::array();
    for (const auto& item : items) {
        list.push_back(record(item));
    }
    return list;
}

} // namespace

JsonValue place_records(const Places& places) {
    const auto of_part = [](const Polygon& part) -> JsonValue {
        return {{"outline", list_of(part.outline)}, {"holes", records_of(part.holes, list_of)}};
    };
    const auto of_area = [&](const ProtectedArea& area) -> JsonValue {
        return {{"name", area.name}, {"parts", records_of(area.parts, of_part)}};
    };
    const auto of_road = [](const Road& road) -> JsonValue {
        return {{"name", road.name},
                {"state", road.planned ? "planned" : "existing"},
                {"width", road.width},
                {"line", list_of(road.points)}};
    };
    const auto of_place = [](const NamedPlace& place) -> JsonValue {
        return {{"name", place.name},
                {"at", record_of(place.at)},
                {"disk", place.disk.empty() ? JsonValue() : JsonValue(place.disk)}};
    };
    return {{"protected", records_of(places.areas, of_area)},
            {"roads", records_of(places.roads, of_road)},
            {"places", records_of(places.named, of_place)}};
}

JsonValue crossing_records(std::span<const RoadCrossing> crossings) {
    return records_of(crossings, [](const RoadCrossing& crossing) -> JsonValue {
        return {{"road", crossing.road},
                {"water", crossing.water.empty() ? JsonValue() : JsonValue(crossing.water)},
                {"kind", name_of(crossing.kind)},
                {"at", record_of(crossing.at)},
                {"span", crossing.span},
                {"deck", crossing.deck},
                {"clearance", crossing.clearance},
                {"abutments", {record_of(crossing.abutments[0]), record_of(crossing.abutments[1])}}};
    });
}

JsonValue disk_place_record(const FoundPlace& place, const PointRecord& point) {
    constexpr int sides = 48;
    JsonValue footprint = JsonValue::array();
    for (int i = 0; i <= sides; ++i) {
        const double turns = static_cast<double>(i) / sides;
        footprint.push_back(
            point(place.at.plan(), Vec2{sine_of_turns(turns + 0.25), sine_of_turns(turns)} * place.radius));
    }
    const auto of_figure = [](const FoundPlace::Figure& figure) -> JsonValue {
        const show::FigureWords words = show::words_for(figure);
        return {{"what", words.what}, {"measured", words.measured}, {"asked", words.asked}};
    };
    return {{"name", place.name},
            {"disk", place.disk},
            {"at", point(place.at.plan(), {})},
            {"radius", place.radius},
            {"footprint", std::move(footprint)},
            {"figures", records_of(place.figures, of_figure)}};
}

JsonValue disk_records(std::span<const FoundPlace> places, std::span<const ForcedOutline> forced,
                       std::span<const River* const> rivers) {
    const auto of_place = [](const FoundPlace& place) {
        return disk_place_record(place, [](Vec2 anchor, Vec2 offset) { return record_of(anchor + offset); });
    };
    JsonValue features = records_of(forced, [](const ForcedOutline& feature) -> JsonValue {
        JsonValue line = list_of(feature.outline);
        line.push_back(record_of(feature.outline.front()));
        return {{"name", feature.name},
                {"disk", feature.disk},
                {"kind", feature.is_hill ? "hill" : "patch"},
                {"line", std::move(line)}};
    });
    for (const River* river : rivers) {
        features.push_back(
            {{"name", river->name}, {"disk", nullptr}, {"kind", "river"}, {"line", list_of(river->sketch)}});
    }
    return {{"places", records_of(places, of_place)}, {"features", std::move(features)}};
}

JsonValue rise_records(const FloodRises& rises) {
    const auto of_bank = [](const BankRise& bank) -> JsonValue {
        return {{"river", bank.river}, {"at", record_of(bank.at)}, {"rise", bank.lowest}};
    };
    const auto of_place = [](const PlaceRise& place) -> JsonValue {
        return {{"name", place.name},
                {"kind", place.is_area ? "area" : "point"},
                {"at", record_of(place.at)},
                {"rise", place.rise ? JsonValue(*place.rise) : JsonValue()}};
    };
    return {{"max_rise", rises.greatest},
            {"first_bank", rises.banks.empty() ? JsonValue() : of_bank(rises.banks.front())},
            {"places", records_of(rises.places, of_place)}};
}

} // namespace headwater::studio
