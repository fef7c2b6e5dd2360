#pragma once

#include <memory>

#include "headwater/flood.hpp"
#include "headwater/query.hpp"

namespace headwater {

/// A `WorldQuery` that also answers with the rivers risen. Any threads may ask at once, and copies share one map.
class FloodQuery {
  public:
    /// Maps every flood up to `greatest_rise`, so that no question costs more than a look-up. The world must outlive
    /// it, unchanged.
    explicit FloodQuery(const World& world, double greatest_rise = usual_greatest_rise, const Context& context = {});
    explicit FloodQuery(const World&& world, double greatest_rise = 0, const Context& context = {}) = delete;

    [[nodiscard]] double greatest_rise() const { return first_ ? first_->greatest : 0; }

    /// At a rise of 0, it is `WorldQuery`'s reading. Above that, it has the depths of `flood_by_rise` and a level
    /// between theirs, but never less water than at 0. The flow stays the bake's own.
    /// Throws `InputError` for a rise that is not in the map.
    [[nodiscard]] Reading at(Vec2 point, double rise) const;

  private:
    const Heightmap* ground_;
    std::shared_ptr<const FirstFlood> first_; ///< Unset if the greatest rise is 0.
    WorldQuery unrisen_;
};

} // namespace headwater
