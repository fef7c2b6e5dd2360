#include "draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace headwater::soak {

std::string Draft::text(Vec2 origin) const {
    std::string lines = fmt::format("seed = {}\n", seed);
    for (const Table& table : tables) {
        lines += fmt::format("\n{}\n", table.heading);
        for (const Setting& setting : table.settings) {
            std::vector<std::string> points(setting.points.size());
            std::ranges::transform(setting.points, points.begin(), [origin](Vec2 at) {
                return fmt::format("[{}, {}]", origin.x + at.x, origin.y + at.y);
            });
            const std::string value = points.size() > 1 ? fmt::format("[{}]", fmt::join(points, ", "))
                                                        : fmt::format("{}{}", setting.value, fmt::join(points, ""));
            lines += fmt::format("{} = {}\n", setting.key, value);
        }
    }
    return lines;
}

std::vector<Draft> Draft::smaller() const {
    std::vector<Draft> drafts;
    const auto is_part_of_river = [](const Table& table) { return table.heading.find("river.") != std::string::npos; };
    for (std::ptrdiff_t t = 1; t < std::ssize(tables); ++t) {
        std::vector<Table>& kept = drafts.emplace_back(*this).tables;
        const auto first = kept.begin() + t;
        kept.erase(first,
                   is_part_of_river(*first) ? first + 1 : std::find_if_not(first + 1, kept.end(), is_part_of_river));
    }
    for (std::size_t t = 0; t < tables.size(); ++t) {
        for (std::size_t s = 0; s < tables[t].settings.size(); ++s) {
            const Setting& setting = tables[t].settings[s];
            if (!setting.required) {
                std::vector<Setting>& kept = drafts.emplace_back(*this).tables[t].settings;
                kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(s));
            }
            for (std::ptrdiff_t p = 0;
                 setting.points.size() > (setting.key == "area" ? 3 : 2) && p < std::ssize(setting.points); ++p) {
                std::vector<Vec2>& kept = drafts.emplace_back(*this).tables[t].settings[s].points;
                kept.erase(kept.begin() + p);
            }
        }
    }
    return drafts;
}

} // namespace headwater::soak
