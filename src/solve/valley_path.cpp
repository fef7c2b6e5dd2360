#include "solve/valley_path.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <stdexcept>
#include <tuple>

namespace headwater {
namespace {

// Prices, in metres of path over a level valley floor.
constexpr double per_metre_over_floor = 1;
constexpr double per_metre_of_rise_or_fall = 20;
constexpr double path_per_metre_off_guide = 0.003;
constexpr double path_per_metre_outside_corridor = 1000;
constexpr double path_without_ground = 1000;
constexpr double path_under_kept_ground = 15;
constexpr double path_on_the_way_out = 100;
constexpr double per_metre_of_hairpin_skipped = 1000;
constexpr double path_per_metre_that_an_end_slides = 2;

constexpr std::array<std::array<int, 2>, 16> moves{{{1, 0},
                                                    {-1, 0},
                                                    {0, 1},
                                                    {0, -1},
                                                    {1, 1},
                                                    {-1, 1},
                                                    {1, -1},
                                                    {-1, -1},
                                                    {2, 1},
                                                    {-2, 1},
                                                    {2, -1},
                                                    {-2, -1},
                                                    {1, 2},
                                                    {-1, 2},
                                                    {1, -2},
                                                    {-1, -2}}};

/// Whole numbers, so that the path's choices in one place do not depend on the sum so far.
using Cost = std::int64_t;
Cost whole(double price) { return static_cast<Cost>(price * 256); }

struct Visit {
    Cost cost = std::numeric_limits<Cost>::max();
    float price = -1;      ///< Of a metre of path here; negative until known.
    std::int8_t move = -1; ///< By which the point was reached.
};

/// One end of a leg: a stop, or the river's own end, which may slide sideways onto lower ground.
struct LegEnd {
    double along = 0;
    bool fixed = false;
    bool off_map = false;
};

/// Dijkstra's search between two stops.
class Leg {
  public:
    Leg(const Brief& brief, const Survey& survey, LegEnd from, LegEnd to)
        : brief_(&brief), survey_(&survey), from_(from), to_(to), width_(brief.narrowest()),
          visits_(survey.points().extent(), {}) {}

    Line search(const Context& context) {
        for (const auto& [cost, row, column] : gate(from_)) {
            reach(column, row, cost, -1);
        }
        const auto goals = gate(to_);
        std::size_t unsettled = goals.size();
        SparseGrid<std::uint8_t> is_goal(visits_.extent(), 0);
        for (const auto& [cost, row, column] : goals) {
            is_goal(column, row) = 1;
        }
        for (std::size_t steps = 0; !frontier_.empty() && unsettled > 0; ++steps) {
            if (steps % 4096 == 0) {
                context.check_cancel();
            }
            const auto [cost, row, column] = frontier_.top();
            frontier_.pop();
            if (cost == visits_.at(column, row).cost) {
                unsettled -= is_goal.at(column, row);
                expand(column, row, cost);
            }
        }
        const auto [cost, row, column] = std::ranges::min(goals, {}, [this](const Entry& goal) {
            const auto [extra, r, c] = goal;
            return static_cast<double>(visits_.at(c, r).cost) + static_cast<double>(extra);
        });
        return trace_back(column, row);
    }

  private:
    using Entry = std::tuple<Cost, int, int>;

    /// The lattice points where the leg may start or end, each with its price.
    [[nodiscard]] std::vector<Entry> gate(LegEnd end) const {
        const Polyline& guide = brief_->guide;
        const Place place = guide.place_at(end.along);
        const Vec2 across = left_of(unit(guide.points()[place.segment + 1] - guide.points()[place.segment]));
        const double corridor = end.fixed ? 0 : brief_->corridor_at(end.along);
        const double slide = end.off_map ? corridor : std::min(corridor, 3 * width_);
        const double step = survey_->spacing() / 2;
        std::vector<Entry> entries;
        for (int i = -static_cast<int>(slide / step); i * step <= slide; ++i) {
            const Vec2 index = survey_->index(guide.point(place) + across * (i * step));
            const int column = static_cast<int>(std::lround(index.x));
            const int row = static_cast<int>(std::lround(index.y));
            const SurveyPoint& point = survey_->points().at(column, row);
            const bool usable = std::abs(point.along - end.along) <= width_ + 2 * survey_->spacing() &&
                                std::isnan(point.height) == end.off_map &&
                                !(point.height > brief_->land->ground().at_local(guide.point(place)));
            if (i == 0 || usable) {
                entries.emplace_back(whole(path_per_metre_that_an_end_slides * std::abs(i) * step), row, column);
            }
        }
        std::ranges::sort(entries);
        const auto same_point = [](const Entry& entry) { return std::pair(std::get<1>(entry), std::get<2>(entry)); };
        std::ranges::stable_sort(entries, {}, same_point);
        entries.erase(std::ranges::unique(entries, {}, same_point).begin(), entries.end());
        return entries;
    }

