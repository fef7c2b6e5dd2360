#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "headwater/diff.hpp"

namespace headwater::diff {

/// 0 for a change within the tolerance.
inline double beyond(double change, double tolerance) { return std::abs(change) > tolerance ? change : 0; }

inline void keep_greater(double& greatest, double change) {
    greatest = std::abs(change) > std::abs(greatest) ? change : greatest;
}

/// One river or lake, by its index in each bake that has it.
struct Pair {
    std::optional<std::size_t> before;
    std::optional<std::size_t> after;

    [[nodiscard]] Change change() const {
        if (before && after) {
            return Change::changed;
        }
        return after ? Change::added : Change::removed;
    }
};

/// Pairs by name, and then by place, since automatic water is named by a point that a small edit can move.
/// `overlap(i, j)` is the share that two have in common. The removed ones come last.
template <typename Item, typename Overlap>
std::vector<Pair> pair_up(const std::vector<Item>& before, const std::vector<Item>& after, const Overlap& overlap) {
    std::map<std::string_view, std::size_t> unpaired;
    for (std::size_t i = 0; i < before.size(); ++i) {
        unpaired.emplace(before[i].name, i);
    }
    std::vector<Pair> pairs(after.size());
    for (std::size_t j = 0; j < after.size(); ++j) {
        const auto named = unpaired.extract(after[j].name);
        pairs[j] = {named ? std::optional(named.mapped()) : std::nullopt, j};
    }
    for (std::size_t j = 0; j < after.size(); ++j) {
        const auto mostly = [&](const auto& entry) { return overlap(entry.second, j) > 0.5; };
        if (const auto found = pairs[j].before ? unpaired.end() : std::ranges::find_if(unpaired, mostly);
            found != unpaired.end()) {
            pairs[j].before = found->second;
            unpaired.erase(found);
        }
    }
    pairs.reserve(pairs.size() + unpaired.size());
    for (const auto& entry : unpaired) {
        pairs.push_back({.before = entry.second});
    }
    return pairs;
}

/// Faults of one check that lie within `reach` metres of each other may be the same.
[[nodiscard]] std::vector<CheckDiff> compare_checks(std::span<const Check> before, std::span<const Check> after,
                                                    double reach);
[[nodiscard]] std::vector<RiverDiff> compare_rivers(const Solution& before, const Solution& after, double tolerance);
[[nodiscard]] std::vector<LakeDiff> compare_lakes(const Solution& before, const Solution& after, double tolerance,
                                                  double cell);
[[nodiscard]] std::vector<AreaDiff> compare_ground(const Heightmap& before, const Heightmap& after, double tolerance,
                                                   const Context& context);

} // namespace headwater::diff
