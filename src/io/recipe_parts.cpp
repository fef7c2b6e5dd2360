#include "io/recipe_parts.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace headwater {

namespace fs = std::filesystem;

fs::path existing_file(const Field& field) {
    const std::string& text = field.text();
    // In double quotes, "maps\new.png" parses, with a line break in it.
    const bool has_escape = std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; });
    fs::path file = field.file().parent_path() / std::u8string(text.begin(), text.end());
    std::error_code error;
    if (!has_escape && fs::exists(file, error)) {
        return file;
    }
    if (has_escape || text.find('\\') != std::string::npos) {
        field.refuse(R"(the path has a backslash in it. Write it with forward slashes, as in "maps/valley.png".)");
    }
    field.refuse(fmt::format("cannot find '{}'{}. A path is relative to the recipe's folder.", file.string(),
                             error ? fmt::format(" ({})", error.message()) : ""));
}

std::vector<Field> tables_of(const Field& field, std::size_t most) {
    return field.is<DocumentNode::Table>() ? std::vector{field} : field.items(most);
}

std::array<double, 2> low_and_high(const Field& field, const Range& range) {
    const auto ends = field.pair("[low, high]");
    const std::array values{ends[0].number(range), ends[1].number(range)};
    if (values[0] >= values[1]) {
        field.refuse("the first value must be below the second. Write [low, high].");
    }
    return values;
}

void require_sea(const Field& field, const SolveSettings& solve) {
    if (!solve.sea_level) {
        field.refuse(
            "this key does nothing without a sea. Set sea_level under [terrain] or [hexes], or remove the key.");
    }
}

} // namespace headwater
