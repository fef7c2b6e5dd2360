#include "bake/gate/inspector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/shapes.hpp"

namespace headwater::gate {
namespace {

constexpr std::size_t probes_a_vicinity = 64;
/// A larger polygon is probed more thinly inside. Its outline never is.
constexpr double most_probes_a_side = 300;
constexpr double no_height = std::numeric_limits<double>::quiet_NaN();

/// A place on a feature.
struct Probe {
    Vec3 at;
    Vec2 arm;        ///< From a road's centre to its left edge.
    double size = 0; ///< The length or the area that it stands for.
};

/// What is found at a probe.
struct Sounding {
    Probe probe;
    std::optional<OpenWater> water;
    bool wet_centre = false;
    bool carried = false; ///< By a crossing record, or by a bridge in the file.
    std::optional<Regrading> regrading;
};

/// Probes at most `step` apart along the part of a line that is in a box.
std::vector<Probe> probes_along(std::span<const Vec3> line, double width, const Box& box, double step) {
    std::vector<Probe> probes;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const std::array ends{line[i - 1].plan(), line[i].plan()};
        const Vec2 arm = left_of(unit(ends[1] - ends[0])) * (width / 2);
        for (const std::vector<Vec2>& part : parts_within(ends, box)) {
            const std::vector<Vec2> points = subdivided(part, step);
            const double gap = distance(points[0], points[1]);
            std::ranges::transform(points, std::back_inserter(probes), [&](const Vec2& point) {
                const bool at_end = &point == &points.front() || &point == &points.back();
                return Probe{lifted(point, mix(line[i - 1].z, line[i].z, nearest_share(ends[0], ends[1], point))), arm,
                             at_end ? gap / 2 : gap};
            });
        }
    }
    return probes;
}

std::vector<Probe> probes_round(const Ring& ring, const Box& box, double step) {
    std::vector<Vec3> line;
    std::ranges::transform(ring, std::back_inserter(line), [](Vec2 point) { return lifted(point, no_height); });
    line.push_back(line.front());
    return probes_along(line, 0, box, step);
}

/// Inside a polygon and on its outline, where they stand for no area.
std::vector<Probe> probes_over(const Polygon& polygon, const Box& box, double step) {
    std::vector<Probe> probes = probes_round(polygon.outline, box, step);
    std::ranges::for_each(probes, [](Probe& probe) { probe.size = 0; });
    const Region region(polygon.outline, polygon.holes);
    const Vec2 low = box.clamp(region.bounds().low);
    const Vec2 size = box.clamp(region.bounds().high) - low;
    const auto count = [step](double side) {
        return static_cast<int>(std::min(std::ceil(side / step), most_probes_a_side));
    };
    const Window lattice{0, 0, count(size.x), count(size.y)};
    for_each_sample(lattice, [&](int column, int row) {
        const Vec2 mesh{size.x / lattice.columns, size.y / lattice.rows};
        if (const Vec2 point = low + Vec2{(column + 0.5) * mesh.x, (row + 0.5) * mesh.y}; region.contains(point)) {
            probes.push_back({lifted(point, no_height), {}, mesh.x * mesh.y});
        }
    });
    return probes;
}

std::vector<Deck> decks_among(std::span<const Built> features) {
    std::vector<Deck> decks;
    for (const Built& feature : features) {
        if (feature.role != Role::bridge) {
            continue;
        }
        const double reach = (feature.width > 0 ? feature.width : Road{}.width) / 2 + drawing_slack;
        std::ranges::transform(feature.lines, std::back_inserter(decks), [&](const std::vector<Vec3>& line) {
            return Deck{.strip = Strip{Polyline(in_plan(line)), reach}};
        });
        std::ranges::transform(feature.polygons, std::back_inserter(decks), [&](const Polygon& polygon) {
            return Deck{.outline = Region(polygon.outline, polygon.holes)};
        });
    }
    return decks;
}

double size_of(std::span<const Sounding> readings) {
    return std::accumulate(readings.begin(), readings.end(), 0.0,
                           [](double sum, const Sounding& at) { return sum + at.probe.size; });
}

std::string called(const OpenWater& water) {
    if (water.of == OpenWater::Of::sea) {
        return "the sea";
    }
    return fmt::format("{} '{}'", water.of == OpenWater::Of::lake ? "lake" : "river", water.name);
}

std::string amount(double size, std::string_view unit) {
    return size < 1 ? fmt::format("under 1 {}", unit) : fmt::format("{:.0f} {}", size, unit);
}

/// The faults of one feature, while they are gathered.
class Inspection {
  public:
    Inspection(const GateSite& site, const Indexed<Deck>& decks, const Built& feature)
        : site_(&site), decks_(&decks), feature_(&feature), step_(std::min(site.cell, 1.0)) {}

