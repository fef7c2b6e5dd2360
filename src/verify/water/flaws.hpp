#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/parallel.hpp"
#include "verify/checks.hpp"

namespace headwater::water_checks {

/// One vertex, edge, triangle or sample that breaks a rule.
struct Flaw {
    Vec2 at; ///< A local point.
    double size = 0;
};

/// How to tell one kind of flaw.
struct Telling {
    std::string_view wording; ///< A format for the size.
    std::string_view unit = "m";
    bool summed = false; ///< A site's size is the sum of its flaws, instead of the greatest.
    double spacing = 0;  ///< Metres between the samples, if they are sparse.
};

/// Adds one fault to `check` for each site of neighbouring flaws, told at its greatest.
void tell(Check& check, const Inspection& inspection, std::span<const Flaw> flaws, const Telling& telling);

/// Calls `find(i, found)` in parallel for each i below `count`, and returns what the calls append, in order.
template <typename Item, typename Find> std::vector<Item> gather(std::size_t count, const Find& find) {
    constexpr std::size_t most_batches = 256;
    const std::size_t batch = count / most_batches + 1;
    std::vector<std::vector<Item>> found((count + batch - 1) / batch);
    parallel_for(found.size(), [&](std::size_t b) {
        std::vector<Item> own;
        for (std::size_t i = b * batch; i < std::min(count, (b + 1) * batch); ++i) {
            find(i, own);
        }
        found[b] = std::move(own);
    });
    std::size_t total = 0;
    for (const auto& part : found) {
        total += part.size();
    }
    std::vector<Item> all;
    all.reserve(total);
    for (const auto& part : found) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

} // namespace headwater::water_checks
