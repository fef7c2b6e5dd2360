#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "headwater/recipe.hpp"
#include "io/places/geometry.hpp"

// Points, lines and polygons with their attributes, from a vector or CSV file.
namespace headwater {

struct MapFeature : GeometryParts {
    std::size_t number = 0; ///< Its place in its layer, from 1.
    /// Those that have a value. Names are in lower case, without a unit in brackets.
    std::vector<std::pair<std::string, std::string>> attributes;

    /// The value of the first of these attributes that it has; otherwise empty.
    [[nodiscard]] std::string attribute(std::initializer_list<std::string_view> names) const;
    /// Empty if it has none.
    [[nodiscard]] std::string name() const;
    /// Its name or its number, for a message.
    [[nodiscard]] std::string label() const;
};

struct FeatureLayer {
    std::string name;
    std::string crs; ///< WKT; empty if the file names none.
    std::vector<MapFeature> features;
    bool rows_of_points = false; ///< It is a table of x and y, whose rows may be the points of lines.
};

/// The layers that hold a chosen feature with a shape. A table's row of x and y is a point. Messages call the settings
/// `key`_layer and `key`_feature, or --layer if it is empty. Throws `InputError` with the file, the place and the
/// remedy.
[[nodiscard]] std::vector<FeatureLayer> read_features(const SketchFile& settings, std::string_view key);

/// Every point of a layer's features.
[[nodiscard]] std::vector<Vec2> points_of(const FeatureLayer& layer);
/// Replaces those points, in the same order.
void move_points(FeatureLayer& layer, std::span<const Vec2> points);

/// Features of one point each, in order, as lines: one for each run of a name if every name lasts for several points,
/// and otherwise one in all. A line has the attributes of its first point.
[[nodiscard]] std::vector<MapFeature> joined_points(std::span<const MapFeature> features);

} // namespace headwater
