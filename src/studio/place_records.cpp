#include "studio/place_records.hpp"

#include "io/edit/json_points.hpp"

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
        return {{"name", place.name}, {"at", record_of(place.at)}};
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
