#include "io/document/spelling.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace headwater {
namespace {

constexpr std::size_t longest_word = 64;
constexpr std::size_t shortest_stem = 4;

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// Letters added, dropped, changed or swapped with the next.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] =
                std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

bool is_stem_of(std::string_view stem, std::string_view word) {
    return stem.size() >= shortest_stem && word.find(stem) != std::string_view::npos;
}

} // namespace

bool same_word(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, lower, lower); }

std::optional<std::size_t> slips_between(std::string_view typed, std::string_view word) {
    std::string plain(typed.substr(0, longest_word));
    std::ranges::transform(plain, plain.begin(), lower);
    const std::size_t slips = edit_distance(plain, word);
    // Leaving out a key's first word is one slip, however long that word is.
    if (plain.size() >= shortest_stem && word.ends_with("_" + plain)) {
        return 1;
    }
    const bool related =
        3 * slips <= std::max(plain.size(), word.size()) || is_stem_of(plain, word) || is_stem_of(word, plain);
    return related ? std::optional(slips) : std::nullopt;
}

} // namespace headwater
