#pragma once

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <string>

#include "headwater/hex.hpp"

// The pieces of hexes.json and hex.json. They are laid out by hand, so that each record has a line.
namespace headwater::hex_json {

inline std::string centimetres(double metres) { return fmt::format("{}", std::round(metres * 100) / 100 + 0.0); }
inline std::string or_null(std::optional<double> number) { return number ? fmt::format("{}", *number) : "null"; }
inline std::string pair_of(Hex hex) { return fmt::format("[{}, {}]", hex.q, hex.r); }
inline std::string pair_of(Vec2 point) { return fmt::format("[{}, {}]", centimetres(point.x), centimetres(point.y)); }
inline const char* top_word(const HexLayout& layout) { return layout.flat_top ? "flat" : "pointy"; }

std::string joined(const auto& items, const auto& write, std::string_view between) {
    std::string text;
    for (const auto& item : items) {
        text += text.empty() ? "" : between;
        text += write(item);
    }
    return text;
}

std::string on_one_line(const auto& items, const auto& write) { return '[' + joined(items, write, ", ") + ']'; }

std::string one_a_line(const auto& items, const auto& write) {
    return items.empty() ? "[]" : "[\n    " + joined(items, write, ",\n    ") + "\n  ]";
}

} // namespace headwater::hex_json
