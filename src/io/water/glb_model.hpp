#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "headwater/mesh.hpp"

namespace headwater {

enum class Material : std::uint8_t { water, curtain, spray, masonry, paving, bars, darkness, blocker };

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
    /// Later nodes go into this scene. The first is the default one.
    void begin_scene(const std::string& name);
    /// A top-level node at a local point. Empty parts are left out, and so is a node with no other.
    void add_node(const std::string& name, Vec2 at, const std::vector<Part>& parts);

    /// Either of these uses the model up. They throw `InputError`.
    void write(const std::filesystem::path& file);
    [[nodiscard]] std::string bytes();

  private:
    using Json = nlohmann::json;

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
    Vec2 origin_;
    Json model_;
    std::string bytes_;
    std::map<Material, int> materials_;
};

} // namespace headwater
