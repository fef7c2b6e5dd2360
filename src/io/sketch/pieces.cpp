#include "io/sketch/pieces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "headwater/error.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr std::size_t most_listed = 12;

/// The ends of piece i are numbered 2i and 2i + 1. Gives each the other end that it meets, if there is just one.
std::vector<std::optional<std::size_t>> partners_of(const std::vector<Piece>& pieces) {
    Box box;
    for (const Piece& piece : pieces) {
        std::ranges::for_each(piece.points, [&](Vec2 point) { box.include(point); });
    }
    // Ends meet if they differ only as rounding makes them. The units are unknown, so the sketch sets the scale.
    const double tolerance = std::max(1e-6 * distance(box.low, box.high), 1e-12);
    std::map<std::pair<double, double>, std::vector<std::size_t>> junctions;
    for (std::size_t end = 0; end < 2 * pieces.size(); ++end) {
        const auto& points = pieces[end / 2].points;
        const Vec2 at = ((end % 2 == 0 ? points.front() : points.back()) - box.low) / tolerance;
        std::pair cell{std::floor(at.x), std::floor(at.y)};
        for_each_sample(Window{0, 0, 1, 1}.grown(1), [&](int across, int up) {
            if (const std::pair near{std::floor(at.x) + across, std::floor(at.y) + up}; junctions.contains(near)) {
                cell = near;
            }
        });
        junctions[cell].push_back(end);
    }
    std::vector<std::optional<std::size_t>> partners(2 * pieces.size());
    for (const auto& [cell, ends] : junctions) {
        if (ends.size() == 2) {
            partners[ends[0]] = ends[1];
            partners[ends[1]] = ends[0];
        }
    }
    return partners;
}

std::vector<Piece> chained(const std::vector<Piece>& pieces) {
    const auto partners = partners_of(pieces);
    std::vector<bool> used(pieces.size());
    std::vector<Piece> lines;
    for (std::size_t first = 0; first < pieces.size(); ++first) {
        if (used[first]) {
            continue;
        }
        std::optional entry = 2 * first;
        for (auto before = partners[*entry]; before && *before / 2 != first; before = partners[*before ^ 1U]) {
            entry = *before ^ 1U;
        }
        Piece& line = lines.emplace_back(Piece{{}, pieces[first].label});
        for (; entry && !used[*entry / 2]; entry = partners[*entry ^ 1U]) {
            used[*entry / 2] = true;
            std::vector<Vec2> points = pieces[*entry / 2].points;
            if (*entry % 2 == 1) {
                std::ranges::reverse(points);
            }
            line.points.insert(line.points.end(), points.begin() + (line.points.empty() ? 0 : 1), points.end());
        }
    }
    return lines;
}

} // namespace

bool Pieces::selects(const std::vector<std::string>& attributes, const std::string& label) {
    if (!settings_.feature) {
        return true;
    }
    const std::string wanted = lower_case(*settings_.feature);
    if (std::ranges::any_of(attributes, [&](const std::string& text) { return lower_case(text) == wanted; })) {
        return true;
    }
    if (passed_over_.size() <= most_listed && std::ranges::count(passed_over_, label) == 0) {
        passed_over_.push_back(label);
    }
    return false;
}

void Pieces::add(Vec2 point) {
    if (++points_ > most_sketch_points) {
        refuse(settings_.file, fmt::format("has more than the limit of {} points. Simplify the line, or choose one "
                                           "river with `sketch_feature`.",
                                           most_sketch_points));
    }
    if (!std::isfinite(length(point))) {
        refuse(settings_.file, fmt::format("point {} is not a usable number. Correct or remove it.", points_));
    }
    pieces_.back().points.push_back(point);
}

std::vector<Vec2> Pieces::line() const {
    if (points_ == 0 && settings_.feature && !passed_over_.empty()) {
        refuse(settings_.file, fmt::format("has no line with the attribute \"{}\". Set `sketch_feature` to one of {}.",
                                           *settings_.feature, listed(passed_over_)));
    }
    std::vector<Piece> runs;
    std::ranges::copy_if(pieces_, std::back_inserter(runs), [](const Piece& piece) {
        return std::ranges::adjacent_find(piece.points, std::not_equal_to{}) != piece.points.end();
    });
    if (runs.empty()) {
        refuse(settings_.file, "holds no line of two or more different points. Draw the river as a line.");
    }
    const std::vector<Piece> lines = chained(runs);
    if (lines.size() > 1) {
        std::vector<std::string> labels;
        std::ranges::transform(lines, std::back_inserter(labels), &Piece::label);
        const Vec2 first = lines[0].points.back();
        refuse(settings_.file,
               fmt::format("holds {} separate or branching lines: {}. The first ends at {}, {}. Choose one with "
                           "`sketch_feature` (any attribute, or a number such as \"#2\") or `sketch_layer`, or join "
                           "them end to end.",
                           lines.size(), listed(labels), first.x, first.y));
    }
    return lines[0].points;
}

bool are_names_of_lines(const std::vector<NameRun>& runs) {
    std::set<std::string> lasting;
    std::vector<std::string> lone;
    for (const auto& [name, points] : runs) {
        if (points == 1) {
            lone.push_back(name);
        } else if (!name.empty()) {
            lasting.insert(name);
        }
    }
    if (!lone.empty() && lasting.size() >= std::max<std::size_t>(2, lone.size())) {
        throw InputError(fmt::format("the file's names tell its lines apart, but {} has only one point. Correct that "
                                     "name, or remove its row.",
                                     listed({lone.front()})));
    }
    return runs.size() > 1 && lone.empty();
}

std::string listed(const std::vector<std::string>& names) {
    std::vector<std::string> shown;
    std::string text;
    for (const std::string& name : names) {
        if (std::ranges::count(shown, name) > 0) {
            continue;
        }
        if (shown.size() == most_listed) {
            return text + " and more";
        }
        text += fmt::format("{}\"{}\"", shown.empty() ? "" : ", ", name);
        shown.push_back(name);
    }
    return text;
}

} // namespace headwater
