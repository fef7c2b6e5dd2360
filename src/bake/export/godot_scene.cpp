#include "bake/export/godot_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

namespace headwater {
namespace {

std::string godot_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        quoted += letter == '"' || letter == '\\' ? "\\" : "";
        quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return quoted + '"';
}

/// One that Godot allows, and that no other has.
std::string godot_node_name(std::string name, std::set<std::string>& taken) {
    std::ranges::replace_if(
        name,
        [](char letter) {
            return static_cast<unsigned char>(letter) < ' ' ||
                   std::string_view(".:@/\"%\\").find(letter) != std::string_view::npos;
        },
        '_');
    while (!taken.insert(name).second) {
        name += '_';
    }
    return godot_string(name);
}

/// The engine keeps 32 bits of each.
std::string godot_array(std::string_view type, std::span<const double> numbers) {
    std::string text = fmt::format("{}(", type);
    for (const char* comma = ""; const double number : numbers) {
        fmt::format_to(std::back_inserter(text), "{}{}", std::exchange(comma, ", "), static_cast<float>(number));
    }
    return text + ')';
}

void add_godot_path(std::string& resources, std::string& nodes, const std::string& name, const EngineCurve& curve,
                    const EngineFrame& frame, std::size_t number) {
    std::vector<double> controls;
    std::vector<std::string> kinds;
    for (const CurvePoint& point : curve) {
        for (const Vec3 v : {frame.vector(Vec3{} - point.tangent * (1.0 / 3)), frame.vector(point.tangent * (1.0 / 3)),
                             frame.point(point.at)}) {
            controls.insert(controls.end(), {v.x, v.y, v.z});
        }
        kinds.push_back(godot_string(name_of(point.kind)));
    }
    resources += fmt::format(
        "\n[sub_resource type=\"Curve3D\" id=\"Curve3D_{}\"]\nbake_interval = 1.0\n_data = {{\n\"points\": {},\n"
        "\"tilts\": {}\n}}\npoint_count = {}\n",
        number, godot_array("PackedVector3Array", controls),
        godot_array("PackedFloat32Array", std::vector<double>(curve.size())), curve.size());
    nodes += fmt::format("\n[node name={} type=\"Path3D\" parent=\"Rivers\"]\ncurve = SubResource(\"Curve3D_{}\")\n",
                         name, number);
    for (const auto& [key, figure] : {std::pair("widths", &CurvePoint::width),
                                      {"depths", &CurvePoint::depth},
                                      {"velocities", &CurvePoint::velocity}}) {
        std::vector<double> values(curve.size());
        std::ranges::transform(curve, values.begin(), figure);
        nodes += fmt::format("metadata/{} = {}\n", key, godot_array("PackedFloat32Array", values));
    }
    nodes += fmt::format("metadata/kinds = PackedStringArray({})\n", fmt::join(kinds, ", "));
}

std::string godot_spray(std::span<const Patch> patches, const EngineFrame& frame) {
    std::vector<double> buffer;
    for (const Patch& patch : patches) {
        const Vec3 at = frame.point(patch.at);
        const double r = patch.radius;
        buffer.insert(buffer.end(), {r, 0, 0, at.x, 0, 1, 0, at.y, 0, 0, r, at.z, 1.0 * patch.picture, patch.opacity,
                                     patch.height, length(patch.flow)});
    }
    return fmt::format(R"(
[sub_resource type="ShaderMaterial" id="spray"]
shader = ExtResource("spray")
shader_parameter/atlas = ExtResource("atlas")

[sub_resource type="QuadMesh" id="puff"]
material = SubResource("spray")
size = Vector2(2, 2)
orientation = 1

[sub_resource type="MultiMesh" id="puffs"]
transform_format = 1
use_custom_data = true
instance_count = {}
mesh = SubResource("puff")
buffer = {}
)",
                       patches.size(), godot_array("PackedFloat32Array", buffer));
}

} // namespace

std::string godot_scene(const Delivery& delivery, std::span<const MeshNode* const> meshes) {
    const EngineFrame& frame = delivery.frame;
    std::string files = "[gd_scene format=3]\n\n";
    std::string resources;
    std::string nodes = fmt::format(
        "\n[node name=\"Headwater\" type=\"Node3D\"]\nmetadata/headwater_origin = PackedFloat64Array({}, {})\n",
        frame.origin.x, frame.origin.y);
    if (!delivery.grid().crs.empty()) {
        nodes += fmt::format("metadata/headwater_crs = {}\n", godot_string(delivery.grid().crs));
    }
    if (!meshes.empty()) {
        files += "[ext_resource type=\"PackedScene\" path=\"water.glb\" id=\"meshes\"]\n";
        nodes += "\n[node name=\"Water\" parent=\".\" instance=ExtResource(\"meshes\")]\n";
        // The surface is drawn first, then the curtains, then the spray.
        for (const auto& [shader, priority] : {std::pair("water", -2), {"curtain", -1}}) {
            files += fmt::format("[ext_resource type=\"Shader\" path=\"{0}.gdshader\" id=\"{0}\"]\n", shader);
            resources += fmt::format("\n[sub_resource type=\"ShaderMaterial\" id=\"{0}\"]\nrender_priority = {1}\n"
                                     "shader = ExtResource(\"{0}\")\n",
                                     shader, priority);
        }
    }
    for (const MeshNode* mesh : meshes) {
        if (const Material material = mesh->parts.front().material; material <= Material::curtain) {
            nodes += fmt::format(
                "\n[node name={} parent=\"Water\"]\nmaterial_override = SubResource(\"{}\")\ncast_shadow = 0\n",
                godot_string(mesh->name), material_names.at(static_cast<std::size_t>(material)));
        }
    }
    nodes += "\n[node name=\"Rivers\" type=\"Node3D\" parent=\".\"]\n";
    std::set<std::string> taken;
    for (std::size_t i = 0; i < delivery.curves.size(); ++i) {
        add_godot_path(resources, nodes, godot_node_name(delivery.reaches[i].name, taken), delivery.curves[i], frame,
                       i);
    }
    if (!delivery.source->water.patches.empty()) {
        files += "[ext_resource type=\"Shader\" path=\"spray.gdshader\" id=\"spray\"]\n[ext_resource "
                 "type=\"Texture2D\" path=\"spray.png\" id=\"atlas\"]\n";
        resources += godot_spray(delivery.source->water.patches, frame);
        // The shader lifts each puff out of its flat quad.
        nodes += fmt::format("\n[node name=\"Spray\" type=\"MultiMeshInstance3D\" parent=\".\"]\ncast_shadow = 0\n"
                             "extra_cull_margin = {:.1f}\nmultimesh = SubResource(\"puffs\")\n",
                             std::ranges::max(delivery.source->water.patches, {}, &Patch::height).height + 1);
    }
    return files + resources + nodes + (meshes.empty() ? "" : "\n[editable path=\"Water\"]\n");
}

} // namespace headwater
