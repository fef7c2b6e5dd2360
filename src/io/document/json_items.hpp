#pragma once

#include <functional>

#include "io/document/document.hpp"

namespace headwater {

/// Sees an item of a list that is a top-level key's value, as soon as it is parsed. It may take from it.
using ItemReader = std::function<void(std::string_view key, std::size_t index, DocumentNode& item)>;

/// As `read_json`, for a file that is too large to hold at once, as text or as a tree.
[[nodiscard]] Document read_json_by_items(const std::filesystem::path& file, std::uintmax_t most_megabytes,
                                          const ItemReader& read_item);

} // namespace headwater
