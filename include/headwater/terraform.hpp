#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/recipe.hpp"

// Lowers a riverbed into a heightmap file, in place and with no solver, and takes it out again.
// Each function throws `InputError` with the file, the cause and the remedy.
namespace headwater {

struct BedPoint {
    Vec2 at;
    std::optional<double> z;     ///< Metres; the depth is measured from it. Default: from the ground.
    std::optional<double> width; ///< Metres, bank to bank. Default: that of the points before and after.

    friend bool operator==(const BedPoint&, const BedPoint&) = default;
};

/// Straight from point to point, with its corners rounded.
struct Spline {
    std::vector<BedPoint> points;
    std::string crs; ///< WKT. If empty, the points are in the heightmap's own system, as a recipe's are.

    friend bool operator==(const Spline&, const Spline&) = default;
};

struct BedSettings {
    std::optional<double> width; ///< Metres. It overrides the width of every point.
    double depth = 2;            ///< Metres, on the line.
    double bank_sharpness = 2;   ///< 1 gives a V, 2 a parabola, and more a flat floor with steep banks.
    double excess = 0;           ///< Metres added to each side of the width.
    int smoothing = 0;           ///< Passes of blur.

    friend bool operator==(const BedSettings&, const BedSettings&) = default;
};

struct Riverbed {
    std::string name; ///< Any text.
    Spline spline;
    BedSettings settings;

    friend bool operator==(const Riverbed&, const Riverbed&) = default;
};

enum class EditMode : std::uint8_t { report, apply };

/// What an edit does to the file as it stands. Places are in the heightmap's own system.
struct TerraformReport {
    std::vector<std::string> reverted; ///< The names taken out, or the one that is replaced.
    std::size_t lowered = 0;           ///< Samples.
    std::size_t raised = 0;            ///< Samples, back to their old height or to another bed.
    double greatest_lowering = 0;      ///< Metres.
    double cut = 0;                    ///< Cubic metres.
    double fill = 0;                   ///< Cubic metres.
    Box changed;                       ///< Round the samples that are lowered or raised.
    std::vector<Vec2> kept;            ///< Samples under the names in `reverted` that were sculpted since, and stay.
    std::filesystem::path undo_file;
};

/// Replaces any bed of the same name. What `heightmap` leaves unset is taken from the undo data, and its `resample`
/// is ignored. While another job edits the file, it waits.
TerraformReport terraform(const TerrainFile& heightmap, const Riverbed& bed, EditMode mode,
                          const Context& context = {});

TerraformReport revert(const TerrainFile& heightmap, const std::string& name, EditMode mode,
                       const Context& context = {});
TerraformReport revert_all(const TerrainFile& heightmap, EditMode mode, const Context& context = {});

/// The beds that can be reverted, oldest first, with their points in the heightmap's own system.
[[nodiscard]] std::vector<Riverbed> stored_riverbeds(const std::filesystem::path& heightmap);

/// A line in a vector or CSV file, with any heights and widths that the file gives.
[[nodiscard]] Spline read_spline(const SketchFile& file, const Context& context = {});

} // namespace headwater
