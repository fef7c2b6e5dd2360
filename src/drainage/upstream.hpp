#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "drainage/lattice.hpp"

namespace headwater::drainage {

/// Gives each sample whose value is not yet `known` the value `inherit(sample, value of the next one downstream)`.
/// The ends of all paths must have their values.
template <typename Value, typename Known, typename Inherit>
void spread_upstream(const Lattice& lattice, std::span<const Direction> directions, std::span<Value> values,
                     Known known, Inherit inherit, const Context& context) {
    // Two threads may walk the same path, and then store the same values.
    const auto load = [values](Cell cell) { return std::atomic_ref(values[cell]).load(std::memory_order_relaxed); };
    lattice.for_each_row(context, "Finding basins", [&](int row) {
        std::vector<Direction> path;
        for (Cell start = lattice.cell(0, row), end = lattice.cell(0, row + 1); start < end; ++start) {
            Cell cell = start;
            Value value = load(cell);
            while (!known(value) && is_step(directions[cell])) {
                path.push_back(directions[cell]);
                cell = lattice.next(cell, directions[cell]);
                value = load(cell);
            }
            for (; !path.empty(); path.pop_back()) {
                cell = lattice.next(cell, opposite(path.back()));
                value = inherit(cell, value);
                std::atomic_ref(values[cell]).store(value, std::memory_order_relaxed);
            }
        }
    });
}

} // namespace headwater::drainage
