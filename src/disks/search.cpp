// Sites for the disks' places. All the middles that fit each place are found first, at every sample. Then one is
// chosen for each in turn, and an earlier choice is changed if it leaves a later place none.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/maths.hpp"
#include "disks/disk.hpp"
#include "disks/misses.hpp"

namespace headwater {
namespace {

/// A wanted place, and what is known about it. Points are local.
struct SoughtPlace {
    /// A condition on the distance from an earlier one.
    struct Tie {
        std::size_t to = 0;
        SiteCondition condition;
    };

    const Disk* disk = nullptr;
    const WantedPlace* wanted = nullptr;
    std::optional<Vec2> around;
    std::vector<SiteCondition> own; ///< The conditions that hold wherever the others go.
    std::vector<Tie> ties;
    SampleSet fits;      ///< The middles that meet `own`.
    SampleSet promising; ///< Those of them in reach of a fit for each place that must be near this one.
    SampleSet roomy;     ///< Those of `fits` that have others all round them. Only with no `around`.
    Vec2 chosen;
};

/// Metres between the highest and the lowest of some points of a footprint.
double unevenness(const Heightmap& ground, Vec2 middle, double radius) {
    constexpr double half_root_two = 0.7071067811865476;
    constexpr std::array<Vec2, 4> ways{
        {{1, 0}, {0, 1}, {half_root_two, half_root_two}, {half_root_two, -half_root_two}}};
    Interval span{ground.at_local(middle), ground.at_local(middle)};
    for (const Vec2 way : ways) {
        for (const double share : {-1.0, -0.5, 0.5, 1.0}) {
            const double height = ground.at_local(middle + way * (share * std::max(radius, ground.grid().cell())));
            span = {std::min(span.low, height), std::max(span.high, height)};
        }
    }
    return std::isnan(span.low) ? std::numeric_limits<double>::infinity() : span.high - span.low;
}

/// One middle from each square of `side` samples that has any: the nearest to `around`, or to the square's centre.
std::vector<Vec2> one_a_square(const SampleSet& set, const Grid& grid, int side, std::optional<Vec2> around) {
    std::vector<Vec2> picked;
    std::map<int, std::pair<double, Vec2>> band;
    for (std::size_t i = 0; i < set.size(); ++i) {
        const SampleRun run = set[i];
        const int top = run.row - run.row % side;
        for (int left = run.first - run.first % side; left < run.end; left += side) {
            const Vec2 aim = around.value_or(grid.local(left + (side - 1) / 2.0, top + (side - 1) / 2.0));
            const Vec2 point = grid.local(std::clamp<double>(std::round(grid.index(aim).x), std::max(left, run.first),
                                                             std::min(left + side, run.end) - 1),
                                          run.row);
            const std::pair offer(distance(point, aim), point);
            auto& best = band.try_emplace(left, offer).first->second;
            best = offer.first < best.first ? offer : best;
        }
        if (i + 1 == set.size() || set[i + 1].row >= top + side) {
            std::ranges::transform(band, std::back_inserter(picked),
                                   [](const auto& item) { return item.second.second; });
            band.clear();
        }
    }
    return picked;
}

bool is_of_water(const Requirement& wanted) {
    return wanted.of >= Requirement::Of::water && wanted.of <= Requirement::Of::sea;
}

double greatest_rise_asked(std::span<const Disk> disks) {
    double rise = 0;
    for (const Disk& disk : disks) {
        for (const WantedPlace& place : disk.places) {
            for (const Requirement& wanted : place.requirements) {
                rise = std::max(rise, wanted.of == Requirement::Of::flood ? wanted.allowed.low : 0);
            }
        }
    }
    return rise;
}

class PlaceSearch {
  public:
    PlaceSearch(const World& world, std::span<const Disk> disks, const Context& context,
                std::function<std::string(Vec2)> describe)
        : world_(&world), grid_(world.ground.grid()), context_(&context), describe_(std::move(describe)),
          // Twice as far, so that the figures show what there is to spare.
          survey_(world, std::min(2 * greatest_rise_asked(disks), highest_rise_allowed), context) {
        for (const Disk& disk : disks) {
            for (const WantedPlace& wanted : disk.places) {
                places_.push_back(sought(disk, wanted));
            }
        }
    }

