#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "headwater/verify.hpp"

namespace headwater {

/// Stations of one kind, from `first` to `last` inclusive.
struct KindRun {
    std::string river;
    std::size_t first = 0;
    std::size_t last = 0;
    Kind kind = Kind::open;
};

/// What the checks of a part need to know of the whole. Windows count on the part's own grid.
struct RimRecord {
    Window frame;               ///< The part with its rim, which the fingerprints cover.
    std::vector<Window> held;   ///< The part's samples.
    std::vector<KindRun> kinds; ///< Of the stations that are `overrun` only because they lie beyond the part.
    bool sea = false;           ///< The surface includes the sea.
};

/// `ground.json`: what a later `verify` needs to know about the uncarved ground.
struct GroundRecord {
    int columns = 0;
    int rows = 0;
    std::optional<std::array<double, 2>> height_range; ///< The recipe's, in which an editor will save it again.
    std::vector<Fingerprint> fingerprints;
    std::uint64_t world = 0;
    /// The id that the folder's rivers.json still holds, if it was edited and baked where it lay; otherwise 0.
    std::uint64_t edited_from = 0;
    std::optional<RimRecord> rim; ///< Only a part of a world has one.
};

[[nodiscard]] std::string ground_json(const GroundRecord& record);
/// Throws `InputError`.
[[nodiscard]] GroundRecord read_ground_record(const std::filesystem::path& file);

} // namespace headwater
