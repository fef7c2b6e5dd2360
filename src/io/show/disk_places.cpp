#include "io/show/disk_places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/show/markup.hpp"

namespace headwater::show {
namespace {

std::string subject_of(const Requirement& requirement) {
    using Of = Requirement::Of;
    switch (requirement.of) {
    case Of::height:
        return "Height";
    case Of::slope:
        return "Slope";
    case Of::water:
        return "From water";
    case Of::sea:
        return "From the sea";
    case Of::flood:
        return "Wet at a rise of";
    default:
        return "From " + requirement.name;
    }
}

} // namespace

FigureWords words_for(const FoundPlace::Figure& figure) {
    const bool is_flood = figure.requirement.of == Requirement::Of::flood;
    const char* unit = figure.requirement.of == Requirement::Of::slope ? "°" : " m";
    FigureWords words{.what = subject_of(figure.requirement)};

    const auto [least, most] = figure.measured;
    if (std::isinf(least)) {
        words.measured = is_flood ? "none that was tried" : "there is none";
    } else if (is_flood) { // Its first point to get wet is what counts.
        words.measured = metres_text(least, 2);
    } else if (std::isinf(most) || number(least, 1) == number(most, 1)) {
        words.measured = number(least, 1) + unit + (std::isinf(most) ? " or more" : "");
    } else {
        words.measured = fmt::format("{} to {}{}", number(least, 1), number(most, 1), unit);
    }

    const auto [low, high] = figure.requirement.allowed;
    if (std::isfinite(low) && std::isfinite(high)) {
        words.asked = fmt::format("{} to {}{}", low, high, unit);
    } else if (std::isfinite(low)) {
        words.asked = fmt::format("{} {}{}", is_flood ? "over" : "at least", low, unit);
    } else if (std::isfinite(high)) {
        words.asked = fmt::format("at most {}{}", high, unit);
    }
    return words;
}

std::string disk_places_section(std::span<const FoundPlace> places) {
    constexpr std::size_t most_places_shown = 100;
    if (places.empty()) {
        return "";
    }
    std::string rows =
        row_of({"Place", "Disk", "x", "y", "Radius", "Over its footprint", "Measured", "Asked for"}, "th");
    for (const FoundPlace& place : places.first(std::min(places.size(), most_places_shown))) {
        std::array<std::string, 3> lines;
        for (const FoundPlace::Figure& figure : place.figures) {
            const FigureWords words = words_for(figure);
            lines[0] += escaped(words.what) + "<br>";
            lines[1] += escaped(words.measured) + "<br>";
            lines[2] += (words.asked.empty() ? "–" : escaped(words.asked)) + "<br>";
        }
        rows += row_of({escaped(place.name), escaped(place.disk), number(place.at.x), number(place.at.y),
                        metres_text(place.radius, 1), lines[0], lines[1], lines[2]});
    }
    const std::string note = places.size() > most_places_shown
                                 ? fmt::format("<p>places.geojson has all {}.</p>", counted(places.size(), "place"))
                                 : "";
    return section("places", "Places from disks",
                   fmt::format(R"({}<div class="scroll long" tabindex="0"><table>{}</table></div>)", note, rows));
}

} // namespace headwater::show