    void add_point(Vec3 point) {
        if (site_->map.contains(point.plan())) {
            judge_whole(read({{.at = point}}), "");
        }
    }

    void add_line(const std::vector<Vec3>& line) {
        const std::vector<Sounding> readings = read(probes_along(line, feature_->width, site_->map, step_ / 2));
        if (feature_->role == Role::bridge || feature_->role == Role::tunnel) {
            judge_ends(readings, line);
            return;
        }
        for (const auto wet : runs_of(readings, [](const Sounding& at) { return at.water.has_value(); })) {
            // On a skew crossing, the road's edges are still over the water where its centre has left the span.
            const bool crossing = std::ranges::any_of(wet, &Sounding::carried);
            for (const auto bare :
                 runs_of(wet, [&](const Sounding& at) { return !at.carried && (at.wet_centre || !crossing); })) {
                // A shore is known only to half a cell, so a crossing may seem that much short.
                if (!crossing || size_of(bare) > site_->cell / 2) {
                    tell_of_water(bare, "m");
                }
            }
        }
        for (const auto run : runs_of(readings, [](const Sounding& at) { return at.regrading.has_value(); })) {
            tell_of_regrading(run, "m", "");
        }
    }

    void add_polygon(const Polygon& polygon) {
        if (feature_->role != Role::bridge) {
            judge_whole(read(probes_over(polygon, site_->map, step_)), "m²");
            return;
        }
        // A deck that reaches from bank to bank has two sides over the water, with dry ends between them.
        std::vector<Sounding> rim = read(probes_round(polygon.outline, site_->map, step_));
        std::ranges::rotate(rim, std::ranges::find(rim, false, &Sounding::wet_centre));
        if (const auto wet = runs_of(rim, std::mem_fn(&Sounding::wet_centre)); wet.size() == 1) {
            tell_of_short_bridge(wet.front(), wet.front()[wet.front().size() / 2]);
        }
        judge_whole(read(probes_over(polygon, site_->map, step_)), "m²");
    }

    [[nodiscard]] std::optional<std::vector<GateFault>> faults() const {
        return on_map_ ? std::optional(faults_) : std::nullopt;
    }

  private:
    using Readings = std::span<const Sounding>;

    template <typename Holds> static std::vector<Readings> runs_of(Readings readings, const Holds& holds) {
        std::vector<Readings> runs;
        std::ranges::transform(runs_where(readings.size(), [&](std::size_t i) { return holds(readings[i]); }),
                               std::back_inserter(runs),
                               [&](Run run) { return readings.subspan(run.first, run.last - run.first + 1); });
        return runs;
    }

    /// Takes the water and the ground across the feature's whole width.
    [[nodiscard]] Sounding read_at(const Probe& probe, const Vicinity& vicinity,
                                   std::span<const Deck* const> decks) const {
        const Vec2 centre = probe.at.plan();
        const bool a_way = feature_->role != Role::building;
        Sounding reading{.probe = probe, .water = vicinity.water(centre)};
        reading.wet_centre = reading.water.has_value();
        const bool on_deck = std::ranges::any_of(decks, [&](const Deck* deck) { return deck->contains(centre); });
        const bool stands = !feature_->planned && !on_deck && !reading.wet_centre;
        const int lanes = static_cast<int>(std::ceil(length(probe.arm) / (2 * step_)));
        for (int lane = -lanes; lane <= lanes; ++lane) {
            const Vec2 point = centre + probe.arm * (lane / std::max(1.0, 1.0 * lanes));
            if (!reading.water && lane != 0) {
                reading.water = vicinity.water(point);
            }
            if (stands && (!reading.regrading || lane == 0)) {
                const std::optional<Regrading> here = vicinity.regrading(point, a_way);
                reading.regrading = here ? here : reading.regrading;
            }
        }
        reading.carried = reading.water && a_way && (on_deck || vicinity.crossed(centre));
        return reading;
    }

