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
#include "io/water/glb_frame.hpp"
#include "io/water/textures.hpp"

namespace headwater {
namespace {

/// The format's sizes have 32 bits; this leaves room for the JSON.
constexpr std::size_t most_bytes = 4'000'000'000;

// The format's numbers for what it takes from OpenGL.
constexpr int gl_triangles = 4;
constexpr int gl_unsigned_short = 5123;
constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;
constexpr int gl_linear = 9729;
constexpr int gl_linear_mipmap_linear = 9987;
constexpr int gl_repeat = 10497;
constexpr int gl_clamp_to_edge = 33071;
constexpr int gl_array_buffer = 34962;
constexpr int gl_element_array_buffer = 34963;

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

int GlbModel::append(const char* list, Json item) {
    Json& items = model_[list];
    items.push_back(std::move(item));
    return static_cast<int>(items.size()) - 1;
}

int GlbModel::add_view(std::span<const std::byte> bytes, int target) {
    const std::size_t offset = bytes_.size();
    Json view{{"buffer", 0}, {"byteLength", bytes.size()}};
    if (offset > 0) {
        view["byteOffset"] = offset;
    }
    if (target != 0) {
        view["target"] = target;
    }
    bytes_.resize(offset + glb::padded(bytes.size()));
    std::memcpy(&bytes_[offset], bytes.data(), bytes.size());
    return append("bufferViews", std::move(view));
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
    Json accessor{{"bufferView", add_view(std::as_bytes(std::span(values)), gl_array_buffer)},
                  {"componentType", gl_float},
                  {"type", "VEC" + std::to_string(width)},
                  {"count", mesh.vertices.size()}};
    if (with_bounds) {
        std::vector<double> low(values.begin(), values.begin() + width);
        std::vector<double> high = low;
        for (std::size_t i = 0; i < values.size(); ++i) {
            low[i % width] = std::min<double>(low[i % width], values[i]);
            high[i % width] = std::max<double>(high[i % width], values[i]);
        }
        accessor["min"] = low;
        accessor["max"] = high;
    }
    return append("accessors", std::move(accessor));
}

template <typename Index> int GlbModel::add_indices(const Mesh& mesh, int component_type) {
    std::vector<Index> indices;
    indices.reserve(3 * mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) {
            indices.push_back(static_cast<Index>(vertex));
        }
    }
    return append("accessors", {{"bufferView", add_view(std::as_bytes(std::span(indices)), gl_element_array_buffer)},
                                {"componentType", component_type},
                                {"type", "SCALAR"},
                                {"count", indices.size()}});
}

int GlbModel::add_texture(const std::string& name, std::string (*png)(), int wrap) {
    const std::string picture = png();
    const int view = add_view(std::as_bytes(std::span(picture)), 0);
    const int image = append("images", {{"name", name}, {"mimeType", "image/png"}, {"bufferView", view}});
    const int sampler =
        append("samplers",
               {{"minFilter", gl_linear_mipmap_linear}, {"magFilter", gl_linear}, {"wrapS", wrap}, {"wrapT", wrap}});
    return append("textures", {{"name", name}, {"source", image}, {"sampler", sampler}});
}

int GlbModel::material_index(Material material) {
    if (const auto known = materials_.find(material); known != materials_.end()) {
        return known->second;
    }
    const Look& look = looks.at(static_cast<std::size_t>(material));
    // Black metal reflects nothing.
    Json surface{{"baseColorFactor", look.tint},
                 {"roughnessFactor", look.roughness},
                 {"metallicFactor", material == Material::darkness ? 1.0 : 0.0}};
    if (with_pictures_ && material == Material::spray) {
        surface["baseColorTexture"]["index"] = add_texture("spray", spray_atlas_png, gl_clamp_to_edge);
    } else if (with_pictures_ && material == Material::masonry) {
        surface["baseColorTexture"]["index"] = add_texture("brick", brick_png, gl_repeat);
    }
    const int index = append("materials", {{"name", material_names.at(static_cast<std::size_t>(material))},
                                           {"alphaMode", look.alpha_mode},
                                           {"doubleSided", look.two_sided},
                                           {"pbrMetallicRoughness", std::move(surface)}});
    materials_.emplace(material, index);
    return index;
}

GlbModel::Json GlbModel::primitive_of(const Part& part, Vec2 offset) {
    const Mesh& mesh = *part.mesh;
    Json primitive{{"mode", gl_triangles}, {"material", material_index(part.material)}};
    primitive["indices"] = mesh.vertices.size() <= std::numeric_limits<std::uint16_t>::max()
                               ? add_indices<std::uint16_t>(mesh, gl_unsigned_short)
                               : add_indices<std::uint32_t>(mesh, gl_unsigned_int);
    Json& attributes = primitive["attributes"];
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

void GlbModel::stamp(std::uint64_t world) { model_["asset"]["extras"]["world"] = id_text(world); }

void GlbModel::begin_scene(const std::string& name) { append("scenes", {{"name", name}}); }

void GlbModel::add_node(const std::string& name, Vec2 at, const std::vector<Part>& parts) {
    Json primitives;
    for (const Part& part : parts) {
        if (!part.mesh->triangles.empty()) {
            primitives.push_back(primitive_of(part, at));
        }
    }
    if (primitives.empty()) {
        return;
    }
    const int mesh = append("meshes", {{"name", name}, {"primitives", std::move(primitives)}});
    const int node =
        append("nodes", {{"name", name}, {"mesh", mesh}, {"translation", in_gltf_axes(lifted(at - origin_, 0))}});
    model_["scenes"].back()["nodes"].push_back(node);
}

void GlbModel::write_to(std::ostream& stream, const std::filesystem::path& name) {
    if (bytes_.size() > most_bytes) {
        refuse(name, "would be over the format's limit of 4 GB. Lower `lods` or `spray_per_km`, or bake fewer rivers.");
    }
    model_["asset"]["generator"] = "Headwater";
    model_["asset"]["version"] = "2.0";
    model_["scene"] = 0;
    if (!bytes_.empty()) {
        append("buffers", {{"byteLength", bytes_.size()}});
    }
    glb::write_start(stream, model_.dump(), bytes_.size());
    stream << bytes_;
}

std::string GlbModel::bytes() {
    std::ostringstream stream;
    write_to(stream, "The water's mesh");
    if (!stream) {
        throw std::bad_alloc();
    }
    return std::move(stream).str();
}

void GlbModel::write(const std::filesystem::path& file) {
    std::ofstream stream(file, std::ios::binary);
    write_to(stream, file);
    stream.close();
    if (!stream) {
        refuse(file, "could not be written. Check the folder's free space and permissions.");
    }
}

} // namespace headwater
