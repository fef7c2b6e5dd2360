#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/centreline.hpp"
#include "headwater/disk.hpp"
#include "headwater/report.hpp"
#include "headwater/world.hpp"
#include "io/show/chart.hpp"

// The parts of report.html. Each function returns markup.
namespace headwater::show {

/// The width of the page's column, in CSS pixels.
inline constexpr double page_width = 1000;

[[nodiscard]] std::string verdict_of(const Report& report);
[[nodiscard]] std::string notices_section(const std::vector<std::string>& notices);
/// The document round `body`.
[[nodiscard]] std::string whole_page(const Report& report, std::string_view body);

/// A fault that has a row and a marker.
struct Listed {
    std::size_t number = 0;
    const Check* check = nullptr;
    const Fault* fault = nullptr;
};

/// The largest faults of each check, numbered from 1 in the report's order.
[[nodiscard]] std::vector<Listed> listed_faults(const Report& report);
[[nodiscard]] std::string checks_part(const Report& report, std::span<const Listed> listed);

/// Cubic metres moved beside each station of a river.
struct Earthworks {
    Series cut;
    Series fill;
};

/// One for each river. Every changed sample counts once, at the station nearest to it.
[[nodiscard]] std::vector<Earthworks> earthworks_of(const World& world, std::span<const Centreline> rivers);
/// Adds those of another part of the same world.
void add_earthworks(std::span<Earthworks> all, const World& world, std::span<const Centreline> rivers);

/// Where a cross-section is drawn.
struct Section {
    std::size_t station = 0;
    std::string reason;
    std::string letter;
};

/// A river that is shown in full.
struct Study {
    const Centreline* line = nullptr;
    const Earthworks* earthworks = nullptr;
    std::vector<Section> sections;
};

/// The numbers of the rivers to show in full: those with faults first, and then the longest.
[[nodiscard]] std::vector<std::size_t> studied_rivers(const Report& report, std::span<const Centreline> rivers);

/// What the page is drawn from. A world that is too large to hold gives less than all of itself.
struct PageSources {
    const World* world = nullptr; ///< It needs its old heights only along the studied rivers.
    std::span<const Centreline> rivers;
    std::span<const Earthworks> earthworks;
    const World* mapped = nullptr;         ///< What the maps show, which may be coarser.
    const SparseHeights* levels = nullptr; ///< Its `water_levels`.
    /// If set, it gives the `water_levels` of `world` across a station. Otherwise those of `mapped` serve.
    std::function<SparseHeights(const Station&)> levels_across;
    std::span<const FoundPlace> places;
};
[[nodiscard]] std::string page_body(const PageSources& sources, const Report& report, const Context& context);

[[nodiscard]] std::string rivers_part(std::span<const Centreline> rivers, std::span<const Earthworks> earthworks,
                                      std::span<const Study> studies);
/// A summary, and the tables of lakes, junctions and mouths.
[[nodiscard]] std::string network_part(const Solution& solution, const Figures& figures);

/// A row for each place where a road meets water.
[[nodiscard]] std::string crossings_part(const Solution& solution);

/// From source to mouth.
[[nodiscard]] std::vector<Section> choose_sections(const World& world, const Centreline& line,
                                                   const Earthworks& earthworks);
[[nodiscard]] std::string sections_part(const PageSources& sources, const SparseHeights& mapped_levels,
                                        const Study& study);

[[nodiscard]] std::string profile_part(const World& world, const Study& study, std::span<const Listed> listed);
/// The water's surface from source to mouth, small enough for a table's cell.
[[nodiscard]] std::string thumbnail_profile(const Centreline& line);

[[nodiscard]] std::string map_part(const World& world, const SparseHeights& levels, std::span<const Study> studies,
                                   const Report& report, std::span<const Listed> listed,
                                   std::span<const FoundPlace> places, const Context& context);
[[nodiscard]] std::string earthworks_map_part(const World& world, const Context& context);

} // namespace headwater::show
