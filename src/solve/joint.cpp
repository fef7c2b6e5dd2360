#include "solve/joint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "solve/bends.hpp"
#include "solve/lattices.hpp"
#include "solve/surface.hpp"

namespace headwater {
namespace {

constexpr std::size_t level_count = LatticeStage::levels;
constexpr int widest_swerve = LatticeStage::widest_swerve;
// In metres of misfit, as `Site` prices are.
constexpr double per_metre_of_detour = 0.3;
constexpr double per_width_moved = 0.003;
constexpr double per_metre_that_an_end_slides = 3;

constexpr float unreachable = std::numeric_limits<float>::infinity();
using Costs = LatticeStage::Costs;

/// The water levels tried at one node: equal intervals. Their size is a power of two,
/// so that those of neighbouring nodes line up.
struct Levels {
    double lowest = 0;
    double size = 0;

    Levels() = default;
    Levels(double low, double high) {
        int exponent = 0;
        std::frexp((high - low) / (level_count - 1), &exponent);
        size = std::ldexp(1, exponent);
        lowest = std::floor(low / size) * size;
    }
    [[nodiscard]] double bottom(std::size_t k) const { return lowest + static_cast<double>(k) * size; }
    /// The first interval that reaches above `level`; `level_count` if none does.
    [[nodiscard]] std::size_t first_above(double level) const {
        return static_cast<std::size_t>(std::clamp<double>(std::floor((level - lowest) / size), 0, level_count));
    }
};

/// The places that one node may move to.
struct Fan {
    int first = 0; ///< The offset of `points[0]`, in steps to the left.
    std::vector<Vec2> points;
    std::vector<Site> sites;
    Levels levels;
    std::vector<Costs> costs; ///< Of the best line to each point, with the water in each interval.

    [[nodiscard]] int last() const { return first + static_cast<int>(points.size()) - 1; }
    [[nodiscard]] std::size_t slot(int offset) const { return static_cast<std::size_t>(offset - first); }
};

class Programme {
  public:
    Programme(const Line& line, const Brief& brief, Offsets offsets)
        : course_(line, brief), surface_(fit_surface(course_, brief)), sections_(line.size()) {
        const Polyline polyline(course_.points);
        parallel_for(line.size(), [&](std::size_t i) {
            sections_[i] =
                section_at(i, line[i].pinned() ? 0 : offsets.steps, offsets.step * course_.widths[i], polyline, brief);
        });
        choose_levels();
    }

    std::vector<Vec2> best_line() {
        sections_.front().costs.assign(sections_.front().points.size(), Costs{});
        for (std::size_t i = 1; i < sections_.size(); ++i) {
            advance(i);
        }
        const Fan& end = sections_.back();
        State state{end.first, 0};
        for (int offset = end.first; offset <= end.last(); ++offset) {
            for (std::size_t k = 0; k < level_count; ++k) {
                if (end.costs[end.slot(offset)][k] < end.costs[end.slot(state.offset)][state.level]) {
                    state = {offset, k};
                }
            }
        }
        std::vector<Vec2> points(sections_.size());
        for (std::size_t i = sections_.size(); i-- > 0;) {
            points[i] = sections_[i].points[sections_[i].slot(state.offset)];
            state = i > 0 ? predecessor(i, state) : state;
        }
        return points;
    }

  private:
    struct State {
        int offset = 0;
        std::size_t level = 0;
    };
    using Step = LatticeStage::Step;

    /// A section stops short of other parts of the line, so that no two cross.
    [[nodiscard]] Fan section_at(std::size_t i, int steps, double step, const Polyline& line,
                                 const Brief& brief) const {
        const Vec2 left = course_.left(i);
        const auto point = [&](int offset) { return course_.points[i] + left * (offset * step); };
        const double bank = clearance_between(course_.widths[i], course_.widths[i], brief.cell) / 2;
        const double room = brief.sketch.corridor + step;
        const double surely_inside = room - brief.guide.nearest(course_.points[i]).distance;
        // Whether the line keeps out of one disc round those that the offsets from `first` to `last` must have clear.
        const auto clear = [&](int first, int last) {
            const double near = 0.2 * (std::abs(first) * step + bank);
            const double far = 1.8 * (std::abs(last) * step + bank);
            return !line.comes_within(course_.points[i] + left * std::copysign((near + far) / 2, first),
                                      (far - near) / 2);
        };
        const auto inside = [&](int offset) {
            return std::abs(offset) * step < surely_inside || brief.guide.comes_within(point(offset), room);
        };
        const auto farthest = [&](int side) {
            const bool all_clear = steps > 0 && clear(side, side * steps);
            int count = 0;
            for (int next = side; count < steps && (all_clear || clear(next, next)) && inside(next); next += side) {
                ++count;
            }
            return side * count;
        };
        Fan section{.first = farthest(-1)};
        section.points.reserve(2 * static_cast<std::size_t>(steps) + 1);
        section.sites.reserve(section.points.capacity());
        const SitesAcross sites(brief, course_.points[i], left, course_.widths[i], steps * step);
        for (int offset = section.first, last = farthest(1); offset <= last; ++offset) {
            section.points.push_back(point(offset));
            section.sites.push_back(sites.at(offset * step));
            section.sites.back().price +=
                static_cast<float>(per_width_moved * std::abs(offset) * step / course_.widths[i]);
        }
        return section;
    }

