#pragma once

#include <ogr_api.h>

#include <memory>
#include <utility>

#include "io/sketch/pieces.hpp"
#include "io/sketch_file.hpp"

namespace headwater {

[[nodiscard]] DrawnLine read_vector_sketch(const SketchFile& settings);
[[nodiscard]] DrawnLine read_csv_sketch(const SketchFile& settings);

using Geometry = std::unique_ptr<void, decltype(&OGR_G_DestroyGeometry)>;

/// Gathers geometries: the lines if there are any, and otherwise the points, in order, as one line.
class Shapes {
  public:
    explicit Shapes(const SketchFile& settings);

    /// The geometry may be null.
    void add(OGRGeometryH geometry, const std::vector<std::string>& attributes, const std::string& label);
    /// How many points it holds in lines, and how many on their own.
    [[nodiscard]] std::pair<std::size_t, std::size_t> counts() const { return {lines_.size(), points_.size()}; }
    [[nodiscard]] std::vector<Vec2> line() const {
        return (lines_.size() == 0 && points_.size() > 0 ? points_ : lines_).line();
    }

  private:
    Pieces lines_;
    Pieces points_;
};

} // namespace headwater
