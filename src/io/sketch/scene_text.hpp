#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// The text of Godot's scenes and resources.
namespace headwater {

/// A heading, such as `[node name="River" type="Path3D"]`, and the lines under it. Values are as written.
struct SceneSection {
    std::string kind;
    std::map<std::string, std::string, std::less<>> values; ///< Of the heading and of the lines.
    int line = 0;

    /// Empty if it has no such key.
    [[nodiscard]] std::string_view value(std::string_view key) const;
};

/// Throws `InputError` if it ends inside a value.
[[nodiscard]] std::vector<SceneSection> scene_sections(std::string_view text, const std::filesystem::path& file);

/// What lies between the first brackets of `Name(...)` or `[...]`, or in `"..."`, without its quotes and escapes.
[[nodiscard]] std::string inside_of(std::string_view value);

} // namespace headwater
