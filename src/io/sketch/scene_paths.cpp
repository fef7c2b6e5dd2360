#include "io/sketch/scene_paths.hpp"

#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/input_file.hpp"
#include "io/sketch/csv_table.hpp"
#include "io/sketch/pieces.hpp"
#include "io/sketch/scene_text.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

constexpr std::uintmax_t most_scene_megabytes = 200;
constexpr std::size_t most_scene_points = 5'000'000;
/// Metres between a Bézier curve and the line that stands for it.
constexpr double curve_slack = 0.02;
constexpr int most_steps_a_curve = 64;

struct NodeTransform {
    std::array<Vec3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vec3 shift;

    [[nodiscard]] Vec3 of(Vec3 p) const { return Vec3{dot(rows[0], p), dot(rows[1], p), dot(rows[2], p)} + shift; }

    [[nodiscard]] NodeTransform after(const NodeTransform& inner) const {
        NodeTransform both{.shift = of(inner.shift)};
        std::ranges::transform(rows, both.rows.begin(), [&](Vec3 row) {
            return inner.rows[0] * row.x + inner.rows[1] * row.y + inner.rows[2] * row.z;
        });
        return both;
    }
};

class ScenePaths {
  public:
    explicit ScenePaths(const std::filesystem::path& file)
        : file_(file), sections_(scene_sections(read_whole_file(file, most_scene_megabytes), file)) {
        std::map<std::string, const SceneSection*> resources;
        bool has_nodes = false;
        for (const SceneSection& section : sections_) {
            if (section.kind == "sub_resource") {
                resources[inside_of(section.value("id"))] = &section;
            } else if (section.kind == "node") {
                has_nodes = true;
                add_node(section, resources);
            }
        }
        for (const SceneSection& section : sections_) {
            if (!has_nodes) {
                add_path(section, section, {},
                         section.kind == "resource" ? file.stem().string() : inside_of(section.value("id")));
            }
        }
    }

    FeatureLayer layer;

  private:
    [[noreturn]] void refuse_at(const SceneSection& section, std::string_view problem) const {
        refuse(file_, fmt::format("line {}: {}.", section.line, problem));
    }

    /// They come in groups of `group`.
    [[nodiscard]] std::vector<double> numbers_in(const SceneSection& section, std::string_view value,
                                                 std::size_t group) const {
        const CPLStringList words(CSLTokenizeString2(inside_of(value).c_str(), ", \r\n", 0));
        std::vector<double> numbers;
        numbers.reserve(static_cast<std::size_t>(words.size()));
        for (int i = 0; i < words.size(); ++i) {
            numbers.push_back(number_in(words[i]).value_or(std::nan("")));
        }
        if (numbers.size() % group != 0 || !std::ranges::all_of(numbers, [](double n) { return std::abs(n) <= 1e9; })) {
            refuse_at(section,
                      fmt::format("{:.40} does not hold usable numbers in groups of {}. Save the scene again in "
                                  "Godot",
                                  value, group));
        }
        return numbers;
    }

