#include "io/water/glb_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>
#include <sstream>
#include <stdexcept>

#include "headwater/identity.hpp"
#include "io/input_file.hpp"
#include "io/water/textures.hpp"

namespace headwater {
namespace {

/// The format's sizes have 32 bits; this leaves room for the JSON.
constexpr std::size_t most_bytes = 4'000'000'000;

struct Look {
    Tint tint;
    double roughness;
    const char* alpha_mode = "OPAQUE";
    bool two_sided = false;
};

// In the order of `Material`.
constexpr std::array<Look, 8> looks{{
    {{1, 1, 1, 1}, 0.15, "BLEND"},
    {{1, 1, 1, 1}, 0.4, "BLEND", true},
    {{1, 1, 1, 1}, 1, "BLEND", true},
    {{1, 1, 1, 1}, 0.9},
    {{0.16, 0.17, 0.1, 1}, 1},
    {{0.03, 0.028, 0.026, 1}, 0.6},
    {{0, 0, 0, 1}, 1},
    {{0, 0, 0, 0}, 1, "MASK"},
}};

Tint blend(Tint a, const Tint& b, double t) {
    for (std::size_t i = 0; i < a.size(); ++i) {
        a.at(i) = mix(a.at(i), b.at(i), std::clamp(t, 0.0, 1.0));
    }
    return a;
}

template <typename Item> int append(std::vector<Item>& items, Item item) {
    items.push_back(std::move(item));
    return static_cast<int>(items.size()) - 1;
}

} // namespace

Tint tint_of(Material material) { return looks.at(static_cast<std::size_t>(material)).tint; }

Tint tint_of(const Vertex& vertex, Material material) {
    constexpr Tint shallow{0.13, 0.29, 0.3, 0.6};
    constexpr Tint deep{0.01, 0.07, 0.14, 0.95};
    constexpr Tint falling{0.4, 0.58, 0.64, 1};
    constexpr Tint white{0.92, 0.95, 0.96, 1};
    constexpr double half_deep = 1.2;
    const double depth = std::max(0.0, vertex.depth);
    Tint tint = white;
    if (material == Material::water) {
        tint = blend(blend(shallow, deep, depth / (depth + half_deep)), white, vertex.foam);
    } else if (material == Material::curtain) {
        tint = blend(falling, white, vertex.foam);
    }
    tint[3] *= std::clamp(vertex.opacity, 0.0, 1.0);
    return tint;
}

std::array<double, 3> GlbModel::in_gltf_axes(Vec3 v) const {
    return for_unity_ ? std::array{0 - v.x, v.z, v.y} : std::array{v.x, v.z, 0 - v.y};
}

int GlbModel::add_view(std::span<const std::byte> bytes, int target) {
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = bytes_.size();
    view.byteLength = bytes.size();
    view.target = target;
    bytes_.resize(bytes_.size() + (bytes.size() + 3) / 4 * 4);
    std::memcpy(&bytes_[view.byteOffset], bytes.data(), bytes.size());
    return append(model_.bufferViews, std::move(view));
}

template <typename Read> int GlbModel::add_attribute(const Mesh& mesh, const Read& read, bool with_bounds) {
    constexpr std::size_t width = std::tuple_size_v<decltype(read(Vertex{}))>;
    std::vector<float> values;
    values.reserve(width * mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) {
        for (const double value : read(vertex)) {
            if (!std::isfinite(value)) {
                throw std::invalid_argument("a mesh holds a number that is not finite");
            }
            values.push_back(static_cast<float>(value));
        }
    }
    tinygltf::Accessor accessor;
    accessor.bufferView = add_view(std::as_bytes(std::span(values)), TINYGLTF_TARGET_ARRAY_BUFFER);
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.type = std::array{TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_VEC4}[width - 2];
    accessor.count = mesh.vertices.size();
    if (with_bounds) {
        accessor.minValues = accessor.maxValues = {values.begin(), values.begin() + width};
        for (std::size_t i = 0; i < values.size(); ++i) {
            accessor.minValues[i % width] = std::min<double>(accessor.minValues[i % width], values[i]);
            accessor.maxValues[i % width] = std::max<double>(accessor.maxValues[i % width], values[i]);
        }
    }
    return append(model_.accessors, std::move(accessor));
}

template <typename Index> int GlbModel::add_indices(const Mesh& mesh, int component_type) {
    std::vector<Index> indices;
    indices.reserve(3 * mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) {
            indices.push_back(static_cast<Index>(vertex));
        }
    }
    tinygltf::Accessor accessor;
    accessor.bufferView = add_view(std::as_bytes(std::span(indices)), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    accessor.componentType = component_type;
    accessor.type = TINYGLTF_TYPE_SCALAR;
    accessor.count = indices.size();
    return append(model_.accessors, std::move(accessor));
}

int GlbModel::texture_index(const std::string& name, std::string (*png)(), int wrap) {
    if (const auto known = std::ranges::find(model_.textures, name, &tinygltf::Texture::name);
        known != model_.textures.end()) {
        return static_cast<int>(known - model_.textures.begin());
    }
    const std::string picture = png();
    tinygltf::Image image;
    image.name = name;
    image.mimeType = "image/png";
    image.bufferView = add_view(std::as_bytes(std::span(picture)), 0);
    tinygltf::Sampler sampler;
    sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
    sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.wrapS = sampler.wrapT = wrap;
    tinygltf::Texture texture;
    texture.name = name;
    texture.source = append(model_.images, std::move(image));
    texture.sampler = append(model_.samplers, std::move(sampler));
    return append(model_.textures, std::move(texture));
}

int GlbModel::material_index(Material material) {
    if (const auto known = materials_.find(material); known != materials_.end()) {
        return known->second;
    }
    const Look& look = looks.at(static_cast<std::size_t>(material));
    tinygltf::Material made;
    made.name = material_names.at(static_cast<std::size_t>(material));
    made.alphaMode = look.alpha_mode;
    made.doubleSided = look.two_sided;
    auto& surface = made.pbrMetallicRoughness;
    surface.baseColorFactor.assign(look.tint.begin(), look.tint.end());
    surface.roughnessFactor = look.roughness;
    surface.metallicFactor = material == Material::darkness ? 1 : 0; // Black metal reflects nothing.
    if (with_pictures_ && material == Material::spray) {
        surface.baseColorTexture.index = texture_index("spray", spray_atlas_png, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE);
    } else if (with_pictures_ && material == Material::masonry) {
        surface.baseColorTexture.index = texture_index("brick", brick_png, TINYGLTF_TEXTURE_WRAP_REPEAT);
    }
    return materials_[material] = append(model_.materials, std::move(made));
}

tinygltf::Primitive GlbModel::primitive_of(const Part& part, Vec2 offset) {
    const Mesh& mesh = *part.mesh;
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = material_index(part.material);
    primitive.indices = mesh.vertices.size() <= std::numeric_limits<std::uint16_t>::max()
                            ? add_indices<std::uint16_t>(mesh, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT)
                            : add_indices<std::uint32_t>(mesh, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    auto& attributes = primitive.attributes;
    attributes["POSITION"] = add_attribute(
        mesh, [&](const Vertex& v) { return in_gltf_axes(v.at - lifted(offset, 0)); }, /*with_bounds=*/true);
    attributes["NORMAL"] = add_attribute(mesh, [&](const Vertex& v) { return in_gltf_axes(unit(v.normal)); });
    attributes["TEXCOORD_0"] = add_attribute(mesh, [](const Vertex& v) { return std::array{v.uv.x, v.uv.y}; });
    if (part.material == Material::water || part.material == Material::curtain || part.material == Material::spray) {
        attributes["TEXCOORD_1"] = add_attribute(
            mesh, [&](const Vertex& v) { return std::array{v.flow.x, for_unity_ ? 1 - v.flow.y : -v.flow.y}; });
        attributes["TEXCOORD_2"] =
            add_attribute(mesh, [&](const Vertex& v) { return std::array{v.depth, for_unity_ ? 1 - v.foam : v.foam}; });
        attributes["COLOR_0"] = add_attribute(mesh, [&part](const Vertex& v) { return tint_of(v, part.material); });
    }
    return primitive;
}

void GlbModel::stamp(std::uint64_t world) {
    model_.asset.extras = tinygltf::Value(tinygltf::Value::Object{{"world", tinygltf::Value(id_text(world))}});
}

void GlbModel::begin_scene(const std::string& name) { model_.scenes.emplace_back().name = name; }

void GlbModel::add_node(const std::string& name, Vec2 at, const std::vector<Part>& parts) {
    tinygltf::Mesh mesh;
    mesh.name = name;
    for (const Part& part : parts) {
        if (!part.mesh->triangles.empty()) {
            mesh.primitives.push_back(primitive_of(part, at));
        }
    }
    if (mesh.primitives.empty()) {
        return;
    }
    tinygltf::Node node;
    node.name = name;
    node.mesh = append(model_.meshes, std::move(mesh));
    const auto translation = in_gltf_axes(lifted(at - origin_, 0));
    node.translation.assign(translation.begin(), translation.end());
    model_.scenes.back().nodes.push_back(append(model_.nodes, std::move(node)));
}

bool GlbModel::write_to(std::ostream& stream, const std::filesystem::path& name) {
    if (bytes_.size() > most_bytes) {
        refuse(name, "would be over the format's limit of 4 GB. Lower `lods` or `spray_per_km`, or bake fewer rivers.");
    }
    model_.asset.generator = "Headwater";
    model_.defaultScene = 0;
    if (!bytes_.empty()) {
        model_.buffers.emplace_back().data = std::move(bytes_);
    }
    return tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, stream, /*prettyPrint=*/false, /*writeBinary=*/true);
}

std::string GlbModel::bytes() {
    std::ostringstream stream;
    if (!write_to(stream, "The water's mesh") || !stream) {
        throw std::bad_alloc();
    }
    return std::move(stream).str();
}

void GlbModel::write(const std::filesystem::path& file) {
    std::ofstream stream(file, std::ios::binary);
    const bool written = write_to(stream, file);
    stream.close();
    if (!written || !stream) {
        refuse(file, "could not be written. Check the folder's free space and permissions.");
    }
}

} // namespace headwater