    [[nodiscard]] double price_at(const SurveyPoint& point, Vec2 at) const {
        const double allowed = std::max(brief_->corridor_at(point.along), survey_->spacing());
        const double off_leg = std::max({from_.along - point.along, point.along - to_.along, 0.0});
        double price =
            path_per_metre_outside_corridor * std::max({point.offset - allowed, std::min(off_leg, width_), 0.0});
        if (!std::isnan(point.height)) {
            // A little over the floor may be the channel's own slope, or the next loop lying lower. Much is a ridge.
            const double over = std::max(0.0F, point.height - point.floor);
            price += per_metre_over_floor * over * std::min(1 + over, 6.0);
        }
        const Land& land = *brief_->land;
        price += path_under_kept_ground * land.trespass(at, std::max(width_, survey_->spacing()));
        if (land.waters.at(at) != Waters::dry && !brief_->within(brief_->in_water, point.along, point.offset)) {
            price += path_without_ground;
        }
        if (const double intrusion = land.voids.intrusion(at, std::max(width_, survey_->spacing())); intrusion > 0) {
            price += intrusion * (brief_->within(brief_->off_map, point.along, point.offset) ? path_on_the_way_out
                                                                                             : path_without_ground);
        }
        return price;
    }

    void reach(int column, int row, Cost cost, int move) {
        Visit& visit = visits_(column, row);
        if (cost < visit.cost) {
            visit.cost = cost;
            visit.move = static_cast<std::int8_t>(move);
            frontier_.emplace(cost, row, column);
        }
    }

    float price(int column, int row) {
        float& known = visits_(column, row).price;
        if (known < 0) {
            known = static_cast<float>(price_at(survey_->points().at(column, row), survey_->local(column, row)));
        }
        return known;
    }

    /// A corner of the sketch may be cut, but a hairpin was drawn on purpose.
    [[nodiscard]] double hairpin_skipped(double from, double to) const {
        constexpr double sharpest_corner = 4;
        const double beyond_slack = std::abs(to - from) - 3 * survey_->spacing();
        if (beyond_slack <= 0) {
            return 0;
        }
        const Polyline& guide = brief_->guide;
        const double across = distance(guide.point(guide.place_at(from)), guide.point(guide.place_at(to)));
        return std::max(0.0, beyond_slack - sharpest_corner * across);
    }

    void expand(int column, int row, Cost cost) {
        const SurveyPoint& here = survey_->points().at(column, row);
        const double limit = brief_->sketch.corridor + 2 * survey_->spacing();
        const double price_here = price(column, row);
        for (std::size_t move = 0; move < moves.size(); ++move) {
            const auto [across, up] = moves.at(move);
            if (visits_.at(column + across, row + up).cost <= cost) {
                continue;
            }
            const SurveyPoint& there = survey_->points().at(column + across, row + up);
            if (there.offset > limit) {
                continue;
            }
            const double metres = length(survey_->local(across, up));
            const double offset = (here.offset + there.offset) / 2;
            // A short cut pays for the sketch that it skips, so level ground gives no reason to take one.
            const double progress = std::abs(there.along - here.along);
            double step = std::max(metres, progress) *
                          (1 + path_per_metre_off_guide * brief_->land->settings.shift_price * offset);
            step += per_metre_of_hairpin_skipped * hairpin_skipped(here.along, there.along);
            step += metres * (price_here + price(column + across, row + up)) / 2;
            if (const double climb = std::abs(there.height - here.height); !std::isnan(climb)) {
                step += per_metre_of_rise_or_fall * climb;
            }
            reach(column + across, row + up, cost + std::max<Cost>(1, whole(step)), static_cast<int>(move));
        }
    }

    [[nodiscard]] Line trace_back(int column, int row) const {
        Line path{{survey_->local(column, row)}};
        while (visits_.at(column, row).move >= 0) {
            const auto [across, up] = moves.at(static_cast<std::size_t>(visits_.at(column, row).move));
            column -= across;
            row -= up;
            path.push_back({survey_->local(column, row)});
        }
        std::ranges::reverse(path);
        return path;
    }

    const Brief* brief_;
    const Survey* survey_;
    LegEnd from_;
    LegEnd to_;
    double width_;
    SparseGrid<Visit> visits_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier_;
};

} // namespace

Line valley_path(const Brief& brief, const Survey& survey, const Context& context) {
    std::vector<LegEnd> ends;
    if (brief.stops.empty() || brief.stops.front() > 0) {
        ends.push_back({.along = 0, .off_map = brief.enters});
    }
    for (const double stop : brief.stops) {
        ends.push_back({.along = stop, .fixed = true});
    }
    if (ends.back().along < brief.guide.length()) {
        ends.push_back({.along = brief.guide.length(), .off_map = brief.leaves});
    }

    // The lattice rounds each end; where it has not slid, it goes back to the point that was drawn.
    const auto exact = [&](LegEnd end, Vec2 found) {
        const Vec2 drawn = brief.guide.point(brief.guide.place_at(end.along));
        return LineNode{end.fixed || distance(drawn, found) < survey.spacing() ? drawn : found,
                        end.fixed ? LineNode::Hold::pinned : LineNode::Hold::none};
    };
    Line path;
    for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
        const Line leg = Leg(brief, survey, ends[i], ends[i + 1]).search(context);
        if (i == 0) {
            path.push_back(exact(ends[i], leg.front().at));
        }
        if (leg.size() > 2) {
            path.insert(path.end(), leg.begin() + 1, leg.end() - 1);
        }
        path.push_back(exact(ends[i + 1], leg.back().at));
    }
    return path;
}

} // namespace headwater
