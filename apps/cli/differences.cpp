#include "differences.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "console.hpp"

namespace headwater::cli {
namespace {

constexpr std::size_t most_shown = 10;

/// Phrases with commas between them.
struct Phrases {
    std::string text;

    void add(bool wanted, const std::string& phrase) {
        if (wanted) {
            text += (text.empty() ? "" : ", ") + phrase;
        }
    }
    void add_change(std::string_view name, double change, std::string_view unit);
};

/// Two decimals, or two digits of what is smaller.
std::string size_text(double size) {
    return std::abs(size) < 0.1 ? fmt::format("{:.2g}", size) : fmt::format("{:.2f}", size);
}

std::string change_text(double change) { return fmt::format("{}{}", change > 0 ? "+" : "", size_text(change)); }

void Phrases::add_change(std::string_view name, double change, std::string_view unit) {
    add(change != 0, fmt::format("{} {} {}", name, change_text(change), unit));
}

std::string text_of(Vec2 point) { return fmt::format("({:.1f}, {:.1f})", point.x, point.y); }
std::string text_of(const Box& box) { return text_of(box.low) + " to " + text_of(box.high); }
std::string name_text(const std::string& name) { return name.empty() ? "none" : "'" + name + "'"; }

std::string text_of(const Mouth& mouth) {
    switch (mouth.into) {
    case Mouth::Into::end:
        return "a dead end";
    case Mouth::Into::edge:
        return "the edge";
    case Mouth::Into::sea:
        return "the sea";
    default:
        return name_text(mouth.name);
    }
}

std::string text_of(const StretchDiff& stretch) {
    Phrases how;
    how.add(stretch.moved > 0, fmt::format("moved {} m", size_text(stretch.moved)));
    how.add_change("level", stretch.level, "m");
    how.add_change("width", stretch.width, "m");
    how.add_change("depth", stretch.depth, "m");
    how.add_change("speed", stretch.velocity, "m/s");
    how.add_change("flow", stretch.discharge, "m³/s");
    if (const auto& kinds = stretch.kinds) {
        how.add(true, fmt::format("{} → {}", name_of(kinds->front()), name_of(kinds->back())));
    }
    return fmt::format("{:.0f} to {:.0f} m, from {}: {}", stretch.from, stretch.to, text_of(stretch.start), how.text);
}

std::string text_of(const RiverDiff::State& river) {
    return fmt::format("'{}': {:.0f} m, from {} to {}", river.name, river.length, text_of(river.source),
                       text_of(river.mouth));
}

std::string text_of(const LakeDiff::State& lake) {
    return fmt::format("'{}': level {:.2f} m, {:.0f} m², {}", lake.name, lake.level, lake.area, text_of(lake.bounds));
}

Phrases how_of(const RiverDiff& river, const RiverDiff::State& a, const RiverDiff::State& b) {
    Phrases how;
    how.add(std::round(a.length) != std::round(b.length), fmt::format("length {:.0f} → {:.0f} m", a.length, b.length));
    how.add(river.source_moved > 0, fmt::format("source moved {} m", size_text(river.source_moved)));
    how.add(river.mouth_moved > 0, fmt::format("mouth moved {} m", size_text(river.mouth_moved)));
    how.add(a.mouth != b.mouth, fmt::format("runs to {} instead of {}", text_of(b.mouth), text_of(a.mouth)));
    how.add(a.parent != b.parent, fmt::format("parent {} → {}", name_text(a.parent), name_text(b.parent)));
    how.add(river.recarved, "other carve settings");
    return how;
}

Phrases how_of(const LakeDiff& lake, const LakeDiff::State& a, const LakeDiff::State& b) {
    Phrases how;
    how.add_change("level", lake.level, "m");
    how.add(lake.shore_moved > 0,
            fmt::format("shore moved {} m, area {:.0f} → {:.0f} m²", size_text(lake.shore_moved), a.area, b.area));
    how.add(a.outlet != b.outlet, fmt::format("outlet {} → {}", name_text(a.outlet), name_text(b.outlet)));
    return how;
}

/// Of a river or a lake.
template <typename Water> std::string water_text(const Water& water) {
    if (water.before && water.after) {
        Phrases how = how_of(water, *water.before, *water.after);
        how.add(water.before->name != water.after->name, "was named " + name_text(water.before->name));
        return fmt::format("changed '{}'{}{}", water.after->name, how.text.empty() ? "" : ": ", how.text);
    }
    const auto& only = water.after ? water.after : water.before;
    return fmt::format("{:<7} {}", name_of(water.change), only ? text_of(*only) : "");
}

std::string text_of(const AreaDiff& area) {
    Phrases how;
    how.add(area.greatest != 0, fmt::format("up to {} m at {}", change_text(area.greatest), text_of(area.at)));
    how.add(area.lowered >= 0.5, fmt::format("{:.0f} m³ lower", area.lowered));
    how.add(area.raised >= 0.5, fmt::format("{:.0f} m³ higher", area.raised));
    how.add(area.no_data > 0, fmt::format("{:.0f} m² of NoData gained or lost", area.no_data));
    return fmt::format("{:.0f} m² in {}: {}", area.area, text_of(area.bounds), how.text);
}

class Printer {
  public:
    explicit Printer(bool all) : all_(all) {}

