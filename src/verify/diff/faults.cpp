#include <numeric>
#include <tuple>

#include "verify/diff/parts.hpp"

namespace headwater::diff {
namespace {

std::vector<Fault> unpaired(std::span<const Fault> faults, const std::vector<bool>& paired) {
    std::vector<Fault> rest;
    for (std::size_t i = 0; i < faults.size(); ++i) {
        if (!paired[i]) {
            rest.push_back(faults[i]);
        }
    }
    return rest;
}

/// The nearest are paired first, and each fault just once, so a second fault beside an old one is new.
void pair_faults(CheckDiff& diff, std::span<const Fault> before, std::span<const Fault> after, double reach) {
    std::vector<std::size_t> eastwards(before.size());
    std::iota(eastwards.begin(), eastwards.end(), 0);
    const auto x_of = [&](std::size_t i) { return before[i].at.x; };
    std::ranges::sort(eastwards, {}, x_of);

    std::vector<std::tuple<double, std::size_t, std::size_t>> candidates;
    for (std::size_t j = 0; j < after.size(); ++j) {
        for (auto i = std::ranges::lower_bound(eastwards, after[j].at.x - reach, {}, x_of);
             i != eastwards.end() && x_of(*i) <= after[j].at.x + reach; ++i) {
            if (const double gap = distance(before[*i].at, after[j].at);
                gap <= reach && before[*i].unit == after[j].unit) {
                candidates.emplace_back(gap, *i, j);
            }
        }
    }
    std::ranges::sort(candidates);
    std::vector<bool> stays(before.size());
    std::vector<bool> old(after.size());
    for (const auto& [gap, i, j] : candidates) {
        if (!stays[i] && !old[j]) {
            stays[i] = true;
            old[j] = true;
        }
    }
    diff.added = unpaired(after, old);
    diff.gone = unpaired(before, stays);
}

} // namespace

std::vector<CheckDiff> compare_checks(std::span<const Check> before, std::span<const Check> after, double reach) {
    std::vector<CheckDiff> diffs;
    for (const Check& check : after) {
        CheckDiff& diff = diffs.emplace_back(CheckDiff{.name = check.name, .after = check.faults.size()});
        if (const auto old = std::ranges::find(before, check.name, &Check::name); old != before.end()) {
            diff.before = old->faults.size();
            pair_faults(diff, old->faults, check.faults, reach);
        } else {
            diff.added = check.faults;
        }
    }
    // A fault that is no longer looked for is not gone.
    for (const Check& check : before) {
        if (std::ranges::find(after, check.name, &Check::name) == after.end()) {
            diffs.push_back({.name = check.name, .before = check.faults.size()});
        }
    }
    return diffs;
}

} // namespace headwater::diff
