#include "io/water/glb_index.hpp"

#include <nlohmann/json.hpp>

#include "io/document/json_whole.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/glb_frame.hpp"
#include "io/water/glb_reading.hpp"

namespace headwater {
namespace {

using IndexJson = nlohmann::json;

/// What the checks need of a file's JSON. It is taken item by item, since the whole tree is ten times the text.
class GlbOutline {
  public:
    struct Node {
        bool is_surface = false; ///< Otherwise spray.
        std::size_t mesh = 0;
        Vec3 shift;
    };
    struct Primitive {
        std::size_t positions = 0;
        std::size_t indices = 0;
    };

    explicit GlbOutline(std::istream& stream) : frame_(stream) {
        std::string list;
        const auto take = [&](int depth, IndexJson::parse_event_t event, const IndexJson& item) {
            if (depth == 1 && event == IndexJson::parse_event_t::key) {
                list = item.get<std::string>();
            }
            if (depth != 2 || event != IndexJson::parse_event_t::object_end) {
                return true;
            }
            add(list, item);
            return false;
        };
        glb::require(IndexJson::parse(frame_.json, take).is_object(), "it is not glTF");
    }

    [[nodiscard]] GlbIndex::Numbers positions(const Primitive& of) const {
        glb::require(accessors_.at(of.positions).type == float_type && accessors_[of.positions].width == 3,
                     "its positions are not plain floats");
        return numbers(accessors_[of.positions], sizeof(float));
    }

    [[nodiscard]] GlbIndex::Numbers indices(const Primitive& of) const {
        const Accessor& accessor = accessors_.at(of.indices);
        glb::require((accessor.type == short_type || accessor.type == int_type) && accessor.width == 1,
                     "its indices are not whole numbers");
        return numbers(accessor, accessor.type == short_type ? 2 : 4);
    }

    std::vector<Node> nodes;
    std::vector<std::vector<Primitive>> meshes;

  private:
    static constexpr int short_type = 5123;
    static constexpr int int_type = 5125;
    static constexpr int float_type = 5126;
    static constexpr int triangles_mode = 4;

    struct Accessor {
        std::size_t view = 0;
        std::uint32_t offset = 0;
        std::uint32_t count = 0;
        int type = 0;
        std::size_t width = 0;
    };
    struct BufferView {
        std::uint32_t offset = 0;
        std::uint32_t length = 0;
        std::uint32_t stride = 0;
    };

    void add(const std::string& list, const IndexJson& item) {
        if (list == "nodes") {
            add_node(item);
        } else if (list == "meshes") {
            meshes.emplace_back();
            for (const IndexJson& part : item.at("primitives")) {
                glb::require(whole_in(part, "mode", triangles_mode) == triangles_mode, "it is not made of triangles");
                meshes.back().push_back({whole_in<std::size_t>(part.at("attributes").at("POSITION")),
                                         whole_in<std::size_t>(part.at("indices"))});
            }
        } else if (list == "accessors") {
            glb::require(!item.contains("sparse"), "its data is sparse");
            accessors_.push_back({whole_in<std::size_t>(item.at("bufferView")), whole_in(item, "byteOffset", 0U),
                                  whole_in<std::uint32_t>(item.at("count")), whole_in<int>(item.at("componentType")),
                                  item.at("type") == "VEC3" ? 3U : 1U});
        } else if (list == "buffers") {
            glb::require(!item.contains("uri"), "its data is in another file");
        } else if (list == "bufferViews") {
            views_.push_back({whole_in(item, "byteOffset", 0U), whole_in<std::uint32_t>(item.at("byteLength")),
                              whole_in(item, "byteStride", 0U)});
        }
    }

    void add_node(const IndexJson& node) {
        glb::require(!node.contains("children"), "a node has children");
        const std::string name = node.value("name", "");
        if (name.starts_with("water") || name.starts_with("spray")) {
            glb::require(!node.contains("rotation") && !node.contains("scale") && !node.contains("matrix"),
                         "a node is turned or scaled");
            const auto [x, y, z] = node.value("translation", std::array<double, 3>{});
            nodes.push_back({name.starts_with("water"), whole_in<std::size_t>(node.at("mesh")), {x, -z, y}});
        }
    }

