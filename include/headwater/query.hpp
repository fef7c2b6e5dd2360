#pragma once

#include <memory>

#include "headwater/reading.hpp"
#include "headwater/world.hpp"

namespace headwater {

struct Scene;

/// Answers what a flat world holds at any point, as its water mesh and its flow map show it. Any threads may ask at
/// once, and copies share one index.
class WorldQuery {
  public:
    /// Indexes the rivers, and finds what lies under the lakes and the sea. The world must outlive it, unchanged.
    explicit WorldQuery(const World& world);
    explicit WorldQuery(const World&& world) = delete;

    /// At a map point. Over a tunnel it is dry. Off the map and beside NoData, it is dry and the height is NaN.
    [[nodiscard]] Reading at(Vec2 point) const;

  private:
    std::shared_ptr<const Scene> scene_;
};

} // namespace headwater
