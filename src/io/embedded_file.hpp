#pragma once

#include <string_view>
#include <vector>

namespace headwater {

/// A file that the build put into the program. See cmake/embed.cmake.
struct EmbeddedFile {
    std::string_view path;
    std::string_view bytes;
};

/// The folder `engines`: each engine's scripts, shaders and how-to, as "unreal/README.md".
[[nodiscard]] std::vector<EmbeddedFile> engine_files();
/// The studio's HTML, script and style, in that order. Only the program has them.
[[nodiscard]] std::vector<EmbeddedFile> studio_page_files();

} // namespace headwater
