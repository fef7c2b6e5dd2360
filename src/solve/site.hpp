#pragma once

#include "solve/brief.hpp"

namespace headwater {

/// The uncarved ground across a channel. All are NaN where its middle has no ground.
struct CrossSection {
    double middle = 0;
    double edge = 0; ///< The lower of the two water's edges.
    double bank = 0; ///< The lower of the two banks, a width from the middle.
    double tilt = 0; ///< How far the two edges differ.
};
[[nodiscard]] CrossSection cross_section(Covered ground, Vec2 at, Vec2 left, double width);

/// A place that a line might pass. Prices are in metres of misfit, for a metre of river.
struct Site {
    float lowest_fit = 0;  ///< Water under this level lies in a cut.
    float highest_fit = 0; ///< Water over this level stands above its bank.
    float price = 0;       ///< All that does not depend on the water's level.

    /// Perching costs more than cutting: a cut is a valley, but a perched river is a canal between dykes.
    static constexpr float per_metre_perched = 3;

    /// The price with the water anywhere from `low` to `high`.
    [[nodiscard]] float price_for(float low, float high) const {
        return price + std::max(lowest_fit - high, 0.0F) + per_metre_perched * std::max(low - highest_fit, 0.0F);
    }
};

/// The sites to either side of a node, as far as `reach` metres.
class SitesAcross {
  public:
    SitesAcross(const Brief& brief, Vec2 node, Vec2 left, double width, double reach);

    /// `offset` is metres to the left.
    [[nodiscard]] Site at(double offset) const;

  private:
    const Brief* brief_;
    Vec2 node_;
    Vec2 left_;
    double width_;
    double height_;                     ///< Of the ground at the node.
    std::vector<std::size_t> segments_; ///< Of the guide, those that may be nearest to a site.
    bool by_water_;
};

/// Whether a channel here is inside the corridor, clear of kept ground and, unless it is meant not to be, on dry land.
[[nodiscard]] bool allows(const Brief& brief, Vec2 at, double width);

} // namespace headwater
