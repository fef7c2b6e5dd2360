#include "network/memory.hpp"

#include <algorithm>
#include <utility>

#include "carve/sections.hpp"
#include "solve/river.hpp"

namespace headwater {
namespace {

/// Without the settings that reach a river only through its brief and the still water round it.
SolveSettings rules_of(SolveSettings settings) {
    settings.network.reset();
    settings.springs.clear();
    settings.declared_lakes.clear();
    settings.lakes = {};
    return settings;
}

} // namespace

SolveMemory::Question::Question(Brief asked, Line given, double metres)
    : brief(std::move(asked)), line(std::move(given)), step(metres) {
    const Land& land = *std::exchange(brief.land, nullptr);
    // Generous, since too much only costs a little time.
    const double widest = std::max({brief.sketch.width.source, brief.sketch.width.mouth, land.floor_width()});
    const double margin = brief.sketch.corridor + widest_corridor(3 * widest) + 40 * brief.cell;
    const Grid& grid = land.grid();
    Box all = brief.guide.bounds();
    for (const LineNode& node : line) {
        all.include(node.at);
    }
    const Window near = grid.samples_in(all.grown(margin));
    std::ranges::copy_if(land.waters.bodies(), std::back_inserter(waters), [&](const Body& body) {
        const Window own = body.window;
        if (own.clipped(near).empty()) {
            return false;
        }
        const Box box{grid.local(own.column, own.end_row()), grid.local(own.end_column(), own.row)};
        const Box reach = box.grown(margin);
        return brief.guide.comes_within(mix(box.low, box.high, 0.5), distance(box.low, box.high) / 2 + margin) ||
               std::ranges::any_of(line, [&](const LineNode& node) { return reach.contains(node.at); });
    });
}

void SolveMemory::begin(const SolveSettings& settings) {
    if (!answers_ || rules_of(settings) != rules_of(settings_)) {
        answers_.emplace();
    }
    if (settings != settings_) {
        depressions.reset();
        hollows.reset();
        spills.reset();
        rough.reset();
    }
    settings_ = settings;
}

void SolveMemory::end() {
    if (answers_) {
        answers_->lines.forget_unasked();
        answers_->courses.forget_unasked();
        answers_->rivers.forget_unasked();
    }
}

Line recalled(const std::string& job, const Brief& brief, const Line& given, double step,
              const std::function<Line()>& work) {
    SolveMemory* memory = brief.land->memory;
    if (!memory->answers_) {
        return work();
    }
    return memory->answers_->lines.recall(job + " " + brief.sketch.name, {brief, given, step}, work);
}

Course recalled_course(const Line& line, const Brief& brief) {
    SolveMemory* memory = brief.land->memory;
    const auto work = [&] { return Course(line, brief, Course::Sizes::widths); };
    return memory->answers_ ? memory->answers_->courses.recall(brief.sketch.name, {brief, line, 0}, work) : work();
}

River recalled_river(const Line& stations, const Brief& brief, const Context& context) {
    SolveMemory* memory = brief.land->memory;
    if (!memory->answers_) {
        return river_along(stations, brief, context);
    }
    auto [river, notices] = memory->answers_->rivers.recall(brief.sketch.name, {brief, stations, 0}, [&] {
        std::vector<std::string> told;
        River made = river_along(
            stations, brief,
            {.on_notice = [&](const std::string& text) { told.push_back(text); }, .cancel = context.cancel});
        return std::pair(std::move(made), std::move(told));
    });
    std::ranges::for_each(notices, [&](const std::string& text) { context.notice(text); });
    return std::move(river);
}

} // namespace headwater
