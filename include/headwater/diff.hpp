#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/report.hpp"
#include "headwater/world.hpp"

// What changed from one bake to another. Points are map points, and a signed change is the second less the first.
namespace headwater {

struct DiffOptions {
    static constexpr double greatest_tolerance = 1000;

    double tolerance = 0.01; ///< Metres. A height, place, width or depth must change by more to count.
};

/// One class of defect. A fault that both bakes have at about the same place is neither added nor gone.
struct CheckDiff {
    std::string name;
    std::optional<std::size_t> before; ///< Its faults; unset if the bake lacks the files that it measures.
    std::optional<std::size_t> after;
    std::vector<Fault> added;
    std::vector<Fault> gone;
};

enum class Change : std::uint8_t { added, removed, changed };
inline constexpr std::array<std::string_view, 3> change_names{"added", "removed", "changed"};
constexpr std::string_view name_of(Change change) { return change_names.at(static_cast<std::size_t>(change)); }

/// A part of a river that differs, with the greatest change of each quantity; 0 for one within the tolerance.
struct StretchDiff {
    double from = 0; ///< Metres from the source, in the second bake.
    double to = 0;
    Vec2 start;
    Vec2 end;
    double moved = 0; ///< Metres between the two lines.
    double level = 0;
    double width = 0;
    double depth = 0;
    double velocity = 0; ///< It counts from 1 %, as does the discharge.
    double discharge = 0;
    std::optional<std::array<Kind, 2>> kinds; ///< Before and after, at the first place where they differ.
};

struct RiverDiff {
    struct State {
        std::string name;
        double length = 0;
        Vec2 source;
        Vec2 end;
        Mouth mouth;
        std::string parent;
    };

    Change change = Change::changed;
    std::optional<State> before; ///< Unset if it was added.
    std::optional<State> after;  ///< Unset if it was removed.
    double source_moved = 0;
    double mouth_moved = 0;
    bool recarved = false; ///< Its carve's settings differ.
    std::vector<StretchDiff> stretches;
};

struct LakeDiff {
    struct State {
        std::string name;
        double level = 0;
        double area = 0;
        Box bounds;
        std::string outlet;
    };

    Change change = Change::changed;
    std::optional<State> before;
    std::optional<State> after;
    double level = 0;       ///< 0 within the tolerance.
    double shore_moved = 0; ///< The farthest that either shore lies from the other; 0 within the tolerance.
};

/// Changed samples of the finished ground that touch, by a side or a corner.
struct AreaDiff {
    Box bounds;      ///< Round its cells.
    double area = 0; ///< Square metres.
    double greatest = 0;
    Vec2 at;            ///< Of the greatest change.
    double lowered = 0; ///< Cubic metres.
    double raised = 0;
    double no_data = 0; ///< Square metres that are NoData in just one of the bakes.
};

struct FigureDiff {
    std::string name;
    std::string unit;             ///< Empty for a count.
    std::optional<double> before; ///< Unset if the bake has no such thing.
    std::optional<double> after;
};

struct Diff {
    std::vector<CheckDiff> checks; ///< Every check.
    std::vector<RiverDiff> rivers; ///< Only those that differ, as for the lakes.
    std::vector<LakeDiff> lakes;
    std::vector<AreaDiff> areas;          ///< The most earth moved first.
    std::vector<FigureDiff> figures;      ///< Every figure.
    bool sea_changed = false;             ///< Its level, or whether there is one.
    bool terrain_changed = false;         ///< Some bit of the uncarved ground.
    std::vector<std::string> water_files; ///< Those whose bytes differ, or that just one folder has.

    /// Whether the second bake has a fault where the first has none.
    [[nodiscard]] bool worse() const;
    /// Whether no fault, river, lake, area, sea level or file of the water differs.
    [[nodiscard]] bool same() const;
};

/// Compares two worlds on one grid, and what was measured of each. Throws `InputError` for two grids.
[[nodiscard]] Diff compare(const World& before, const Report& report_before, const World& after,
                           const Report& report_after, const DiffOptions& options = {}, const Context& context = {});

/// Verifies two baked folders afresh, and compares them. Throws `InputError` or `Cancelled`.
[[nodiscard]] Diff diff_folders(const std::filesystem::path& before, const std::filesystem::path& after,
                                const DiffOptions& options = {}, const Context& context = {});

/// All of a diff, in ASCII.
[[nodiscard]] std::string diff_json(const Diff& diff);

} // namespace headwater