    std::vector<Sounding> read(const std::vector<Probe>& probes) {
        on_map_ = on_map_ || !probes.empty();
        std::vector<Sounding> readings;
        readings.reserve(probes.size());
        for (std::size_t first = 0; first < probes.size(); first += probes_a_vicinity) {
            const auto batch = std::span(probes).subspan(first, std::min(probes_a_vicinity, probes.size() - first));
            Box box;
            std::ranges::for_each(batch, [&](const Probe& probe) { box.include(probe.at.plan()); });
            const Vicinity vicinity(*site_->scene, box.grown(feature_->width / 2));
            const bool rides = feature_->role != Role::bridge && feature_->role != Role::building;
            const std::vector<const Deck*> decks = rides ? decks_->near(box) : std::vector<const Deck*>{};
            for (const Probe& probe : batch) {
                readings.push_back(vicinity.untouched() ? Sounding{.probe = probe} : read_at(probe, vicinity, decks));
            }
        }
        return readings;
    }

    /// For a point or an area, which has one fault at most.
    void judge_whole(std::vector<Sounding> readings, std::string_view unit) {
        const bool clears_water = feature_->role == Role::bridge || feature_->role == Role::tunnel;
        const auto dry = [&](const Sounding& at) { return !at.water || at.carried || clears_water; };
        if (!std::ranges::all_of(readings, dry)) {
            std::erase_if(readings, dry);
            tell_of_water(readings, unit);
            return;
        }
        std::erase_if(readings, [](const Sounding& at) { return !at.regrading; });
        if (!readings.empty()) {
            tell_of_regrading(readings, unit, "");
        }
    }

    /// Whether another span of the same bridge goes on from an end of this one.
    [[nodiscard]] bool joined_at(Vec2 end, Vec2 other_end) const {
        return std::ranges::any_of(decks_->near(Box::around(end, drawing_slack)), [&](const Deck* deck) {
            const auto goes_on = [&](Vec2 near, Vec2 far) {
                return distance(near, end) <= drawing_slack && dot(far - end, other_end - end) <= 0;
            };
            if (!deck->strip) {
                return false;
            }
            const std::vector<Vec2>& points = deck->strip->line.points();
            return goes_on(points.front(), points.back()) || goes_on(points.back(), points.front());
        });
    }

    /// A bridge or a tunnel meets the ground only at its ends.
    void judge_ends(Readings readings, const std::vector<Vec3>& line) {
        const bool bridge = feature_->role == Role::bridge;
        const std::vector<Readings> wet = runs_of(readings, std::mem_fn(&Sounding::wet_centre));
        for (const bool first : {true, false}) {
            const Vec2 end = (first ? line.front() : line.back()).plan();
            if (readings.empty() || !site_->map.contains(end) ||
                (bridge && joined_at(end, (first ? line.back() : line.front()).plan()))) {
                continue;
            }
            const Readings at_end = first ? readings.first(1) : readings.last(1);
            if (at_end.front().regrading) {
                tell_of_regrading(at_end, "", bridge ? "an abutment" : "a portal");
            } else if (bridge && at_end.front().wet_centre) {
                tell_of_short_bridge(first ? wet.front() : wet.back(), at_end.front());
            }
        }
        // Many programs give a flat drawing a z of 0.
        if (bridge && std::ranges::any_of(line, [](Vec3 point) { return point.z != 0; })) {
            judge_deck(readings);
        }
    }

    void judge_deck(Readings readings) {
        const auto depth = [](const Sounding& at) { return at.water ? at.water->level - at.probe.at.z : no_height; };
        for (const Readings run : runs_of(readings, [&](const Sounding& at) { return depth(at) >= 0; })) {
            const Sounding& deepest = *std::ranges::max_element(run, {}, depth);
            const OpenWater water = deepest.water.value_or(OpenWater{});
            GateFault& fault = add(GateProblem::bridge_under_water, run, deepest, water.name, "m");
            fault.what = fmt::format("{} of its deck lies in {}, up to {:.2f} m under the surface",
                                     amount(fault.size, "m"), called(water), depth(deepest));
            fault.remedy = "Raise the deck over the water's level, which is in rivers.json.";
        }
    }

    GateFault& add(GateProblem problem, Readings readings, const Sounding& worst, std::string_view against,
                   std::string_view unit) {
        return faults_.emplace_back(GateFault{.problem = problem,
                                              .feature = feature_->label,
                                              .layer = feature_->layer,
                                              .against = std::string(against),
                                              .at = worst.probe.at.plan(),
                                              .size = unit.empty() ? 0 : size_of(readings),
                                              .unit = std::string(unit.empty() ? "m" : unit)});
    }

