#pragma once

#include <span>
#include <string>

#include "disks/survey.hpp"

namespace headwater {

struct NearestMiss {
    std::size_t condition = 0; ///< The one to blame.
    SampleSet middles;         ///< Those that miss it by the least.
};

/// Why no footprint at `middles`, of which there are some, meets all the conditions. It blames the first that leaves
/// none, and looks for its nearest miss among those that meet as many of the others as they can.
[[nodiscard]] NearestMiss nearest_miss(SiteSurvey& survey, const Grid& grid, SampleSet middles, double radius,
                                       std::span<const SiteCondition> conditions);

/// What the condition asks for, to follow "a site that".
[[nodiscard]] std::string wish_in_words(const SiteCondition& condition);
/// What a footprint has instead, and by how much it misses.
[[nodiscard]] std::string miss_in_words(const SiteCondition& condition, Interval measured);
/// "the river 'Ash'", "the sea" and so on.
[[nodiscard]] std::string target_in_words(const Requirement& wanted);

} // namespace headwater
