#include "headwater/hex_recipe.hpp"

namespace headwater {
namespace {

/// How many hexes further along its line the numbering of this row, or column, starts than that of line 0.
int offset_shift(int line, HexOffset offset) { return (line + (offset == HexOffset::even ? 1 : 0)) >> 1; }

} // namespace

Hex hex_in(int column, int row, HexOffset offset, const HexLayout& layout) {
    return layout.flat_top ? Hex{column, row - offset_shift(column, offset)}
                           : Hex{column - offset_shift(row, offset), row};
}

std::array<int, 2> column_and_row(Hex hex, HexOffset offset, const HexLayout& layout) {
    return layout.flat_top ? std::array{hex.q, hex.r + offset_shift(hex.q, offset)}
                           : std::array{hex.q + offset_shift(hex.r, offset), hex.r};
}

} // namespace headwater
