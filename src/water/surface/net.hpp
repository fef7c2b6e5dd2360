#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/triangulation.hpp"
#include "water/memory.hpp"
#include "water/surroundings.hpp"

namespace headwater {

/// All pegs, snapped to a lattice and sorted into squares. Their order depends only on their positions.
struct Net {
    /// East and north of the map's corner, in squares.
    using Address = std::pair<int, int>;

    struct Square {
        Address address;
        Run pegs;
        std::vector<std::uint32_t> strings; ///< Those that start in it.
        Box round_strings;
        double longest_string = 0; ///< Of those with either end in it.
        std::vector<Triangle> triangles;
    };

    double unit = 0; ///< Of the lattice, in metres.
    double square_size = 0;
    double longest_string = 0;
    std::vector<Peg> pegs;
    std::vector<std::uint64_t> hashes; ///< By peg.
    std::vector<Pegs::String> strings; ///< Where two cross, the first holds.
    std::vector<Square> squares;       ///< In order: those that have pegs.

    [[nodiscard]] LatticePoint on_lattice(Vec2 point) const;
    [[nodiscard]] Vec2 off_lattice(LatticePoint point) const;
    [[nodiscard]] bool has_peg_at(Vec2 point) const;
    [[nodiscard]] Box bounds(const Square& square) const;
    /// In order.
    [[nodiscard]] std::vector<std::uint32_t> pegs_in(const Box& box) const;
    /// In order: those whose own box overlaps this one.
    [[nodiscard]] std::vector<std::uint32_t> strings_in(const Box& box) const;
    [[nodiscard]] std::vector<Peg> copies_of(std::span<const std::uint32_t> numbers) const;
};

/// The place of a number in a sorted list that has it.
inline std::uint32_t place_in(std::span<const std::uint32_t> numbers, std::uint32_t number) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(numbers, number) - numbers.begin());
}

/// Of the pegs that fall on one point, the first in the water is kept.
[[nodiscard]] Net net_of(const Scene& scene, const Surroundings& surroundings, const Pegs& pegs, int cells_a_square);

/// Triangulates each square, and keeps what is water.
void stretch(Net& net, const Scene& scene, const Surroundings& surroundings, WaterMemory& memory,
             const Context& context);

/// Makes a piece of each square's triangles, and welds the pieces.
[[nodiscard]] Mesh mesh_of(const Net& net, const Scene& scene, const Surroundings& surroundings, WaterMemory& memory,
                           const Context& context);

} // namespace headwater