    void faults(const std::vector<CheckDiff>& checks) const {
        const auto count = [](const std::optional<std::size_t>& faults) {
            return faults ? std::to_string(*faults) : "not checked";
        };
        const auto any = [](const CheckDiff& check) { return check.before.value_or(0) + check.after.value_or(0) > 0; };
        say(std::ranges::any_of(checks, any) ? "Faults" : "Faults: none in either");
        for (const CheckDiff& check : checks) {
            if (any(check)) {
                say(fmt::format("  {}: {} → {} ({} new, {} gone)", check.name, count(check.before), count(check.after),
                                check.added.size(), check.gone.size()));
                list(check.added, "    ", [](const Fault& fault) { say("    new:  " + describe(fault)); });
                list(check.gone, "    ", [](const Fault& fault) { say("    gone: " + describe(fault)); });
            }
        }
    }

    void rivers(const std::vector<RiverDiff>& diffs) const {
        waters("Rivers", diffs, [this](const RiverDiff& river) {
            say("  " + water_text(river));
            list(river.stretches, "    ", [](const StretchDiff& stretch) { say("    " + text_of(stretch)); });
        });
    }

    void lakes(const std::vector<LakeDiff>& diffs) const {
        waters("Lakes", diffs, [](const LakeDiff& lake) { say("  " + water_text(lake)); });
    }

    void ground(const Diff& diff) const {
        double total = 0;
        for (const AreaDiff& area : diff.areas) {
            total += area.area;
        }
        const std::size_t count = diff.areas.size();
        say((count == 0 ? "Ground: the same"
                        : fmt::format("Ground: {:.0f} m² changed, in {} area{}", total, count, count == 1 ? "" : "s")) +
            (diff.terrain_changed ? "; the uncarved terrain differs" : ""));
        list(diff.areas, "  ", [](const AreaDiff& area) { say("  " + text_of(area)); });
    }

  private:
    template <typename Item, typename Print>
    void list(const std::vector<Item>& items, std::string_view indent, const Print& print) const {
        const std::size_t shown = all_ ? items.size() : std::min(items.size(), most_shown);
        std::for_each_n(items.begin(), shown, print);
        if (shown < items.size()) {
            say(fmt::format("{}and {} more; --all lists them", indent, items.size() - shown));
        }
    }

    template <typename Water, typename Print>
    void waters(std::string_view title, const std::vector<Water>& diffs, const Print& print) const {
        std::array<std::vector<Water>, change_names.size()> by_change;
        for (const Water& water : diffs) {
            by_change.at(static_cast<std::size_t>(water.change)).push_back(water);
        }
        Phrases counts;
        for (std::size_t i = 0; i < by_change.size(); ++i) {
            counts.add(!by_change.at(i).empty(), fmt::format("{} {}", by_change.at(i).size(), change_names.at(i)));
        }
        say(fmt::format("{}: {}", title, diffs.empty() ? "the same" : counts.text));
        for (const std::vector<Water>& some : by_change) {
            list(some, "  ", print);
        }
    }

    bool all_;
};

void print_figures(const Diff& diff) {
    std::vector<std::string> lines;
    for (const FigureDiff& figure : diff.figures) {
        const auto text = [&](const std::optional<double>& value) {
            return value ? fmt::format("{:.{}f}{}{}", *value, figure.name == "sea_level" ? 2 : 0,
                                       figure.unit.empty() ? "" : " ", figure.unit)
                         : "none";
        };
        if (text(figure.before) != text(figure.after)) {
            std::string name = figure.name;
            std::ranges::replace(name, '_', ' ');
            lines.push_back(fmt::format("  {}: {} → {}", name, text(figure.before), text(figure.after)));
        }
    }
    say(lines.empty() ? "Figures: the same" : "Figures");
    std::ranges::for_each(lines, say);
}

} // namespace

void print_differences(const Diff& diff, bool all) {
    const Printer printer(all);
    printer.faults(diff.checks);
    printer.rivers(diff.rivers);
    printer.lakes(diff.lakes);
    printer.ground(diff);
    print_figures(diff);
    Phrases files;
    for (const std::string& name : diff.water_files) {
        files.add(true, name);
    }
    if (!files.text.empty()) {
        say("Water files that differ: " + files.text);
    }
    if (diff.worse()) {
        say("The second bake has new faults.");
    } else {
        say(diff.same() ? "The bakes are the same." : "The bakes differ, with no new fault.");
    }
}

} // namespace headwater::cli
