#pragma once

#include <ogr_api.h>

#include <span>
#include <utility>

#include "io/gdal_access.hpp"
#include "io/places/geometry.hpp"
#include "io/sketch/pieces.hpp"
#include "io/sketch_file.hpp"

namespace headwater {

[[nodiscard]] DrawnLine read_vector_sketch(const SketchFile& settings);
[[nodiscard]] DrawnLine read_csv_sketch(const SketchFile& settings);

using OgrFeature = std::unique_ptr<void, decltype(&OGR_F_Destroy)>;

/// Opens a local file of points, lines or polygons, or throws `InputError`. Needs a `GdalScope`.
[[nodiscard]] Dataset open_vector(const std::filesystem::path& file, std::string_view thing);
/// Every layer, or the one that the settings name with the recipe's `key`.
[[nodiscard]] std::vector<OGRLayerH> layers_to_read(const Dataset& dataset, const SketchFile& settings,
                                                    std::string_view key);

/// Whether the file is read as CSV.
[[nodiscard]] bool is_table(const std::filesystem::path& file);
/// Whether it is text, which must be parsed to its end before it can be counted, and is larger than this.
[[nodiscard]] bool is_text_over(const std::filesystem::path& file, std::uintmax_t megabytes);
/// The system that a file claims, or none if it claims degrees for points that cannot be.
[[nodiscard]] std::string believable_crs(const std::filesystem::path& file, const std::string& claimed,
                                         std::span<const Vec2> points);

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
