#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "headwater/verify.hpp"

namespace headwater {

/// `ground.json`: what a later `verify` needs to know about the uncarved ground.
struct GroundRecord {
    int columns = 0;
    int rows = 0;
    std::optional<std::array<double, 2>> height_range; ///< The recipe's, in which an editor will save it again.
    std::vector<Fingerprint> fingerprints;
    std::uint64_t world = 0;
    /// The id that the folder's rivers.json still holds, if it was edited and baked where it lay; otherwise 0.
    std::uint64_t edited_from = 0;
};

[[nodiscard]] std::string ground_json(const GroundRecord& record);
/// Throws `InputError`.
[[nodiscard]] GroundRecord read_ground_record(const std::filesystem::path& file);

} // namespace headwater
