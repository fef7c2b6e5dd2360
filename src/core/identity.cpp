#include "headwater/identity.hpp"

#include <fmt/core.h>

#include <charconv>

#include "headwater/error.hpp"

namespace headwater {

std::string id_text(std::uint64_t id) { return fmt::format("{:016x}", id); }

std::optional<std::uint64_t> id_from_text(std::string_view text) {
    constexpr std::size_t digits = 16;
    std::uint64_t id = 0;
    const char* end = text.data() + text.size();
    const bool read = text.size() == digits && std::from_chars(text.data(), end, id, 16).ptr == end;
    return read ? std::optional(id) : std::nullopt;
}

void require_world(const Stamped& found, std::string_view other, std::uint64_t others_world, std::string_view remedy) {
    if (found.world != 0 && others_world != 0 && found.world != others_world) {
        throw InputError(fmt::format("{}: it belongs to world {}, but {} belongs to world {}. {}", found.file.string(),
                                     id_text(found.world), other, id_text(others_world), remedy));
    }
}

} // namespace headwater
