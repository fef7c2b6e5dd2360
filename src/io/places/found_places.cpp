#include "io/places/found_places.hpp"

#include <algorithm>
#include <iterator>

#include "io/document/field.hpp"

namespace headwater {
namespace {

FoundPlace::Figure found_figure_in(const Field& table) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    const auto number = [&](std::string_view key, double otherwise) {
        return table.at(key).number_or_null({}).value_or(otherwise);
    };
    return {.requirement = {.of = table.at("of").choice<Requirement::Of>(requirement_names),
                            .name = table.at("name").is_null() ? "" : table.at("name").text(),
                            .allowed = {number("required_min", -endless), number("required_max", endless)}},
            .measured = {number("min", endless), number("max", endless)}};
}

FoundPlace found_place_in(const Field& feature) {
    const Field properties = feature.at("properties");
    const Field point = feature.at("geometry").at("coordinates");
    const std::vector<Field> parts = point.items();
    if (parts.size() != 3) {
        point.expected("a point [x, y, z]");
    }
    FoundPlace place{
        .name = properties.at("name").text(),
        .disk = properties.at("disk").text(),
        .at = {parts[0].number(coordinate_range), parts[1].number(coordinate_range), parts[2].number(coordinate_range)},
        .radius = properties.at("radius").number({0, coordinate_range.high})};
    std::ranges::transform(properties.at("figures").items(), std::back_inserter(place.figures), found_figure_in);
    return place;
}

} // namespace

std::vector<FoundPlace> read_found_places(const std::filesystem::path& file) {
    constexpr std::uintmax_t most_place_megabytes = 100;
    std::vector<FoundPlace> places;
    if (std::error_code missing; exists(file, missing)) {
        const Document document = read_json(file, most_place_megabytes);
        std::ranges::transform(Field(document).at("features").items(), std::back_inserter(places), found_place_in);
    }
    return places;
}

} // namespace headwater