    std::vector<FoundPlace> run() {
        survey_.focus_on(area_of_interest());
        for (std::size_t i = 0; i < places_.size(); ++i) {
            context_->progress("Finding places", static_cast<double>(i) / static_cast<double>(places_.size()));
            find_fits(places_[i]);
        }
        // Near each other first; then far apart, for a tangle that small moves cannot undo; then as many as may be.
        constexpr std::array<std::size_t, 3> choices{usual_choices, 64, 1U << 18U};
        const bool hopeful = look_ahead();
        if (!hopeful || std::ranges::none_of(choices, [&](std::size_t most) { return !tried_all_ && arrange(most); })) {
            choose_or_refuse();
        }
        std::vector<FoundPlace> found(places_.size());
        std::ranges::transform(places_, found.begin(), [&](const SoughtPlace& place) { return measured(place); });
        return found;
    }

  private:
    static constexpr std::size_t usual_choices = 4096;

    /// A place whose turn has come.
    struct Turn {
        std::vector<Vec2> choices;      ///< Those not yet tried, the best last.
        std::set<std::size_t> culprits; ///< The earlier places that have cost it, or those after it, a site.
    };

    [[noreturn]] static void refuse(const SoughtPlace& place, std::string_view problem) {
        refuse_in(*place.disk, place.wanted->line, "place", place.wanted->name, problem);
    }

    [[nodiscard]] std::string words_for(Vec2 local) const {
        const Vec2 point = local + grid_.origin();
        return describe_ ? describe_(point) : fmt::format("[{:.1f}, {:.1f}]", point.x, point.y);
    }

    [[nodiscard]] SoughtPlace sought(const Disk& disk, const WantedPlace& wanted) const {
        SoughtPlace place{.disk = &disk, .wanted = &wanted, .own = {survey_.clear_condition()}};
        if (wanted.around) {
            place.around = *wanted.around - grid_.origin();
        }
        for (std::size_t i = 0; i < places_.size(); ++i) {
            const WantedPlace& other = *places_[i].wanted;
            constexpr double least_gap = 0.001; // Keeps two places of no size off one sample.
            const double gap = other.radius + wanted.radius > 0 ? other.radius : least_gap;
            place.ties.push_back({i, {SiteCondition::Role::apart, {Requirement::Of::place, other.name, {.low = gap}}}});
        }
        const std::vector<NamedPlace>& named = world_->solution.places.named;
        if (std::ranges::count(named, wanted.name, &NamedPlace::name) > 0) {
            refuse(place, "the solution has a place of that name already. Rename one.");
        }
        for (const Requirement& requirement : wanted.requirements) {
            const auto earlier = std::ranges::find_if(
                places_, [&](const SoughtPlace& other) { return other.wanted->name == requirement.name; });
            if (requirement.of != Requirement::Of::place) {
                place.own.push_back({.wanted = requirement});
            } else if (earlier != places_.end()) {
                place.ties.push_back({static_cast<std::size_t>(earlier - places_.begin()), {.wanted = requirement}});
            } else if (const auto fixed = std::ranges::find(named, requirement.name, &NamedPlace::name);
                       fixed != named.end()) {
                place.own.push_back({.wanted = requirement, .other = fixed->at - grid_.origin()});
            } else {
                refuse(place, fmt::format("it is to be near '{}', but this world has no such place before it. Add that "
                                          "place, or correct the name.",
                                          requirement.name));
            }
        }
        return place;
    }

    /// The searches, and as far round them as water is asked about or is likely to be found.
    [[nodiscard]] Box area_of_interest() const {
        constexpr double likely_water_in_cells = 256;
        Box area;
        for (const SoughtPlace& place : places_) {
            const std::optional<double> search = place.wanted->search;
            const std::optional<Vec2> around = place.around;
            if (!around || !search) {
                return grid_.local_bounds();
            }
            double margin = likely_water_in_cells * grid_.cell();
            for (const SiteCondition& condition : place.own) {
                const Interval metres = condition.wanted.allowed;
                if (is_of_water(condition.wanted)) {
                    margin = std::max(margin, std::isfinite(metres.high) ? metres.high : metres.low);
                }
            }
            const Box box = Box::around(*around, *search + place.wanted->radius + margin + grid_.cell());
            area.include(box.low);
            area.include(box.high);
        }
        return area;
    }