    NodeTransform place_node(const SceneSection& node, const std::string& name) {
        NodeTransform transform;
        if (const std::vector<double> n = numbers_in(node, node.value("transform"), 12); !n.empty()) {
            transform = {{{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}}}, {n[9], n[10], n[11]}};
        }
        const std::string parent = inside_of(node.value("parent"));
        if (parent.empty()) {
            if (const auto origin = numbers_in(node, node.value("metadata/headwater_origin"), 2); !origin.empty()) {
                origin_ = {origin[0], origin[1]};
            }
            layer.crs = inside_of(node.value("metadata/headwater_crs"));
            return placed_["."] = transform;
        }
        if (node.value("top_level") != "true" && inside_of(node.value("type")) != "Node") {
            transform = placed_[parent].after(transform);
        }
        return placed_[parent == "." ? name : parent + '/' + name] = transform;
    }

    void add_node(const SceneSection& node, const std::map<std::string, const SceneSection*>& resources) {
        const std::string name = inside_of(node.value("name"));
        const NodeTransform transform = place_node(node, name);
        const std::string_view curve = node.value("curve");
        if (curve.starts_with("ExtResource") && inside_of(node.value("type")) == "Path3D") {
            refuse_at(node,
                      fmt::format("the curve of '{}' is in another file. Choose Make Unique on it in Godot, or give "
                                  "that .tres file",
                                  name));
        }
        if (const auto found = resources.find(inside_of(curve));
            curve.starts_with("SubResource") && found != resources.end()) {
            add_path(node, *found->second, transform, name);
        }
    }

    /// For each point, its handle in, its handle out and itself, as map points.
    [[nodiscard]] std::vector<std::array<Vec3, 3>> controls_of(const SceneSection& curve,
                                                               const NodeTransform& transform) const {
        const std::string_view data = curve.value("_data");
        const std::string_view points = data.substr(std::min(data.size(), data.find("\"points\"")));
        const std::size_t list = points.find("Vector3Array");
        if (list > points.find('(')) {
            return {};
        }
        const std::vector<double> n = numbers_in(curve, points.substr(std::min(list, points.size())), 9);
        std::vector<std::array<Vec3, 3>> controls;
        const auto on_map = [&](Vec3 own) {
            const Vec3 p = transform.of(own);
            return Vec3{origin_.x + p.x, origin_.y - p.z, p.y};
        };
        for (std::size_t i = 0; i < n.size(); i += 9) {
            const Vec3 at{n[i + 6], n[i + 7], n[i + 8]};
            controls.push_back({on_map(at + Vec3{n[i], n[i + 1], n[i + 2]}),
                                on_map(at + Vec3{n[i + 3], n[i + 4], n[i + 5]}), on_map(at)});
        }
        return controls;
    }

    void add_path(const SceneSection& node, const SceneSection& curve, const NodeTransform& transform,
                  const std::string& name) {
        const auto controls = controls_of(curve, transform);
        if (controls.size() < 2) {
            return;
        }
        // Ours are from bank to bank, and those of the Waterways add-on from the middle.
        const bool halves = node.value("metadata/widths").empty();
        std::vector<double> widths = numbers_in(node, node.value(halves ? "widths" : "metadata/widths"), 1);
        std::ranges::for_each(widths, [&](double& width) { width *= halves ? 2 : 1; });
        const bool has_widths = widths.size() == controls.size();
        widths.resize(controls.size());

        std::vector<Vec3> line{controls[0][2]};
        std::vector<double> line_widths{widths[0]};
        for (std::size_t i = 1; i < controls.size(); ++i) {
            const std::array p{controls[i - 1][2], controls[i - 1][1], controls[i][0], controls[i][2]};
            const double bend = std::max(length(p[0] - p[1] * 2 + p[2]), length(p[1] - p[2] * 2 + p[3]));
            const int steps = static_cast<int>(
                std::clamp<double>(std::ceil(std::sqrt(0.75 * bend / curve_slack)), 1, most_steps_a_curve));
            for (int step = 1; step <= steps; ++step) {
                const double t = 1.0 * step / steps;
                const double u = 1 - t;
                line.push_back(p[0] * (u * u * u) + p[1] * (3 * u * u * t) + p[2] * (3 * u * t * t) +
                               p[3] * (t * t * t));
                line_widths.push_back(mix(widths[i - 1], widths[i], t));
            }
            if (points_ += static_cast<std::size_t>(steps); points_ > most_scene_points) {
                refuse_at(node,
                          fmt::format("its curves make more than the limit of {} points. Save the path in a scene "
                                      "of its own",
                                      most_scene_points));
            }
        }
        MapFeature feature{{.lines = {std::move(line)}}, layer.features.size() + 1, {{"name", name}}};
        if (has_widths) {
            feature.attributes.emplace_back("widths", fmt::format("[{}]", fmt::join(line_widths, ", ")));
        }
        layer.features.push_back(std::move(feature));
    }

    std::filesystem::path file_;
    std::vector<SceneSection> sections_;
    std::map<std::string, NodeTransform> placed_; ///< By each node's path from the root.
    Vec2 origin_;
    std::size_t points_ = 0;
};

} // namespace

bool is_godot_scene(const std::filesystem::path& file) {
    return extension_of(file) == ".tscn" || extension_of(file) == ".tres";
}

FeatureLayer read_scene_paths(const SketchFile& settings) {
    if (settings.layer) {
        refuse(settings.file, "is a Godot scene, which has no layers. Choose a path by its node's name, as a feature.");
    }
    FeatureLayer layer = ScenePaths(settings.file).layer;
    layer.name = settings.file.stem().string();
    if (layer.features.empty()) {
        refuse(settings.file, "holds no Path3D with a curve of two points or more. Draw one, and save the scene.");
    }
    return layer;
}

} // namespace headwater