    /// The levels at a node span the present surface and the best ground that it could move to.
    void choose_levels() {
        std::vector<double> lows;
        std::vector<double> highs;
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            const double level = surface_.levels[i];
            double low = level;
            double high = level;
            for (const Site& site : sections_[i].sites) {
                low = std::min<double>(low, site.highest_fit);
            }
            high = std::max<double>(high, sections_[i].sites[sections_[i].slot(0)].lowest_fit);
            lows.push_back(std::min(low, i > 0 ? lows.back() : unreachable));
            highs.push_back(high);
        }
        for (std::size_t i = sections_.size(); i-- > 0;) {
            highs[i] = std::max(highs[i], highs[std::min(i + 1, sections_.size() - 1)]);
            sections_[i].levels = Levels(lows[i] - course_.depths[i] / 2, highs[i] + course_.depths[i]);
        }
    }

    [[nodiscard]] Step step_between(std::size_t i, int from, int to) const {
        const Vec2 a = sections_[i - 1].points[sections_[i - 1].slot(from)];
        const Vec2 b = sections_[i].points[sections_[i].slot(to)];
        // Cutting a corner saves nothing, so the line keeps its shape where the ground does not care.
        const double planned = course_.along[i] - course_.along[i - 1];
        const double metres = std::max(distance(a, b), planned);
        double fixed = per_metre_of_detour * (metres - planned);
        fixed += i == 1 ? per_metre_that_an_end_slides * distance(a, course_.points.front()) : 0;
        fixed += i + 1 == sections_.size() ? per_metre_that_an_end_slides * distance(b, course_.points.back()) : 0;
        return {static_cast<float>(fixed), static_cast<float>(metres)};
    }

    [[nodiscard]] float price_at(std::size_t i, State state) const {
        const Fan& section = sections_[i];
        return section.sites[section.slot(state.offset)].price_for(
            static_cast<float>(section.levels.bottom(state.level)),
            static_cast<float>(section.levels.bottom(state.level + 1)));
    }

    void advance(std::size_t i) {
        const Fan& before = sections_[i - 1];
        Fan& section = sections_[i];
        LatticeStage stage{.before = before.costs, .sites = section.sites, .shift = section.first - before.first};
        for (std::size_t k = 0; k < level_count; ++k) {
            stage.not_lower[k] = before.levels.first_above(section.levels.bottom(k));
            stage.bottoms[k] = static_cast<float>(section.levels.bottom(k));
        }
        stage.bottoms.back() = static_cast<float>(section.levels.bottom(level_count));
        steps_.resize(section.points.size());
        for (int to = section.first; to <= section.last(); ++to) {
            for (int from = std::max(before.first, to - widest_swerve);
                 from <= std::min(before.last(), to + widest_swerve); ++from) {
                const int swerve = from - to + widest_swerve;
                steps_[section.slot(to)][static_cast<std::size_t>(swerve)] = step_between(i, from, to);
            }
        }
        stage.steps = steps_;
        section.costs.resize(section.points.size());
        advance_lattice(stage, section.costs);
    }

    [[nodiscard]] State predecessor(std::size_t i, State state) const {
        const Fan& before = sections_[i - 1];
        const float price = price_at(i, state);
        State best;
        float least = unreachable;
        for (int from = std::max(before.first, state.offset - widest_swerve);
             from <= std::min(before.last(), state.offset + widest_swerve); ++from) {
            const Step step = step_between(i, from, state.offset);
            for (std::size_t k = before.levels.first_above(sections_[i].levels.bottom(state.level)); k < level_count;
                 ++k) {
                const float cost = before.costs[before.slot(from)][k] + step.fixed + step.metres * price;
                if (cost < least) {
                    least = cost;
                    best = {from, k};
                }
            }
        }
        return best;
    }

    Course course_;
    Surface surface_;
    std::vector<Fan> sections_;
    std::vector<LatticeStage::Steps> steps_; ///< Reused from node to node.
};

} // namespace

Line fit_line_and_level(const Line& line, const Brief& brief, Offsets offsets) {
    const std::vector<Vec2> points = Programme(line, brief, offsets).best_line();
    Line fitted = line;
    for (std::size_t i = 0; i < line.size(); ++i) {
        fitted[i].at = points[i];
    }
    return fitted;
}

} // namespace headwater
