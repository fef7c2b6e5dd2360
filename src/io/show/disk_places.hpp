#pragma once

#include <span>
#include <string>

#include "headwater/disk.hpp"
#include "headwater/report.hpp"
#include "headwater/world.hpp"

namespace headwater::show {

/// A figure of a disk's place in plain text, for the report and the studio.
struct FigureWords {
    std::string what;     ///< "Distance from river 'brook'"
    std::string measured; ///< "12.5 to 92.5 m"
    std::string asked;    ///< "at most 100 m", or empty if it was only measured.
};

[[nodiscard]] FigureWords words_for(const FoundPlace::Figure& figure);

/// A section of a report, with a row for each place; empty if there are none.
[[nodiscard]] std::string disk_places_section(std::span<const FoundPlace> places);

/// `report_html`, with the footprints and figures of the disks' places. `levels` are its `water_levels`.
[[nodiscard]] std::string report_with_places(const World& world, const SparseHeights& levels, const Report& report,
                                             std::span<const FoundPlace> places, const Context& context);

} // namespace headwater::show
