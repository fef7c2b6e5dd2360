#pragma once

#include <limits>

#include "headwater/context.hpp"
#include "headwater/heightmap.hpp"
#include "solve/brief.hpp"

namespace headwater {

/// What the survey knows at one point of its lattice.
struct SurveyPoint {
    float height = no_data;
    float floor = no_data; ///< The lowest ground nearby: the valley's floor.

    float offset = std::numeric_limits<float>::infinity(); ///< Metres from the guide.
    double along = 0;                                      ///< Metres along the guide to its nearest place.
};

/// A river's corridor, on a lattice of every few samples of the map that also runs past its edges.
class Survey {
  public:
    Survey(const Brief& brief, const Context& context);

    [[nodiscard]] const SparseGrid<SurveyPoint>& points() const { return points_; }
    /// The longer side of a lattice cell, in metres.
    [[nodiscard]] double spacing() const { return std::max(step_.x, step_.y); }
    /// Lattice point (0, 0) is the local origin, and its rows run north.
    [[nodiscard]] Vec2 local(int column, int row) const { return {column * step_.x, row * step_.y}; }
    [[nodiscard]] Vec2 index(Vec2 local) const { return {local.x / step_.x, local.y / step_.y}; }

  private:
    void survey_tile(Window tile, const Brief& brief);

    int stride_;
    Vec2 step_;
    double reach_;
    SparseGrid<SurveyPoint> points_;
};

} // namespace headwater
