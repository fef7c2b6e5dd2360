#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "headwater/hex_recipe.hpp"
#include "io/output_folder.hpp"

// The coarse solve of a hex world, as files. docs/hex-files.md describes them.
namespace headwater {

namespace hex_files {
inline constexpr const char* record = "hexes.json";
inline constexpr const char* solve = "hexes.bin";
inline constexpr const char* overview = "hexes.svg";
inline constexpr const char* table = "hex.json";
inline constexpr const char* sheet = "hex.svg";
} // namespace hex_files

/// hexes.json lists the hexes of a map with no more than these, and hexes.svg draws them.
inline constexpr std::size_t most_hexes_listed = 10'000;

[[nodiscard]] std::size_t count_hexes(const HexHeights& heights);
/// Those that the map has, row by row.
[[nodiscard]] std::vector<Hex> hexes_of(const HexHeights& heights);

/// The text of hexes.json.
[[nodiscard]] std::string hex_map_json(const HexMap& map, std::optional<HexOffset> offset);
/// The members of one hex's record there, with no braces.
[[nodiscard]] std::string hex_members_json(const HexMap& map, Hex hex, std::optional<HexOffset> offset);

/// A hash of all that a recipe's solve is made from. Its file of heights is read, but not parsed.
[[nodiscard]] std::uint64_t hex_source_hash(const Recipe& recipe);

/// Stages hexes.json and hexes.bin. The second vouches for the first, and for a rivers.json that is staged already.
void write_hex_solve(const OutputFolder& out, const HexMap& map, const Recipe& recipe, std::uint64_t source_hash);

/// `named` is hexes.json or a file beside it. Throws `InputError` unless they are unedited and this recipe's.
[[nodiscard]] HexMap read_hex_solve(const std::filesystem::path& named, const Recipe& recipe);

} // namespace headwater
