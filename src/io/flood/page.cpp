#include "io/flood/page.hpp"

#include <fmt/core.h>

#include <span>

#include "io/show/markup.hpp"

namespace headwater::show {
namespace {

constexpr std::size_t most_flood_rows = 100;

template <typename Item, typename Row>
std::string flood_table(std::string_view title, std::string rows, const std::vector<Item>& items, const Row& row) {
    if (items.empty()) {
        return "";
    }
    for (const Item& item : std::span(items).first(std::min(items.size(), most_flood_rows))) {
        rows += row(item);
    }
    const std::string note = items.size() > most_flood_rows
                                 ? fmt::format("<p>These are the first {}. report.json has all.</p>", most_flood_rows)
                                 : "";
    return fmt::format(R"(<h3>{}</h3>{}<div class="scroll long" tabindex="0"><table>{}</table></div>)", title, note,
                       rows);
}

} // namespace

std::string floods_section(const Figures& figures) {
    if (!figures.floods || (figures.floods->banks.empty() && figures.floods->places.empty())) {
        return "";
    }
    const FloodRises& rises = *figures.floods;
    const auto place_row = [&rises](const PlaceRise& place) {
        return row_of({escaped(place.name), place.is_area ? "protected area" : "point",
                       place.rise ? metres_text(*place.rise, 2) : "over " + metres_text(rises.greatest, 0),
                       number(place.at.x), number(place.at.y)});
    };
    const auto bank_row = [](const BankRise& bank) {
        return row_of({escaped(bank.river), metres_text(bank.lowest, 2), length_text(bank.distance), number(bank.at.x),
                       number(bank.at.y), metres_text(bank.median, 2)});
    };
    return section(
        "floods", "Floods",
        "<p>How far the rivers must rise. <code>headwater flood</code> maps any of these floods.</p>" +
            flood_table("Places", row_of({"Place", "Kind", "Wet at", "x", "y"}, "th"), rises.places, place_row) +
            flood_table("Banks", row_of({"River", "First topped at", "Along it", "x", "y", "Half topped at"}, "th"),
                        rises.banks, bank_row));
}

} // namespace headwater::show
