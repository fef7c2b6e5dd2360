#include "drainage/basins.hpp"

#include <atomic>
#include <numeric>

namespace headwater::drainage {
namespace {

/// Until a sample's basin is known, its label is this bit plus some sample downstream.
constexpr Basin link = 1U << 31U;

/// The number of each row's first pit, and then one more than the last pit's.
std::vector<Basin> number_pits(const Routing& routing) {
    std::vector<Basin> firsts{first_closed};
    for (int row = 0; row < routing.lattice.rows(); ++row) {
        Basin next = firsts.back();
        routing.lattice.for_each_marked(routing.directions, row, pit, [&](Cell) { ++next; });
        firsts.push_back(next);
    }
    return firsts;
}

void link_to_receivers(const Routing& routing, int row, Basin next_pit, std::span<Basin> labels) {
    const Lattice lattice = routing.lattice;
    for (Cell cell = lattice.cell(0, row), end = lattice.cell(0, row + 1); cell < end; ++cell) {
        const Direction direction = routing.directions[cell];
        if (is_step(direction)) {
            labels[cell] = link + lattice.next(cell, direction);
        } else if (direction == pit) {
            labels[cell] = next_pit++;
        } else {
            labels[cell] = direction == Drainage::none ? void_basin : drained;
        }
    }
}

/// Lets each link skip ahead within a band that starts at `first`. It has no branch to mispredict, as a walk down each
/// path has, and leaves those walks little to do.
void shorten_links(std::span<Basin> band, Cell first) {
    const auto size = static_cast<Cell>(band.size());
    const auto skip = [=](Cell cell) {
        const Cell target = band[cell] - link - first;
        band[cell] = band[target < size ? target : cell];
    };
    for (int round = 0; round < 2; ++round) {
        for (Cell cell = 0; cell < size; ++cell) {
            skip(cell);
        }
        for (Cell cell = size; cell-- > 0;) {
            skip(cell);
        }
    }
}

/// Two threads may walk the same path, and then store the same basin.
void follow_links(std::span<Basin> labels, Cell first, Cell end) {
    const auto load = [=](Cell cell) { return std::atomic_ref(labels[cell]).load(std::memory_order_relaxed); };
    for (Cell start = first; start < end; ++start) {
        Basin basin = load(start);
        while (basin >= link) {
            basin = load(basin - link);
        }
        Cell cell = start;
        for (Basin label = load(cell); label >= link; label = load(cell)) {
            std::atomic_ref(labels[cell]).store(basin, std::memory_order_relaxed);
            cell = label - link;
        }
    }
}

} // namespace

Basins::Basins(const Routing& routing, const Context& context)
    : labels_(std::make_unique_for_overwrite<Basin[]>(routing.lattice.size())) { // NOLINT(*-avoid-c-arrays)
    const Lattice& lattice = routing.lattice;
    const std::span labels(labels_.get(), lattice.size());
    const std::vector<Basin> first_pits = number_pits(routing);
    lattice.for_each_band(context, "Finding pits", [&](int first, int end) {
        for (int row = first; row < end; ++row) {
            link_to_receivers(routing, row, first_pits[row], labels);
        }
        shorten_links(labels.first(lattice.cell(0, end)).subspan(lattice.cell(0, first)), lattice.cell(0, first));
    });
    lattice.for_each_band(context, "Finding basins", [&](int first, int end) {
        follow_links(labels, lattice.cell(0, first), lattice.cell(0, end));
    });
    joined_to_.resize(first_pits.back());
    std::iota(joined_to_.begin(), joined_to_.end(), Basin{0});
}

void Basins::flatten() {
    for (Basin basin = first_closed; basin < count(); ++basin) {
        joined_to_[basin] = root(basin);
    }
}

Basin Basins::root(Basin basin) {
    while (is_joined(basin)) {
        joined_to_[basin] = joined_to_[joined_to_[basin]];
        basin = joined_to_[basin];
    }
    return basin;
}

} // namespace headwater::drainage
