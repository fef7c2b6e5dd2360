#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "headwater/hex_map.hpp"
#include "headwater/recipe.hpp"

namespace headwater {

/// How map editors number hexes by column and row: which rows (pointy tops) lie half a hex further east, or which
/// columns (flat tops) half a hex further south.
enum class HexOffset : std::uint8_t { odd, even };

[[nodiscard]] Hex hex_in(int column, int row, HexOffset offset, const HexLayout& layout);
[[nodiscard]] std::array<int, 2> column_and_row(Hex hex, HexOffset offset, const HexLayout& layout);

/// A CSV file with a row for each hex.
struct HexFile {
    std::filesystem::path file;
    std::optional<HexOffset> offset; ///< If set, it gives columns and rows instead of q and r.
};

/// A `[hexes]` table and the rivers that go with it. The seed, the sea and the rest are in `Recipe::solve`.
struct HexRecipe {
    std::variant<HexRelief, HexFile> heights;
    HexLayout layout;
    double cell_size = HexSettings().cell_size;
    double exponent = HexSettings().exponent;
    double roughness = HexSettings().roughness;
    int subhexes = 12; ///< How many lie across a hex, on its sheet for the table.
    std::vector<FixedRiver> fixed;

    [[nodiscard]] const HexFile* file() const { return std::get_if<HexFile>(&heights); }
    [[nodiscard]] std::optional<HexOffset> offset() const { return file() != nullptr ? file()->offset : std::nullopt; }
};

/// Gathers them from all the recipe's tables. Throws `InputError` if it has no `[hexes]`.
[[nodiscard]] HexSettings hex_settings(const Recipe& recipe);

/// Reads or generates a recipe's heights and solves them. Given the `hexes.json` that a solve wrote, or the
/// `rivers.json` beside it, it loads that solve instead, and refuses one that is edited or not this recipe's.
/// Throws `InputError` or `Cancelled`.
[[nodiscard]] HexMap open_hex_map(const Recipe& recipe, const std::optional<std::filesystem::path>& saved = {},
                                  const Context& context = {});

} // namespace headwater
