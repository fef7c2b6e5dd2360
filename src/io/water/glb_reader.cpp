#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <stdexcept>

#include "io/input_file.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/glb_nodes.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

constexpr std::uintmax_t most_megabytes = 4294;
constexpr double farthest = 1e9;

void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::domain_error(otherwise);
    }
}

template <typename Item> const Item& item(const std::vector<Item>& items, int index) {
    require(index >= 0 && index < std::ssize(items), "it refers to a part that the file lacks");
    return items[static_cast<std::size_t>(index)];
}

template <typename Element>
std::vector<Element> elements_of(const tinygltf::Model& model, const tinygltf::Accessor& of) {
    require(!of.sparse.isSparse, "its data is sparse");
    const tinygltf::BufferView& view = item(model.bufferViews, of.bufferView);
    const std::vector<unsigned char>& bytes = item(model.buffers, view.buffer).data;
    const std::size_t stride = std::max(view.byteStride, sizeof(Element));
    require(view.byteOffset <= bytes.size() && view.byteLength <= bytes.size() - view.byteOffset &&
                of.byteOffset <= view.byteLength && of.count > 0 && of.count <= view.byteLength &&
                (of.count - 1) * stride + sizeof(Element) <= view.byteLength - of.byteOffset,
            "its data runs past the end of the file");
    std::vector<Element> elements(of.count);
    for (std::size_t i = 0; i < of.count; ++i) {
        std::memcpy(&elements[i], &bytes[view.byteOffset + of.byteOffset + i * stride], sizeof(Element));
    }
    return elements;
}

std::vector<std::uint32_t> indices_of(const tinygltf::Model& model, const tinygltf::Accessor& of) {
    const auto widened = [](const auto& narrow) { return std::vector<std::uint32_t>(narrow.begin(), narrow.end()); };
    switch (of.componentType) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return widened(elements_of<std::uint8_t>(model, of));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return widened(elements_of<std::uint16_t>(model, of));
    default:
        require(of.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, "its indices are not whole numbers");
        return elements_of<std::uint32_t>(model, of);
    }
}

Mesh mesh_of(const tinygltf::Model& model, const tinygltf::Primitive& primitive, const std::vector<double>& shift) {
    require(primitive.mode == TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION"),
            "it is not made of triangles");
    const tinygltf::Accessor& positions = item(model.accessors, primitive.attributes.at("POSITION"));
    require(positions.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT && positions.type == TINYGLTF_TYPE_VEC3,
            "its positions are not plain floats");
    const Vec3 offset = shift.size() == 3 ? Vec3{shift[0], -shift[2], shift[1]} : Vec3{};
    Mesh mesh;
    for (const auto [x, y, z] : elements_of<std::array<float, 3>>(model, positions)) {
        mesh.vertices.push_back({.at = Vec3{x, -z, y} + offset});
        require(length(mesh.vertices.back().at) < farthest, "a position is not a usable number");
    }
    const std::vector<std::uint32_t> indices = indices_of(model, item(model.accessors, primitive.indices));
    require(indices.size() % 3 == 0 && std::ranges::max(indices) < mesh.vertices.size(),
            "a triangle has a corner that is not there");
    mesh.triangles.reserve(indices.size() / 3);
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        mesh.triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
    }
    return mesh;
}

void read_node(const tinygltf::Model& model, const tinygltf::Node& node, GlbContents& contents) {
    require(node.children.empty(), "it has children");
    const bool is_surface = node.name.starts_with("water");
    if (!is_surface && !node.name.starts_with("spray")) {
        return;
    }
    require(node.rotation.empty() && node.scale.empty() && node.matrix.empty(), "it is turned or scaled");
    for (const tinygltf::Primitive& primitive : item(model.meshes, node.mesh).primitives) {
        Mesh mesh = mesh_of(model, primitive, node.translation);
        if (is_surface) {
            contents.chunks.push_back(std::move(mesh));
        } else {
            contents.spray_vertices += mesh.vertices.size();
        }
    }
}

