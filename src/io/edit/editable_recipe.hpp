#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "headwater/recipe.hpp"
#include "io/edit/json.hpp"
#include "io/edit/toml_edit.hpp"
#include "io/terrain_file.hpp"

namespace headwater {

/// A valid recipe's text, seen and edited in map points. docs/studio-protocol.md describes the JSON.
class EditableRecipe {
  public:
    /// `earlier` may lend its terrain, which saves opening it again. Throws `InputError`.
    EditableRecipe(std::string text, const std::filesystem::path& file, const EditableRecipe* earlier = nullptr);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    /// `values`, `rivers` and `min_catchment`.
    [[nodiscard]] JsonValue description() const;

    /// Throws `InputError` if the operation is malformed, names a file or leaves the recipe invalid.
    [[nodiscard]] EditableRecipe edited(const JsonValue& operation) const;

  private:
    /// Where the points of a river's sketch, a protected area or a road are.
    struct Drawn {
        std::string table;
        std::size_t index = 0;
        std::string key;

        [[nodiscard]] const JsonValue& in(const JsonValue& values) const { return values.at(table).at(index).at(key); }
    };

    void map_values();
    /// Map points in the terrain's own system, rounded.
    [[nodiscard]] JsonValue as_written(std::vector<Vec2> points) const;
    /// The same for every point in a key's value. It refuses the name of a file.
    [[nodiscard]] JsonValue as_written(const std::string& key, const JsonValue& value) const;
    [[nodiscard]] bool is_typed_in_own_system(const Drawn& drawn) const;

    // These give the new text.
    [[nodiscard]] std::string after(const JsonValue& operation) const;
    [[nodiscard]] std::string after_points_edit(const Drawn& drawn, const std::string& verb, const TomlPath& path,
                                                const JsonValue& value) const;
    [[nodiscard]] std::string with_points(const Drawn& drawn, const JsonValue& points) const;

    std::string text_;
    Recipe recipe_;
    std::shared_ptr<const Terrain> terrain_; ///< Null for generated ground.
    double roundings_a_unit_ = 100;
    JsonValue written_; ///< The values, with every lone table as a list.
    JsonValue mapped_;  ///< The same with map points.
};

} // namespace headwater
