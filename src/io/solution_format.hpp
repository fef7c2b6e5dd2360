#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "headwater/solution.hpp"

// What the writer and the reader of `rivers.json` agree on.
namespace headwater::solution_format {

inline constexpr std::string_view format_name = "headwater-rivers";
inline constexpr std::uint64_t format_version = 1;
inline constexpr std::array<std::string_view, 5> mouth_words{"end", "edge", "river", "lake", "sea"};
constexpr std::string_view word_for(Mouth::Into into) { return mouth_words.at(static_cast<std::size_t>(into)); }

/// A column of numbers in `stations`.
struct Column {
    std::string_view name;
    double& (*of)(Station&);
};

inline constexpr std::array<Column, 8> columns{{
    {"x", [](Station& station) -> double& { return station.at.x; }},
    {"y", [](Station& station) -> double& { return station.at.y; }},
    {"surface", [](Station& station) -> double& { return station.surface; }},
    {"width", [](Station& station) -> double& { return station.width; }},
    {"depth", [](Station& station) -> double& { return station.depth; }},
    {"velocity", [](Station& station) -> double& { return station.velocity; }},
    {"discharge", [](Station& station) -> double& { return station.discharge; }},
    {"corridor", [](Station& station) -> double& { return station.corridor; }},
}};

} // namespace headwater::solution_format
