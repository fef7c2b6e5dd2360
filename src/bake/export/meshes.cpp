#include "bake/export/meshes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/water/spray_file.hpp"
#include "io/water/textures.hpp"

namespace headwater {
namespace {

/// Only Godot knows the suffixes that ask for a collider.
std::string node_name_for(Engine engine, const MeshNode& node) {
    if (engine == Engine::godot) {
        return node.name + (node.name.starts_with("culvert") ? "-col" : "");
    }
    return node.name.substr(0, node.name.find("-colonly"));
}

std::string engine_spray_csv(std::span<const Patch> patches, const EngineFrame& frame) {
    std::string text = "x,y,z,radius,height,flow_x,flow_y,flow_z,opacity,picture,river\n";
    for (const Patch& patch : patches) {
        const Vec3 at = frame.point(patch.at);
        const Vec3 flow = frame.vector(lifted(patch.flow, 0));
        fmt::format_to(std::back_inserter(text),
                       "{:.4f},{:.4f},{:.4f},{:.4f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{},{}\n", at.x, at.y, at.z,
                       frame.length(patch.radius), frame.length(patch.height), flow.x, flow.y, flow.z, patch.opacity,
                       patch.picture, text_cell(patch.river));
    }
    return text;
}

} // namespace

std::vector<const MeshNode*> nodes_of(const ExportSource& source, std::initializer_list<Material> materials,
                                      std::size_t detail) {
    std::vector<const MeshNode*> nodes;
    for (const MeshNode& node : source.nodes) {
        if (node.detail == detail && std::ranges::count(materials, node.parts.front().material) > 0) {
            nodes.push_back(&node);
        }
    }
    return nodes;
}

void write_engine_glb(Delivery& delivery, const std::string& name, const std::vector<const MeshNode*>& nodes) {
    if (nodes.empty()) {
        return;
    }
    delivery.jobs.emplace_back([&delivery, name, nodes] {
        const Engine engine = delivery.frame.engine;
        const Vec2 origin = delivery.frame.origin - delivery.grid().origin();
        GlbModel model;
        model.stamp(delivery.source->world.solution.world);
        model.move_origin(origin);
        if (engine == Engine::unity) {
            model.turn_for_unity();
        }
        model.begin_scene("Headwater");
        for (const MeshNode* node : nodes) {
            std::vector<GlbModel::Part> parts(node->parts.size());
            std::ranges::transform(node->parts, parts.begin(),
                                   [](const MeshPart& part) { return GlbModel::Part{&part.mesh, part.material}; });
            // A float holds whole metres exactly. Unreal may or may not bake a translation in, so it gets none.
            const Vec2 shift{std::round(node->at.x - origin.x), std::round(node->at.y - origin.y)};
            model.add_node(node_name_for(engine, *node), engine == Engine::unreal ? origin : origin + shift, parts);
        }
        model.write(delivery.out->staging() / name);
    });
}

void write_lower_details(Delivery& delivery) {
    for (int detail = 1; detail <= delivery.source->settings.lods; ++detail) {
        write_engine_glb(delivery, fmt::format("water_lod{}.glb", detail),
                         nodes_of(*delivery.source, {Material::water}, static_cast<std::size_t>(detail)));
    }
}

void list_meshes(Delivery& delivery, const std::string& file, const std::vector<const MeshNode*>& nodes) {
    ExportJson& list = delivery.manifest["meshes"] = ExportJson::array();
    for (const MeshNode* node : nodes) {
        Vec3 low = Vec3{1, 1, 1} * std::numeric_limits<double>::infinity();
        Vec3 high = low * -1;
        for (const MeshPart& part : node->parts) {
            for (const Vertex& vertex : part.mesh.vertices) {
                const Vec3 at = delivery.frame.point(vertex.at + lifted(delivery.grid().origin(), 0));
                low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
                high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
            }
        }
        list.push_back({{"file", file},
                        {"name", node_name_for(delivery.frame.engine, *node)},
                        {"low", json_vector(low)},
                        {"high", json_vector(high)}});
    }
}

void write_spray_and_pictures(Delivery& delivery) {
    delivery.write_later("spray.csv",
                         [&delivery] { return engine_spray_csv(delivery.source->water.patches, delivery.frame); });
    delivery.write_later("spray.png", spray_atlas_png);
    delivery.write_later("brick.png", brick_png);
}

} // namespace headwater