/// Calls `set(vertex, numbers)` for each vertex, if the primitive has the attribute.
template <std::size_t Width, typename Set>
void read_attribute(const tinygltf::Model& model, const tinygltf::Primitive& primitive, const char* name, Mesh& mesh,
                    const Set& set) {
    if (const auto found = primitive.attributes.find(name); found != primitive.attributes.end()) {
        const tinygltf::Accessor& accessor = item(model.accessors, found->second);
        require(accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT && accessor.count == mesh.vertices.size() &&
                    tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)) == Width,
                "an attribute is not plain floats, one for each vertex");
        for (auto vertex = mesh.vertices.begin();
             const auto& numbers : elements_of<std::array<float, Width>>(model, accessor)) {
            require(std::ranges::all_of(numbers, [](float n) { return std::isfinite(n); }),
                    "an attribute is not a number");
            set(*vertex++, numbers);
        }
    }
}

MeshPart whole_part_of(const tinygltf::Model& model, const tinygltf::Primitive& primitive, const tinygltf::Node& node) {
    const auto* name = std::ranges::find(material_names, item(model.materials, primitive.material).name);
    require(name != material_names.end(), "it has an unknown material");
    MeshPart part{static_cast<Material>(name - material_names.begin()), mesh_of(model, primitive, node.translation)};
    read_attribute<3>(model, primitive, "NORMAL", part.mesh, [](Vertex& v, auto n) { v.normal = {n[0], -n[2], n[1]}; });
    read_attribute<2>(model, primitive, "TEXCOORD_0", part.mesh, [](Vertex& v, auto n) { v.uv = {n[0], n[1]}; });
    read_attribute<2>(model, primitive, "TEXCOORD_1", part.mesh, [](Vertex& v, auto n) { v.flow = {n[0], -n[1]}; });
    read_attribute<2>(model, primitive, "TEXCOORD_2", part.mesh, [](Vertex& v, auto n) {
        v.depth = n[0];
        v.foam = n[1];
    });
    read_attribute<4>(model, primitive, "COLOR_0", part.mesh,
                      [&](Vertex& v, auto n) { v.opacity = n[3] / tint_of(v, part.material)[3]; });
    return part;
}

template <typename Read>
void blaming_node(const std::filesystem::path& file, const std::string& name, const Read& read) {
    try {
        read();
    } catch (const std::domain_error& fault) {
        refuse(file, fmt::format("node '{}' is not as Headwater writes it: {}. Bake again.", name, fault.what()));
    }
}

tinygltf::Model load(const std::filesystem::path& file) {
    const std::string text = read_whole_file(file, most_megabytes);
    tinygltf::TinyGLTF loader;
    // The checks need no picture, and no other file is opened.
    loader.SetImageLoader([](auto...) { return true; }, nullptr);
    loader.SetFsCallbacks({});
    tinygltf::Model model;
    std::string error;
    std::string warning;
    const auto* bytes = reinterpret_cast<const unsigned char*>(text.data()); // NOLINT(*-reinterpret-cast)
    if (!loader.LoadBinaryFromMemory(&model, &error, &warning, bytes, static_cast<unsigned>(text.size()))) {
        refuse(file, fmt::format("is cut short or damaged ({}). Bake again.", error.substr(0, error.find('\n'))));
    }
    return model;
}

} // namespace

GlbContents read_water_glb(const std::filesystem::path& file) {
    const tinygltf::Model model = load(file);
    GlbContents contents;
    for (const tinygltf::Node& node : model.nodes) {
        blaming_node(file, node.name, [&] { read_node(model, node, contents); });
    }
    return contents;
}

std::vector<MeshNode> read_water_nodes(const std::filesystem::path& file) {
    const tinygltf::Model model = load(file);
    std::vector<MeshNode> nodes;
    for (std::size_t detail = 0; detail < model.scenes.size(); ++detail) {
        for (const int index : model.scenes[detail].nodes) {
            blaming_node(file, fmt::format("#{}", index), [&] {
                const tinygltf::Node& node = item(model.nodes, index);
                require(node.children.empty() && node.rotation.empty() && node.scale.empty() && node.matrix.empty(),
                        "it is turned or scaled, or has children");
                const std::vector<double>& shift = node.translation;
                MeshNode& read = nodes.emplace_back(
                    MeshNode{node.name, detail, shift.size() == 3 ? Vec2{shift[0], -shift[2]} : Vec2{}});
                for (const tinygltf::Primitive& primitive : item(model.meshes, node.mesh).primitives) {
                    read.parts.push_back(whole_part_of(model, primitive, node));
                }
                require(!read.parts.empty(), "it is empty");
            });
        }
    }
    return nodes;
}

} // namespace headwater
