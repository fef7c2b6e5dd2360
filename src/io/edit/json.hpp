#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace headwater {

using JsonValue = nlohmann::ordered_json;

/// A message or a file's name may not be UTF-8, so such bytes are replaced.
[[nodiscard]] inline std::string json_text(const JsonValue& value) {
    return value.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

} // namespace headwater
