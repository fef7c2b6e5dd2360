#pragma once

#include <optional>
#include <queue>

#include "flood/gauges.hpp"
#include "flood/runoff.hpp"

namespace headwater {

/// Makes a first-flood map, lowest rise first, so that it can stop at any rise and go on from there.
class Rising {
  public:
    /// The world and the context must outlive it.
    Rising(const World& world, double greatest, const Context& context);

    /// Afterwards every sample that floods by `rise` has its value. Some that flood later have theirs too.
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

    [[nodiscard]] Gauges::Reading reading_at(int column, int row) const;
    void survey(Window square);
    void spill_from(Front front);

    const World* world_;
    const Context* context_;
    FirstFlood map_;
    std::optional<Gauges> gauges_;
    std::optional<Runoff> runoff_;
    std::priority_queue<Front, std::vector<Front>, std::greater<>> waiting_; ///< For the water to rise to them.
    std::vector<Front> running_;                                             ///< Already under its level.
};

} // namespace headwater
