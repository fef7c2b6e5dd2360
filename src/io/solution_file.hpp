#pragma once

#include <filesystem>
#include <string>

#include "headwater/solution.hpp"

namespace headwater {

/// The text of `rivers.json`. Reading it gives back an equal solution.
[[nodiscard]] std::string solution_json(const Solution& solution);

/// One item of that text's `rivers` or `lakes`.
[[nodiscard]] std::string solution_item_json(const River& river);
[[nodiscard]] std::string solution_item_json(const Lake& lake);

/// A river with no `spline` or `sketch` gets an empty one.
/// Checks the file's form, not its physics. Throws `InputError` with the file, the place and the remedy.
[[nodiscard]] Solution read_solution(const std::filesystem::path& file);

} // namespace headwater