    void tell_of_short_bridge(Readings wet, const Sounding& end) {
        const OpenWater water = end.water.value_or(OpenWater{});
        GateFault& fault = add(GateProblem::bridge_ends_in_water, wet, end, water.name, "m");
        fault.what = fmt::format("the bridge ends in {}", called(water));
        fault.remedy = "Lengthen the bridge until it reaches from bank to bank.";
    }

    /// A point has no `unit`.
    void tell_of_water(Readings readings, std::string_view unit) {
        const bool building = feature_->role == Role::building;
        const Sounding& middle = readings[readings.size() / 2];
        const OpenWater water = middle.water.value_or(OpenWater{});
        GateFault& fault = add(building ? GateProblem::building_in_water : GateProblem::road_in_water, readings, middle,
                               water.name, unit);
        const std::string part = unit.empty() ? "it" : amount(fault.size, unit) + " of it";
        if (building) {
            fault.what = fmt::format("{} stands in {}", part, called(water));
            fault.remedy = "Move the building, or put its ground in a [[protect]] area and solve again.";
        } else {
            fault.what = fmt::format("{} drapes into {} with no crossing", part, called(water));
            fault.remedy = "Add the road to the recipe as a [[road]], which designs its crossings, or draw a bridge "
                           "from bank to bank.";
        }
    }

    /// How far the carve has raised the ground at a probe; 0 if that is not known.
    [[nodiscard]] double moved_at(const Sounding& at) const {
        const World* world = site_->world;
        const double moved =
            world == nullptr ? 0 : world->ground.at(at.probe.at.plan()) - world->old_height(at.probe.at.plan());
        return std::isnan(moved) ? 0 : moved;
    }

    void tell_of_regrading(Readings readings, std::string_view unit, std::string part) {
        const auto harm = [&](const Sounding& at) {
            return std::pair(std::abs(moved_at(at)), at.regrading.value_or(Regrading{}).inset);
        };
        const Sounding& worst = *std::ranges::max_element(readings, {}, harm);
        const Regrading by = worst.regrading.value_or(Regrading{});
        GateFault& fault = add(GateProblem::on_regraded_ground, readings, worst, by.name, unit);
        if (part.empty()) {
            part = unit.empty() ? "it" : amount(fault.size, unit) + " of it";
        }
        fault.what = by.by_road ? fmt::format("{} stands where road '{}' is graded", part, by.name)
                                : fmt::format("{} stands on regraded ground, {} inside the corridor of river '{}'",
                                              part, amount(by.inset, "m"), by.name);
        if (site_->world != nullptr) {
            const double moved = moved_at(worst);
            fault.moved = moved;
            fault.what += std::abs(moved) < 0.005
                              ? "; this bake moved it by under 1 cm"
                              : fmt::format("; the ground {} {:.2f} m", moved > 0 ? "rose" : "fell", std::abs(moved));
        }
        fault.remedy =
            R"(Build it after the carve (state "planned"), or keep its ground with a [[protect]] area or an )"
            "existing [[road]] and solve again.";
    }

    const GateSite* site_;
    const Indexed<Deck>* decks_;
    const Built* feature_;
    double step_; ///< No river is narrower than two of these.
    bool on_map_ = false;
    std::vector<GateFault> faults_;
};

} // namespace

Box Deck::bounds() const {
    if (strip) {
        return strip->bounds();
    }
    return outline ? outline->bounds().grown(drawing_slack) : Box{};
}

bool Deck::contains(Vec2 point) const {
    return (strip && strip->contains(point)) || (outline && outline->reaches(point, drawing_slack));
}

Inspector::Inspector(const GateSite& site, std::span<const Built> features)
    : site_(site), decks_(decks_among(features)) {}

std::optional<std::vector<GateFault>> Inspector::faults_of(const Built& feature) const {
    Inspection inspection(site_, decks_, feature);
    std::ranges::for_each(feature.points, [&](Vec3 point) { inspection.add_point(point); });
    std::ranges::for_each(feature.lines, [&](const std::vector<Vec3>& line) { inspection.add_line(line); });
    std::ranges::for_each(feature.polygons, [&](const Polygon& polygon) { inspection.add_polygon(polygon); });
    return inspection.faults();
}

} // namespace headwater::gate