    /// The middles at which it lies on the map and within its search.
    [[nodiscard]] SampleSet range_of(const SoughtPlace& place) const {
        const WantedPlace& wanted = *place.wanted;
        const Window inland = grid_.samples_in(grid_.local_bounds().grown(1e-6 - wanted.radius));
        if (inland.empty()) {
            refuse(place, fmt::format("with a radius of {} m it does not fit on the map, which is {:.0f} by {:.0f} m. "
                                      "Make it smaller.",
                                      wanted.radius, grid_.local_bounds().high.x, grid_.local_bounds().high.y));
        }
        if (!place.around || !wanted.search) {
            return every_sample(inland);
        }
        const double search = std::max(*wanted.search, length(Vec2{grid_.cell_x, grid_.cell_y}) / 2) + 1e-6;
        SampleSet range = samples_in_circle(grid_, inland, *place.around, search);
        if (range.empty()) {
            const Vec2 nearest = ranked(place, every_sample(inland), 1).back();
            refuse(place,
                   fmt::format("no site within {} m of {} (`search`) lies wholly on the map. The nearest miss is "
                               "at {}: {:.2f} m too far. Move `around`, or raise `search`.",
                               *wanted.search, words_for(*place.around), words_for(nearest),
                               distance(nearest, *place.around) - *wanted.search));
        }
        return range;
    }

    void require_water(const SoughtPlace& place, const Requirement& wanted) {
        using Of = Requirement::Of;
        const bool is_named = wanted.of == Of::river || wanted.of == Of::lake;
        const bool is_needed = is_of_water(wanted) && std::isfinite(wanted.allowed.high);
        if ((is_named || is_needed) && !survey_.has_water(wanted)) {
            refuse(place, fmt::format("`water` asks for {}, but this world has no such open water. {}",
                                      target_in_words(wanted),
                                      is_named ? "Correct the name, or add it." : "Add some, or remove the key."));
        }
    }

    void find_fits(SoughtPlace& place) {
        const double radius = place.wanted->radius;
        // A disk often asks for many of one kind.
        const SoughtPlace& twin = *std::ranges::find_if(places_, [&](const SoughtPlace& other) {
            return other.own == place.own && other.wanted->radius == radius && other.around == place.around &&
                   other.wanted->search == place.wanted->search;
        });
        if (&twin != &place) {
            place.fits = place.promising = twin.fits;
            place.roomy = twin.roomy;
            return;
        }
        place.fits = range_of(place);
        for (const SiteCondition& condition : place.own) {
            require_water(place, condition.wanted);
            place.fits = survey_.keep(place.fits, radius, condition);
        }
        if (place.fits.empty()) {
            refuse_with_miss(place, place.own, "");
        }
        place.promising = place.fits;
        if (!place.around) {
            const SampleSet unfit =
                without(every_sample(window_of(place.fits).grown(1).clipped(grid_.whole())), place.fits);
            place.roomy = samples_beyond(place.fits, unfit, grid_, radius / 2);
        }
    }

    /// Narrows `promising`. False if one would be left with nothing; it then keeps those that come nearest.
    bool look_ahead() {
        bool hopeful = true;
        for (std::size_t i = places_.size(); i-- > 0;) {
            for (const SoughtPlace::Tie& tie : places_[i].ties) {
                const double reach = tie.condition.wanted.allowed.high - places_[i].wanted->radius + 1e-6;
                if (std::isfinite(reach)) {
                    hopeful = draw_towards(places_[tie.to].promising, places_[i].promising, reach) && hopeful;
                }
            }
        }
        return hopeful;
    }

    bool draw_towards(SampleSet& set, const SampleSet& others, double reach) const {
        const auto narrow = [&](double metres) {
            context_->check_cancel();
            SampleSet kept = without(set, samples_beyond(set, others, grid_, metres));
            const bool any = !kept.empty();
            if (any) {
                set = std::move(kept);
            }
            return any;
        };
        if (narrow(reach)) {
            return true;
        }
        for (Interval metres{reach, length(grid_.local_bounds().high) + 1}; metres.high - metres.low > 0.001;) {
            const double tried = (metres.low + metres.high) / 2;
            (narrow(tried) ? metres.high : metres.low) = tried;
        }
        return false;
    }

