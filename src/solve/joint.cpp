#include "solve/joint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "solve/bends.hpp"
#include "solve/surface.hpp"

namespace headwater {
namespace {

constexpr std::size_t level_count = 32;
/// The most offsets that the line may cross between two nodes.
constexpr int widest_swerve = 3;
// In metres of misfit, as `Site` prices are.
constexpr double per_metre_of_detour = 0.3;
constexpr double per_width_moved = 0.003;
constexpr double per_metre_that_an_end_slides = 3;

constexpr float unreachable = std::numeric_limits<float>::infinity();
using Costs = std::array<float, level_count>;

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
    /// What one step between two nodes costs: `fixed`, plus `metres` times its site's price.
    struct Step {
        float fixed = 0;
        float metres = 0;
    };

    /// A section stops short of other parts of the line, so that no two cross.
    [[nodiscard]] Fan section_at(std::size_t i, int steps, double step, const Polyline& line,
                                 const Brief& brief) const {
        const Vec2 left = course_.left(i);
        const auto point = [&](int offset) { return course_.points[i] + left * (offset * step); };
        const double bank = clearance_between(course_.widths[i], course_.widths[i], brief.cell) / 2;
        const double room = brief.sketch.corridor + step;
        const double surely_inside = room - brief.guide.nearest(course_.points[i]).distance;
        const auto free = [&](int offset) {
            const double probe = std::abs(offset) * step + bank;
            return !line.comes_within(course_.points[i] + left * std::copysign(probe, offset), 0.8 * probe) &&
                   (std::abs(offset) * step < surely_inside || brief.guide.comes_within(point(offset), room));
        };
        const auto farthest = [&](int side) {
            int count = 0;
            while (count < steps && free(side * (count + 1))) {
                ++count;
            }
            return side * count;
        };
        Fan section{.first = farthest(-1)};
        section.points.reserve(2 * static_cast<std::size_t>(steps) + 1);
        section.sites.reserve(section.points.capacity());
        for (int offset = section.first, last = farthest(1); offset <= last; ++offset) {
            section.points.push_back(point(offset));
            section.sites.push_back(site_at(brief, course_.points[i], left, offset * step, course_.widths[i]));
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

    [[nodiscard]] Costs prices_at(std::size_t i, int offset) const {
        const Fan& section = sections_[i];
        const Site site = section.sites[section.slot(offset)];
        Costs prices{};
        for (std::size_t k = 0; k < level_count; ++k) {
            const double bottom = section.levels.bottom(k);
            prices[k] = site.price_for(static_cast<float>(bottom), static_cast<float>(bottom + section.levels.size));
        }
        return prices;
    }

    void advance(std::size_t i) {
        const Fan& before = sections_[i - 1];
        Fan& section = sections_[i];
        // Water may arrive from any level that is not lower, so a step is a running minimum over levels.
        std::vector<Costs> arriving(before.costs.size());
        std::array<std::size_t, level_count> not_lower{};
        for (std::size_t k = 0; k < level_count; ++k) {
            not_lower[k] = before.levels.first_above(section.levels.bottom(k));
        }
        float least = unreachable;
        for (std::size_t j = 0; j < arriving.size(); ++j) {
            std::array<float, level_count + 1> from_above{};
            from_above.back() = unreachable;
            for (std::size_t k = level_count; k-- > 0;) {
                from_above[k] = std::min(from_above[k + 1], before.costs[j][k]);
            }
            for (std::size_t k = 0; k < level_count; ++k) {
                arriving[j][k] = from_above[not_lower[k]];
            }
            least = std::min(least, from_above[0]);
        }
        section.costs.reserve(section.points.size());
        for (int to = section.first; to <= section.last(); ++to) {
            const Costs prices = prices_at(i, to);
            Costs& costs = section.costs.emplace_back();
            costs.fill(unreachable);
            for (int from = std::max(before.first, to - widest_swerve);
                 from <= std::min(before.last(), to + widest_swerve); ++from) {
                const Step step = step_between(i, from, to);
                const Costs& so_far = arriving[before.slot(from)];
                for (std::size_t k = 0; k < level_count; ++k) {
                    costs[k] = std::min(costs[k], so_far[k] - least + step.fixed + step.metres * prices[k]);
                }
            }
        }
    }

    [[nodiscard]] State predecessor(std::size_t i, State state) const {
        const Fan& before = sections_[i - 1];
        const float price = prices_at(i, state.offset)[state.level];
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
