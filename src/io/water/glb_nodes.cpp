#include "io/water/glb_nodes.hpp"

#include <algorithm>
#include <cmath>

#include "io/document/json_whole.hpp"
#include "io/water/glb_frame.hpp"
#include "io/water/glb_reading.hpp"

namespace headwater {
namespace {

/// Reads every attribute, with the whole of the file's JSON in memory.
class NodeReader {
  public:
    using Json = nlohmann::json;

    explicit NodeReader(std::istream& stream) : stream_(&stream), frame_(stream), model_(Json::parse(frame_.json)) {}

    [[nodiscard]] std::vector<MeshNode> nodes() const {
        std::vector<MeshNode> all;
        for (std::size_t detail = 0; const Json& scene : model_.at("scenes")) {
            for (const Json& index : scene.value("nodes", Json::array())) {
                all.push_back(node_of(item("nodes", index), detail));
            }
            ++detail;
        }
        return all;
    }

  private:
    static constexpr int short_type = 5123;
    static constexpr int int_type = 5125;
    static constexpr int float_type = 5126;
    static constexpr int triangles_mode = 4;

    [[nodiscard]] const Json& item(const char* list, const Json& index) const {
        return model_.at(list).at(whole_in<std::size_t>(index));
    }

    template <typename Element> [[nodiscard]] std::vector<Element> elements(const Json& accessor) const {
        const Json& view = item("bufferViews", accessor.at("bufferView"));
        glb::require(!accessor.contains("sparse") && whole_in(view, "byteStride", sizeof(Element)) == sizeof(Element) &&
                         !item("buffers", view.at("buffer")).contains("uri"),
                     "its data is sparse, interleaved or in another file");
        const std::uint64_t count = whole_in<std::uint32_t>(accessor.at("count"));
        const std::uint64_t length = whole_in<std::uint32_t>(view.at("byteLength"));
        const std::uint64_t start = whole_in(view, "byteOffset", 0U);
        const std::uint64_t within = whole_in(accessor, "byteOffset", 0U);
        glb::require(count > 0 && within + count * sizeof(Element) <= length && start + length <= frame_.bytes_size,
                     "its data runs past the end of the file");
        return glb::read_at<Element>(*stream_, frame_.bytes_start + start + within, count);
    }

    /// Calls `set(vertex, numbers)` for each vertex, if the primitive has the attribute. The first makes the vertices.
    template <std::size_t Width, typename Set>
    void read_attribute(const Json& primitive, const char* name, Mesh& mesh, const Set& set) const {
        if (!primitive.at("attributes").contains(name)) {
            return;
        }
        const Json& accessor = item("accessors", primitive.at("attributes").at(name));
        glb::require(accessor.at("componentType") == float_type && accessor.at("type") == "VEC" + std::to_string(Width),
                     "an attribute is not plain floats");
        const auto values = elements<std::array<float, Width>>(accessor);
        if (mesh.vertices.empty()) {
            mesh.vertices.resize(values.size());
        }
        glb::require(values.size() == mesh.vertices.size(), "an attribute has not one value for each vertex");
        for (std::size_t i = 0; i < values.size(); ++i) {
            glb::require(std::ranges::all_of(values[i], [](float n) { return std::isfinite(n); }),
                         "an attribute is not a number");
            set(mesh.vertices[i], values[i]);
        }
    }

    template <typename Index> void read_triangles(const Json& accessor, Mesh& mesh) const {
        const std::vector<Index> indices = elements<Index>(accessor);
        glb::require(indices.size() % 3 == 0 && std::ranges::max(indices) < mesh.vertices.size(),
                     "a triangle has a corner that is not there");
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            mesh.triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
        }
    }

    [[nodiscard]] MeshPart part_of(const Json& primitive, Vec3 shift) const {
        constexpr double farthest = 1e9;
        const std::string name = item("materials", primitive.at("material")).at("name");
        const auto known = std::ranges::find(material_names, name) - material_names.begin();
        glb::require(known < std::ssize(material_names), "it has an unknown material");
        glb::require(whole_in(primitive, "mode", triangles_mode) == triangles_mode, "it is not made of triangles");
        MeshPart part{static_cast<Material>(known), {}};
        Mesh& mesh = part.mesh;
        read_attribute<3>(primitive, "POSITION", mesh, [&](Vertex& v, auto n) {
            v.at = Vec3{n[0], -n[2], n[1]} + shift;
            glb::require(length(v.at) < farthest, "a position is not a usable number");
        });
        const Json& indices = item("accessors", primitive.at("indices"));
        if (indices.at("componentType") == short_type) {
            read_triangles<std::uint16_t>(indices, mesh);
        } else {
            glb::require(indices.at("componentType") == int_type, "its indices are not whole numbers");
            read_triangles<std::uint32_t>(indices, mesh);
        }
        read_attribute<3>(primitive, "NORMAL", mesh, [](Vertex& v, auto n) { v.normal = {n[0], -n[2], n[1]}; });
        read_attribute<2>(primitive, "TEXCOORD_0", mesh, [](Vertex& v, auto n) { v.uv = {n[0], n[1]}; });
        read_attribute<2>(primitive, "TEXCOORD_1", mesh, [](Vertex& v, auto n) { v.flow = {n[0], -n[1]}; });
        read_attribute<2>(primitive, "TEXCOORD_2", mesh, [](Vertex& v, auto n) {
            v.depth = n[0];
            v.foam = n[1];
        });
        read_attribute<4>(primitive, "COLOR_0", mesh,
                          [&](Vertex& v, auto n) { v.opacity = n[3] / tint_of(v, part.material)[3]; });
        return part;
    }

    [[nodiscard]] MeshNode node_of(const Json& node, std::size_t detail) const {
        for (const char* key : {"children", "rotation", "scale", "matrix"}) {
            glb::require(!node.contains(key), "a node is turned or scaled, or has children");
        }
        const auto [x, y, z] = node.value("translation", std::array<double, 3>{});
        MeshNode read{node.value("name", ""), detail, {x, -z}, {}};
        for (const Json& primitive : item("meshes", node.at("mesh")).at("primitives")) {
            read.parts.push_back(part_of(primitive, {x, -z, y}));
        }
        glb::require(!read.parts.empty(), "a node is empty");
        return read;
    }

    std::istream* stream_;
    glb::Frame frame_;
    Json model_;
};

} // namespace

std::vector<MeshNode> read_water_nodes(const std::filesystem::path& file) {
    std::vector<MeshNode> nodes;
    glb::read_or_refuse(file, [&](std::istream& stream) { nodes = NodeReader(stream).nodes(); });
    return nodes;
}

} // namespace headwater
