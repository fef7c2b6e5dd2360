#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// A world's id is a hash of all that shaped its heights. No world has the id 0, which stands for none.
namespace headwater {

struct Solution;

/// The id of the flat world that carving this solution gives. It covers the uncarved ground, by `ground_hash` and
/// `origin`, and all that the carve and the grading read. Names, sketches, splines and named places do not count.
[[nodiscard]] std::uint64_t world_id(const Solution& solution);

/// Sixteen hexadecimal digits, as files and messages give it.
[[nodiscard]] std::string id_text(std::uint64_t id);
/// Unset unless the text is sixteen hexadecimal digits.
[[nodiscard]] std::optional<std::uint64_t> id_from_text(std::string_view text);

/// A file, and the id that it holds.
struct Stamped {
    std::filesystem::path file;
    std::uint64_t world = 0;
};

inline constexpr std::string_view restore_or_bake =
    "Put this folder's own file back, or remove this one and bake again";

/// Throws `InputError` if the two belong to different worlds. A file that names none passes:
/// "out/height.tif: it belongs to world 0123456789abcdef, but rivers.json belongs to world fedcba9876543210. REMEDY"
void require_world(const Stamped& found, std::string_view other, std::uint64_t others_world,
                   std::string_view remedy = restore_or_bake);

} // namespace headwater
