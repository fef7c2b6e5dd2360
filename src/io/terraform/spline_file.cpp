#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "headwater/terraform.hpp"
#include "io/crs.hpp"
#include "io/input_file.hpp"
#include "io/places/features.hpp"
#include "io/sketch/csv_table.hpp"
#include "io/sketch/pieces.hpp"

namespace headwater {
namespace {

struct SplinePiece {
    std::string label;
    std::vector<BedPoint> points;
};

/// One number, or a list: GDAL's "(2:4,6)", JSON's "[4, 6]", or numbers between spaces or semicolons.
std::vector<double> numbers_of(const std::filesystem::path& file, const MapFeature& feature,
                               std::initializer_list<std::string_view> names) {
    const std::string text = feature.attribute(names);
    const std::size_t start = text.starts_with('(') ? text.find(':') + 1 : 0;
    const bool bracketed = start > 0 || text.starts_with('[');
    const CPLStringList words(CSLTokenizeString2(text.substr(start).c_str(), bracketed ? "[]), " : "; ", 0));
    std::vector<double> numbers;
    for (int i = 0; i < words.size(); ++i) {
        if (const std::optional<double> number = number_in(words[i])) {
            numbers.push_back(*number);
        } else if (i != 1 || lower_case(words[i]) != "m") {
            refuse(file, fmt::format(R"(feature {} has the {} "{:.40}". Write it as a plain number of metres.)",
                                     feature.label(), *names.begin(), text));
        }
    }
    return numbers;
}

void add_spline_points(const std::filesystem::path& file, const MapFeature& feature, std::span<const Vec3> line,
                       std::vector<BedPoint>& points) {
    const std::vector<double> widths = numbers_of(file, feature, {"width", "widths", "width_m", "w"});
    // A line's own attribute may be any height along it, so only a point's counts.
    const std::vector<double> heights =
        feature.lines.empty() ? numbers_of(file, feature, {"z", "z_m", "elevation", "ele", "alt", "altitude"})
                              : std::vector<double>();
    if ((widths.size() > 2 && widths.size() != line.size()) || heights.size() > 1) {
        refuse(file, fmt::format("feature {} has {} points, {} widths and {} heights. Give one width, one for each "
                                 "end or one for each point, and at most one height a point.",
                                 feature.label(), line.size(), widths.size(), heights.size()));
    }
    for (std::size_t i = 0; i < line.size(); ++i) {
        BedPoint& point = points.emplace_back(BedPoint{.at = line[i].plan()});
        if (const double z = heights.empty() ? line[i].z : heights[0]; !std::isnan(z)) {
            point.z = z;
        }
        if (widths.size() == 1 || widths.size() == line.size()) {
            point.width = widths[std::min(i, widths.size() - 1)];
        } else if (!widths.empty() && (i == 0 || i + 1 == line.size())) {
            point.width = i == 0 ? widths.front() : widths.back();
        }
    }
}

bool has_lines(const FeatureLayer& layer) {
    return std::ranges::any_of(layer.features, [](const MapFeature& feature) { return !feature.lines.empty(); });
}

/// The lines if there are any, and otherwise the points in order.
std::vector<SplinePiece> spline_pieces(const std::filesystem::path& file, const FeatureLayer& layer) {
    std::vector<SplinePiece> pieces;
    if (has_lines(layer)) {
        for (const MapFeature& feature : layer.features) {
            for (const std::vector<Vec3>& line : feature.lines) {
                add_spline_points(file, feature, line, pieces.emplace_back(SplinePiece{feature.label(), {}}).points);
            }
        }
        return pieces;
    }
    std::vector<BedPoint> points;
    for (const MapFeature& feature : layer.features) {
        add_spline_points(file, feature, feature.points, points);
    }
    auto next = points.begin();
    for (const MapFeature& run : joined_points(layer.features)) {
        const auto first = std::exchange(next, next + std::ssize(run.lines.front()));
        pieces.push_back({run.label(), {first, next}});
    }
    return pieces;
}

/// Joins the pieces end to end, as a sketch's are.
std::vector<BedPoint> joined_spline(const SketchFile& file, const std::vector<SplinePiece>& pieces) {
    Pieces in_plan({.file = file.file});
    std::map<std::pair<double, double>, BedPoint> by_place;
    for (const SplinePiece& piece : pieces) {
        in_plan.start(piece.label);
        for (const BedPoint& point : piece.points) {
            in_plan.add(point.at);
            by_place.emplace(std::pair(point.at.x, point.at.y), point);
        }
    }
    const std::vector<Vec2> line = in_plan.line();
    if (pieces.size() == 1) {
        return pieces.front().points;
    }
    std::vector<BedPoint> points(line.size());
    std::ranges::transform(line, points.begin(), [&](Vec2 at) { return by_place.at({at.x, at.y}); });
    return points;
}

} // namespace

Spline read_spline(const SketchFile& file, const Context& context) {
    std::vector<FeatureLayer> layers = read_features(file, "sketch");
    if (std::ranges::any_of(layers, has_lines)) {
        std::erase_if(layers, [](const FeatureLayer& layer) { return !has_lines(layer); });
    }
    if (layers.empty()) {
        refuse(file.file, "holds no line. Draw the spline as a line, or as points in order.");
    }
    if (layers.size() > 1) {
        std::vector<std::string> names(layers.size());
        std::ranges::transform(layers, names.begin(), &FeatureLayer::name);
        refuse(file.file, fmt::format("has lines in several layers: {}. Choose one with --sketch-layer or "
                                      "--sketch-feature.",
                                      listed(names)));
    }
    const FeatureLayer& layer = layers.front();
    Spline spline{joined_spline(file, spline_pieces(file.file, layer)), layer.crs};
    // KML, DXF and 3D shapefiles give a flat drawing a z of 0. Taken at its word, that would cut down to sea level.
    const bool flat = layer.features.front().attribute({"z"}).empty() &&
                      std::ranges::all_of(spline.points, [](const BedPoint& point) { return point.z == 0; });
    if (flat) {
        context.notice(fmt::format("every z in {} is 0, as in a flat drawing, so the depth is measured from the "
                                   "ground. For a spline at sea level, give its points a column named z.",
                                   file.file.string()));
    }
    const double metres_a_height = facts_of(layer.crs).metres_a_height.value_or(1);
    for (BedPoint& point : spline.points) {
        point.z = point.z && !flat ? std::optional(*point.z * metres_a_height) : std::nullopt;
    }
    return spline;
}

} // namespace headwater
