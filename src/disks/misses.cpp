#include "disks/misses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace headwater {
namespace {

double shortfall(Interval allowed, Interval measured) {
    return std::max(allowed.low - measured.low, std::isfinite(allowed.high) ? measured.high - allowed.high : 0);
}

std::string bounds_in_words(Interval allowed, std::string_view unit) {
    if (std::isfinite(allowed.low) && std::isfinite(allowed.high)) {
        return fmt::format("{} to {}{}", allowed.low, allowed.high, unit);
    }
    return std::isfinite(allowed.low) ? fmt::format("at least {}{}", allowed.low, unit)
                                      : fmt::format("at most {}{}", allowed.high, unit);
}

} // namespace

NearestMiss nearest_miss(SiteSurvey& survey, const Grid& grid, SampleSet middles, double radius,
                         std::span<const SiteCondition> conditions) {
    std::size_t blamed = conditions.size();
    for (std::size_t i = 0; i < conditions.size(); ++i) {
        if (SampleSet kept = survey.keep(middles, radius, conditions[i]); kept.empty()) {
            blamed = std::min(blamed, i);
        } else {
            middles = std::move(kept);
        }
    }
    // Halves the slack that it must be given before some footprint meets it.
    constexpr double close_enough = 0.001;
    const Interval allowed = conditions[blamed].wanted.allowed;
    const Vec2 any = grid.local(middles.front().first, middles.front().row);
    Interval slack{0, shortfall(allowed, survey.measure(any, radius, conditions[blamed])) + 1};
    while (std::isfinite(slack.high) && slack.high - slack.low > close_enough * std::max(1.0, slack.low / 1e6)) {
        const double tried = (slack.low + slack.high) / 2;
        SiteCondition looser = conditions[blamed];
        looser.wanted.allowed = {allowed.low - tried, allowed.high + tried};
        SampleSet kept = survey.keep(middles, radius, looser);
        (kept.empty() ? slack.low : slack.high) = tried;
        if (!kept.empty()) {
            middles = std::move(kept);
        }
    }
    return {blamed, std::move(middles)};
}

std::string target_in_words(const Requirement& wanted) {
    switch (wanted.of) {
    case Requirement::Of::river:
        return fmt::format("the river '{}'", wanted.name);
    case Requirement::Of::lake:
        return fmt::format("the lake '{}'", wanted.name);
    case Requirement::Of::sea:
        return "the sea";
    case Requirement::Of::place:
        return fmt::format("the place '{}'", wanted.name);
    default:
        return "water";
    }
}

std::string wish_in_words(const SiteCondition& condition) {
    const Requirement& wanted = condition.wanted;
    if (condition.role == SiteCondition::Role::clear) {
        return "is clear of water, design corridors, roads, NoData and the recipe's places";
    }
    if (condition.role == SiteCondition::Role::apart) {
        return "is clear of " + target_in_words(wanted);
    }
    switch (wanted.of) {
    case Requirement::Of::height:
        return fmt::format("has a height of {} (`height`)", bounds_in_words(wanted.allowed, " m"));
    case Requirement::Of::slope:
        return fmt::format("has a slope of {} (`slope`)", bounds_in_words(wanted.allowed, " degrees"));
    case Requirement::Of::flood:
        return fmt::format("is dry at a rise of {} m (`dry_at`)", wanted.allowed.low);
    default:
        return fmt::format("lies {} from {} (`{}`)", bounds_in_words(wanted.allowed, " m"), target_in_words(wanted),
                           wanted.of == Requirement::Of::place ? "near" : "water");
    }
}

std::string miss_in_words(const SiteCondition& condition, Interval measured) {
    const Requirement& wanted = condition.wanted;
    const double miss = shortfall(wanted.allowed, measured);
    const bool under = miss == wanted.allowed.low - measured.low;
    const auto spans = [&](std::string_view subject, std::string_view unit, std::string_view less,
                           std::string_view more) {
        return fmt::format("{0} {1:.2f} to {2:.2f} {3}: {4:.2f} {3} too {5}", subject, measured.low, measured.high,
                           unit, miss, under ? less : more);
    };
    if (condition.role != SiteCondition::Role::asked) {
        return fmt::format("it lacks {:.2f} m of room", miss);
    }
    switch (wanted.of) {
    case Requirement::Of::height:
        return spans("its height is", "m", "low", "high");
    case Requirement::Of::slope:
        return spans("its slope is", "degrees", "level", "steep");
    case Requirement::Of::flood:
        return fmt::format("it is wet at a rise of {:.2f} m: {:.2f} m too soon", measured.low, miss);
    default:
        return spans("its distance is", "m", "near", "far");
    }
}

} // namespace headwater
