#pragma once

#include <memory>
#include <queue>

#include "flood/gauges.hpp"
#include "flood/runoff.hpp"

namespace headwater {

/// At a sample that the water has reached.
inline double depth_under(const FirstFlood& map, int column, int row, double ground, float rise) {
    return map.reference.at(column, row) - ground + static_cast<double>(map.share.at(column, row)) * rise;
}

/// Throws `InputError` unless a map up to `greatest` holds the rise.
void require_mapped(double rise, double greatest);

/// Makes a first-flood map, lowest rise first, so that it can stop at any rise and go on from there.
///
/// In strict order, each step would be somewhere else on the map and miss the cache. So the tile with the lowest
/// waiting sample runs a little ahead, and a sample is lowered again if a better way to it turns up.
class Rising {
  public:
    /// The world and the context must outlive it.
    Rising(const World& world, double greatest, const Context& context);

    /// Afterwards every sample that floods by `rise` has its value. Higher values may still fall.
    void raise_to(double rise);

    [[nodiscard]] const FirstFlood& map() const& { return map_; }
    [[nodiscard]] FirstFlood map() && { return std::move(map_); }

  private:
    struct Front {
        float rise = 0;
        int column = 0;
        int row = 0;

        friend bool operator>(const Front& a, const Front& b) { return a.rise > b.rise; }
    };

    using Fronts = std::priority_queue<Front, std::vector<Front>, std::greater<>>;

    [[nodiscard]] Fronts& tile_of(Front front);
    void wait(Front front);
    void run_tile(Front lowest);
    [[nodiscard]] Gauges::Reading reading_at(int column, int row) const;
    void survey(Window square);
    void spill_from(Front front);

    const World* world_;
    const Context* context_;
    FirstFlood map_;
    // Unset where nothing can rise.
    std::unique_ptr<Gauges> gauges_;
    std::unique_ptr<Runoff> runoff_;
    Window tiles_;
    std::vector<Fronts> waiting_; ///< In each tile, for the water to rise to them.
    Fronts lowest_;               ///< The first of each of those, among others that no longer are.
    std::vector<Front> running_;  ///< Already under its level, in the tile at hand.
};

} // namespace headwater
