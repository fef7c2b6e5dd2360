#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "io/edit/json.hpp"

// Changes to a recipe's TOML that touch only the bytes that they must. No comment is ever removed.
// Each function returns the new text, or throws `InputError`.
namespace headwater {

/// Keys in lower case, which match any case, and indices. A lone table counts as a list of one.
using TomlPath = std::vector<std::variant<std::string, std::size_t>>;

/// Makes the tables that the path needs. A table as the value sets its keys, and keeps the others.
[[nodiscard]] std::string toml_set(const std::string& text, const TomlPath& path, const JsonValue& value);

/// A key that is not there is no error.
[[nodiscard]] std::string toml_remove(const std::string& text, const TomlPath& path);

/// The path ends in the index that the new item will have.
[[nodiscard]] std::string toml_insert(const std::string& text, const TomlPath& path, const JsonValue& item);

/// The path leads to a list, which is made if need be.
[[nodiscard]] std::string toml_append(const std::string& text, const TomlPath& path, const JsonValue& item);

} // namespace headwater
