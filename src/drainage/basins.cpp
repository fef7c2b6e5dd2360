#include "drainage/basins.hpp"

#include <numeric>

#include "drainage/upstream.hpp"

namespace headwater::drainage {

Basins::Basins(const Routing& routing, const Context& context)
    : labels_(std::make_unique_for_overwrite<Basin[]>(routing.lattice.size())) { // NOLINT(*-avoid-c-arrays)
    constexpr Basin unknown = std::numeric_limits<Basin>::max();
    const Lattice& lattice = routing.lattice;
    const std::span labels(labels_.get(), lattice.size());
    lattice.for_each_row(context, "Finding pits", [&](int row) {
        std::ranges::transform(routing.directions.subspan(lattice.cell(0, row), lattice.columns()),
                               &labels[lattice.cell(0, row)], [](Direction direction) {
                                   const Basin end = direction == Drainage::none ? void_basin : drained;
                                   return is_step(direction) ? unknown : end;
                               });
    });
    Basin count = first_closed;
    for (int row = 0; row < lattice.rows(); ++row) {
        lattice.for_each_marked(routing.directions, row, pit, [&](Cell cell) { labels[cell] = count++; });
    }
    spread_upstream(
        lattice, routing.directions, labels, [](Basin basin) { return basin != unknown; },
        [](Cell, Basin below) { return below; }, context);
    joined_to_.resize(count);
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