    [[nodiscard]] GlbIndex::Numbers numbers(const Accessor& accessor, std::size_t size) const {
        const BufferView& view = views_.at(accessor.view);
        const std::size_t count = accessor.count * accessor.width;
        glb::require(view.stride == 0 || view.stride == size * accessor.width, "its data is interleaved");
        glb::require(count > 0 && accessor.offset + count * size <= view.length &&
                         std::uint64_t{view.offset} + view.length <= frame_.bytes_size,
                     "its data runs past the end of the file");
        return {frame_.bytes_start + view.offset + accessor.offset, count, size};
    }

    glb::Frame frame_;
    std::vector<Accessor> accessors_;
    std::vector<BufferView> views_;
};

Mesh read_chunk(std::istream& stream, const GlbIndex::Chunk& chunk) {
    constexpr double farthest_position = 1e9;
    Mesh mesh;
    mesh.vertices.reserve(chunk.positions.count / 3);
    for (const auto [x, y, z] :
         glb::read_at<std::array<float, 3>>(stream, chunk.positions.offset, chunk.positions.count / 3)) {
        mesh.vertices.push_back({.at = Vec3{x, -z, y} + chunk.shift});
        glb::require(length(mesh.vertices.back().at) < farthest_position, "a position is not a usable number");
    }
    const auto add_triangles = [&](const auto& indices) {
        glb::require(indices.size() % 3 == 0 && std::ranges::max(indices) < mesh.vertices.size(),
                     "a triangle has a corner that is not there");
        mesh.triangles.reserve(indices.size() / 3);
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            mesh.triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
        }
    };
    if (chunk.indices.size == 2) {
        add_triangles(glb::read_at<std::uint16_t>(stream, chunk.indices.offset, chunk.indices.count));
    } else {
        add_triangles(glb::read_at<std::uint32_t>(stream, chunk.indices.offset, chunk.indices.count));
    }
    return mesh;
}

/// Reads the chunks of the surface in turn. Returns how many vertices the spray has.
std::size_t visit_chunks(const std::filesystem::path& file, const std::function<void(GlbIndex::Chunk, Mesh)>& visit) {
    std::size_t spray_vertices = 0;
    glb::read_or_refuse(file, [&](std::istream& stream) {
        const GlbOutline outline(stream);
        for (const GlbOutline::Node& node : outline.nodes) {
            for (const GlbOutline::Primitive& primitive : outline.meshes.at(node.mesh)) {
                const GlbIndex::Chunk chunk{outline.positions(primitive), outline.indices(primitive), node.shift, {}};
                if (Mesh mesh = read_chunk(stream, chunk); node.is_surface) {
                    visit(chunk, std::move(mesh));
                } else {
                    spray_vertices += mesh.vertices.size();
                }
            }
        }
    });
    return spray_vertices;
}

} // namespace

GlbContents read_water_glb(const std::filesystem::path& file) {
    GlbContents contents;
    contents.spray_vertices =
        visit_chunks(file, [&](GlbIndex::Chunk /*chunk*/, Mesh mesh) { contents.chunks.push_back(std::move(mesh)); });
    return contents;
}

GlbIndex::GlbIndex(std::filesystem::path file) : file_(std::move(file)) {
    spray_vertices_ = visit_chunks(file_, [this](Chunk chunk, const Mesh& mesh) {
        // The bounds that the file states may be untrue.
        for (const Vertex& vertex : mesh.vertices) {
            chunk.bounds.include(vertex.at.plan());
        }
        chunks_.push_back(chunk);
    });
}

void GlbIndex::count(WaterFigures& figures) const {
    figures.chunks = chunks_.size();
    figures.spray_vertices = spray_vertices_;
    for (const Chunk& chunk : chunks_) {
        figures.surface_vertices += chunk.positions.count / 3;
        figures.surface_triangles += chunk.indices.count / 3;
    }
}

std::vector<Mesh> GlbIndex::surface(const std::function<bool(const Box&)>& wanted) const {
    std::vector<Mesh> meshes;
    glb::read_or_refuse(file_, [&](std::istream& stream) {
        for (const Chunk& chunk : chunks_) {
            if (wanted(chunk.bounds)) {
                meshes.push_back(read_chunk(stream, chunk));
            }
        }
    });
    return meshes;
}

} // namespace headwater
