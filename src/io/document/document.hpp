#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace headwater {

/// A value of a TOML or JSON file. Both parse to this tree, so that one set of checks and messages serves both.
struct DocumentNode {
    struct Member;
    using List = std::vector<DocumentNode>;
    using Table = std::vector<Member>;

    /// A whole number that is not negative keeps all its 64 bits; any other number is a double.
    std::variant<std::monostate, bool, std::uint64_t, double, std::string, List, Table> value;
    int line = 0; ///< 0 where the parser does not tell.
};

struct DocumentNode::Member {
    std::string key;
    DocumentNode node;
};

/// A key that a format allows, and the heading of its table; that is empty for the top level.
struct KnownKey {
    std::string_view heading;
    std::string_view name;

    friend bool operator==(KnownKey, KnownKey) = default;
};

struct Document {
    std::filesystem::path file;
    DocumentNode root;
    std::vector<KnownKey> known_keys; ///< Lets a message say where a stray key belongs.
};

/// `file` is where the text is from. Throws `InputError` if it does not parse.
[[nodiscard]] Document parse_toml(std::string_view text, const std::filesystem::path& file);
/// Throws `InputError` for a file that cannot be read, is too large or does not parse.
[[nodiscard]] Document read_json(const std::filesystem::path& file, std::uintmax_t most_megabytes);

/// Text in double quotes, as both formats read it. Throws `InputError` if it is not UTF-8.
[[nodiscard]] std::string string_literal(const std::string& text);

} // namespace headwater
