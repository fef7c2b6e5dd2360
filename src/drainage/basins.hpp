#pragma once

#include <memory>
#include <vector>

#include "drainage/routing.hpp"

namespace headwater::drainage {

using Basin = std::uint32_t;
inline constexpr Basin drained = 0;    ///< Every sample whose path ends at an outlet.
inline constexpr Basin void_basin = 1; ///< NoData.
inline constexpr Basin first_closed = 2;

/// Which pit each sample's water reaches, and which of those basins have since been joined.
class Basins {
  public:
    Basins(const Routing& routing, const Context& context);

    /// One more than the highest number.
    [[nodiscard]] Basin count() const { return static_cast<Basin>(joined_to_.size()); }
    /// Each sample's basin before any was joined.
    [[nodiscard]] const Basin* labels() const { return labels_.get(); }
    [[nodiscard]] bool is_joined(Basin basin) const { return joined_to_[basin] != basin; }

    /// The basin of which a sample is now part.
    [[nodiscard]] Basin find(Cell cell) { return root(labels_[cell]); }
    /// The same, quickly and from any thread, if nothing has been joined since `flatten`.
    [[nodiscard]] Basin of(Cell cell) const { return joined_to_[labels_[cell]]; }

    void join(Basin basin, Basin receiver) { joined_to_[basin] = receiver; }
    void flatten();

  private:
    Basin root(Basin basin);

    std::unique_ptr<Basin[]> labels_; // NOLINT(*-avoid-c-arrays): a vector would zero it, on one thread.
    std::vector<Basin> joined_to_;
};

} // namespace headwater::drainage