    [[nodiscard]] SiteCondition as_chosen(const SoughtPlace::Tie& tie) const {
        SiteCondition condition = tie.condition;
        condition.other = places_[tie.to].chosen;
        return condition;
    }

    /// What the earlier places leave of some middles.
    SampleSet left_of_ties(const SoughtPlace& place, SampleSet middles, std::set<std::size_t>& culprits) {
        for (const SoughtPlace::Tie& tie : place.ties) {
            work_ += middles.size() + 1;
            SampleSet kept = survey_.keep(middles, place.wanted->radius, as_chosen(tie));
            if (kept != middles) {
                culprits.insert(tie.to);
            }
            middles = std::move(kept);
        }
        return middles;
    }

    [[nodiscard]] static int side_for(const SampleSet& middles, std::size_t most) {
        const double each = static_cast<double>(sample_count(middles)) / static_cast<double>(most);
        return std::max(1, static_cast<int>(std::ceil(std::sqrt(each))));
    }

    /// About `most` of the middles, evenly spread, the best last.
    [[nodiscard]] std::vector<Vec2> ranked(const SoughtPlace& place, const SampleSet& middles, std::size_t most) const {
        const int side = side_for(middles, most);
        const double radius = std::max(place.wanted->radius, grid_.cell());
        std::vector<std::pair<std::tuple<bool, double, double>, Vec2>> entries;
        for (const bool cramped : {false, true}) {
            const SampleSet part = cramped ? without(middles, place.roomy) : shared_by(middles, place.roomy);
            std::ranges::transform(
                one_a_square(part, grid_, side, place.around), std::back_inserter(entries), [&](Vec2 at) {
                    // Sites that are equally level, to a thousandth, go by their distance from the map's middle.
                    const double tilt =
                        place.around ? 0 : std::round(unevenness(world_->ground, at, radius) / radius * 500);
                    return std::pair(
                        std::tuple(cramped, tilt, distance(at, place.around.value_or(grid_.local_bounds().high / 2))),
                        at);
                });
        }
        std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.first; });
        std::vector<Vec2> sites(entries.size());
        std::ranges::transform(entries, sites.rbegin(), [](const auto& entry) { return entry.second; });
        return sites;
    }

    Turn turn_of(const SoughtPlace& place, std::size_t most, int& widest_side) {
        constexpr std::size_t work_a_choice = 32;
        Turn turn;
        const SampleSet middles = left_of_ties(place, place.promising, turn.culprits);
        turn.choices = ranked(place, middles, most);
        widest_side = std::max(widest_side, side_for(middles, most));
        work_ += work_a_choice * (turn.choices.size() + 1);
        return turn;
    }

    /// Backjumping: a place with no site left sends the search back to the last one that was in its way.
    bool arrange(std::size_t most) {
        constexpr std::size_t least_budget = 30'000'000;
        const std::size_t budget = work_ + std::max(least_budget, grid_.whole().size());
        int widest_side = 1;
        std::vector<Turn> turns;
        while (turns.size() < places_.size()) {
            turns.push_back(turn_of(places_[turns.size()], most, widest_side));
            while (turns.back().choices.empty()) {
                std::set<std::size_t> culprits = std::move(turns.back().culprits);
                if (culprits.empty()) {
                    finest_side_ = std::min(finest_side_.value_or(widest_side), widest_side);
                    tried_all_ = widest_side == 1;
                }
                if (culprits.empty() || work_ > budget) {
                    return false;
                }
                turns.resize(culprits.extract(std::prev(culprits.end())).value() + 1);
                turns.back().culprits.merge(culprits);
                ++moves_;
            }
            places_[turns.size() - 1].chosen = turns.back().choices.back();
            turns.back().choices.pop_back();
        }
        return true;
    }

    /// Gives each place its best site in turn, to find the one that is left with none.
    void choose_or_refuse() {
        for (SoughtPlace& place : places_) {
            std::set<std::size_t> culprits;
            SampleSet middles = left_of_ties(place, place.promising, culprits);
            middles = middles.empty() ? left_of_ties(place, place.fits, culprits) : middles;
            if (!middles.empty()) {
                place.chosen = ranked(place, middles, usual_choices).back();
                continue;
            }
            std::vector<SiteCondition> conditions = place.own;
            std::ranges::transform(place.ties, std::back_inserter(conditions),
                                   [&](const SoughtPlace::Tie& tie) { return as_chosen(tie); });
            refuse_with_miss(place, conditions, what_was_tried());
        }
    }

