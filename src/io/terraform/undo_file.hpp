#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "headwater/terraform.hpp"
#include "io/terrain/stored_raster.hpp"
#include "terraform/cuts.hpp"

// The format is laid out in docs/terraform.md.
namespace headwater {

struct StoredBed {
    Riverbed bed;
    std::map<int, std::string> tiles; ///< Packed cuts, which stay packed unless an edit touches their tile.
};

/// A sample that lies under no bed. A few of them tell this map from another of its size.
struct Witness {
    int column = 0;
    int row = 0;
    double value = 0;
};

struct UndoData {
    TerrainFile reading; ///< What the file does not say about itself.
    int columns = 0;
    int rows = 0;
    SampleRange range;
    std::vector<Witness> witnesses;
    std::vector<StoredBed> beds;
    /// An edit that `beds` includes and that may not have reached the heightmap, and the names that it took out.
    std::vector<SampleChange> pending;
    std::vector<std::string> pending_reverts;
};

/// Empty data if there is no such file. Throws `InputError` for one that is damaged or of a later version.
[[nodiscard]] UndoData read_undo_file(const std::filesystem::path& file);
[[nodiscard]] std::string encoded(const UndoData& undo);

[[nodiscard]] std::string packed_cuts(std::span<const BedCut> cuts);
/// `file` is for messages.
[[nodiscard]] std::vector<BedCut> unpacked_cuts(const std::string& packed, std::size_t slots,
                                                const std::filesystem::path& file);

} // namespace headwater
