#pragma once

#include <filesystem>
#include <string>

#include "headwater/solution.hpp"

namespace headwater {

/// Which part of a larger map a folder holds.
struct PartRecord {
    Window window;
    std::array<int, 2> map_size{}; ///< Columns and rows.
    Vec2 map_origin;
    std::uint64_t map_world = 0; ///< 0 if it is not named.
};

/// The text of `rivers.json`. Reading it gives back an equal solution.
[[nodiscard]] std::string solution_json(const Solution& solution);
/// Writes that text without holding it. Throws `InputError`.
void write_solution_json(const std::filesystem::path& file, const Solution& solution,
                         const std::optional<PartRecord>& part = {});

/// One item of that text's `rivers` or `lakes`.
[[nodiscard]] std::string solution_item_json(const River& river);
[[nodiscard]] std::string solution_item_json(const Lake& lake);

/// A river with no `spline` or `sketch` gets an empty one.
/// Checks the file's form, not its physics. Throws `InputError` with the file, the place and the remedy.
[[nodiscard]] Solution read_solution(const std::filesystem::path& file);

struct SavedSolution {
    Solution solution;
    std::optional<PartRecord> part;
};
/// The same, with what the file says of being a part's.
[[nodiscard]] SavedSolution read_saved_solution(const std::filesystem::path& file);

} // namespace headwater