    [[nodiscard]] std::string what_was_tried() const {
        if (moves_ == 0 || tried_all_) {
            return " No other sites for the earlier places would help.";
        }
        return finest_side_ ? fmt::format(" It tried the earlier places at all their sites {:g} m apart.",
                                          *finest_side_ * grid_.cell())
                            : fmt::format(" It moved the earlier places {} times, and gave up.", moves_);
    }

    [[noreturn]] void refuse_with_miss(const SoughtPlace& place, std::span<const SiteCondition> conditions,
                                       std::string_view tried) {
        const WantedPlace& wanted = *place.wanted;
        const NearestMiss miss = nearest_miss(survey_, grid_, range_of(place), wanted.radius, conditions);
        const SiteCondition& blamed = conditions[miss.condition];
        const Vec2 at = ranked(place, miss.middles, usual_choices).back();
        const Vec2 index = grid_.index(at);
        const SampleSet site =
            every_sample({static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y)), 1, 1});
        std::string text =
            fmt::format("of the sites with a radius of {2} m that fit otherwise, none {0}{1}.", wish_in_words(blamed),
                        blamed.wanted.of == Requirement::Of::place ? ", which is at " + words_for(blamed.other) : "",
                        wanted.radius);
        text += fmt::format("\n  The nearest miss is at {}, where {}.", words_for(at),
                            miss_in_words(blamed, survey_.measure(at, wanted.radius, blamed)));
        for (const SiteCondition& other : conditions.subspan(miss.condition + 1)) {
            if (survey_.keep(site, wanted.radius, other).empty()) {
                text += fmt::format("\n  Nor is it a site that {}: {}.", wish_in_words(other),
                                    miss_in_words(other, survey_.measure(at, wanted.radius, other)));
            }
        }
        const bool bounded = place.around && wanted.search;
        refuse(place,
               fmt::format(
                   "{}\n  It looked at every sample, {:g} m apart, {}.{} Ask for less, make `radius` smaller{}.", text,
                   grid_.cell(),
                   bounded ? fmt::format("within {} m of {}", *wanted.search, words_for(*place.around)) : "of the map",
                   tried, bounded ? ", or raise `search`" : ", or force ground that fits"));
    }

    FoundPlace measured(const SoughtPlace& place) {
        using Of = Requirement::Of;
        const WantedPlace& wanted = *place.wanted;
        const Vec2 index = grid_.index(place.chosen);
        const float height =
            world_->ground.at(static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y)));
        FoundPlace found{wanted.name, place.disk->id, lifted(place.chosen + grid_.origin(), height), wanted.radius};
        std::vector<SiteCondition> conditions(std::next(place.own.begin()), place.own.end());
        for (const SoughtPlace::Tie& tie : place.ties) {
            if (tie.condition.role == SiteCondition::Role::asked) {
                conditions.push_back(as_chosen(tie));
            }
        }
        for (const Of of : {Of::height, Of::slope, Of::water}) {
            if (std::ranges::none_of(conditions, [of](const SiteCondition& asked) { return asked.wanted.of == of; })) {
                conditions.push_back({.wanted = {.of = of}});
            }
        }
        std::ranges::stable_sort(conditions, {}, [](const SiteCondition& condition) { return condition.wanted.of; });
        std::ranges::transform(conditions, std::back_inserter(found.figures), [&](const SiteCondition& condition) {
            return FoundPlace::Figure{condition.wanted, survey_.measure(place.chosen, wanted.radius, condition)};
        });
        return found;
    }

    const World* world_;
    Grid grid_;
    const Context* context_;
    std::function<std::string(Vec2)> describe_;
    SiteSurvey survey_;
    std::vector<SoughtPlace> places_;
    std::size_t work_ = 0; ///< Counted, not timed, so that the result is the same on any computer.
    std::size_t moves_ = 0;
    std::optional<int> finest_side_; ///< Samples between the sites, in the finest search that ran to its end.
    bool tried_all_ = false;
};

} // namespace

std::vector<FoundPlace> find_places(const World& world, std::span<const Disk> disks, const Context& context,
                                    const std::function<std::string(Vec2)>& describe) {
    return PlaceSearch(world, disks, context, describe).run();
}

} // namespace headwater
