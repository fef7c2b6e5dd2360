#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "headwater/mesh.hpp"

namespace headwater {

enum class Material : std::uint8_t { water, curtain, spray, masonry, paving, bars, darkness, blocker };

inline constexpr std::array<std::string_view, 8> material_names{"water",  "curtain", "spray",    "masonry",
                                                                "paving", "bars",    "darkness", "blocker"};

/// Linear red, green and blue, and opacity.
using Tint = std::array<double, 4>;
/// Of a material, and of a vertex of water, a curtain or spray. They multiply.
[[nodiscard]] Tint tint_of(Material material);
[[nodiscard]] Tint tint_of(const Vertex& vertex, Material material);

/// A glTF file while it is put together. It holds only the materials and pictures that its meshes use.
class GlbModel {
  public:
    struct Part {
        const Mesh* mesh = nullptr; ///< In local points.
        Material material = Material::water;
    };

    /// Without pictures, its materials have no textures.
    explicit GlbModel(bool with_pictures = true) : with_pictures_(with_pictures) {}

    /// Puts the id of its world in the extras of its `asset`.
    void stamp(std::uint64_t world);
    /// Later nodes are placed from this local point, instead of from (0, 0).
    void move_origin(Vec2 origin) { origin_ = origin; }
    /// Undoes in advance what Unity's glTFast does: it turns meshes by half a turn, and the v of each UV into 1 - v.
    /// The flow then arrives as east and north.
    void turn_for_unity() { for_unity_ = true; }
    /// Later nodes go into this scene. The first is the default one.
    void begin_scene(const std::string& name);
    /// A top-level node at a local point. Empty parts are left out, and so is a node with no other.
    void add_node(const std::string& name, Vec2 at, const std::vector<Part>& parts);

    /// Either of these uses the model up. They throw `InputError`.
    void write(const std::filesystem::path& file);
    [[nodiscard]] std::string bytes();

  private:
    using Json = nlohmann::json;

    [[nodiscard]] std::array<double, 3> in_gltf_axes(Vec3 v) const;
    /// Returns its index in that top-level list.
    int append(const char* list, Json item);
    void write_to(std::ostream& stream, const std::filesystem::path& name);
    Json primitive_of(const Part& part, Vec2 offset);
    template <typename Read> int add_attribute(const Mesh& mesh, const Read& read, bool with_bounds = false);
    template <typename Index> int add_indices(const Mesh& mesh, int component_type);
    int add_view(std::span<const std::byte> bytes, int target);
    int material_index(Material material);
    int add_texture(const std::string& name, std::string (*png)(), int wrap);

    bool with_pictures_;
    bool for_unity_ = false;
    Vec2 origin_;
    Json model_;
    std::string bytes_;
    std::map<Material, int> materials_;
};

} // namespace headwater
