#pragma once

#include <filesystem>
#include <string>

#include "headwater/solution.hpp"

namespace headwater {

/// The text of `rivers.json`. Reading it gives back an equal solution.
[[nodiscard]] std::string solution_json(const Solution& solution);

/// A river with no `spline` or `sketch` gets an empty one.
/// Checks the file's form, not its physics. Throws `InputError` with the file, the place and the remedy.
[[nodiscard]] Solution read_solution(const std::filesystem::path& file);

} // namespace headwater
