#pragma once

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "headwater/recipe.hpp"
#include "io/document/field.hpp"

// What the readers of a recipe's tables share.
namespace headwater {

inline constexpr Range discharge_range{0.0001, 100'000, "cubic metres a second"};
inline constexpr Range strength_range{0, 2};

/// A recipe while it is read.
struct RecipeDraft {
    Recipe recipe;
    std::set<std::string> river_names; ///< Those of springs too.
};

[[nodiscard]] std::filesystem::path existing_file(const Field& field);
/// The tables of a `[[list]]`. With single brackets it is a list of one.
[[nodiscard]] std::vector<Field> tables_of(const Field& field, std::size_t most);
[[nodiscard]] std::array<double, 2> low_and_high(const Field& field, const Range& range);
/// Refuses a key that acts only at the sea, if there is none.
void require_sea(const Field& field, const SolveSettings& solve);

} // namespace headwater
