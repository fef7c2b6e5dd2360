#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "disks/sample_set.hpp"
#include "headwater/disk.hpp"
#include "headwater/flood.hpp"

namespace headwater {

/// Something that a place's footprint must meet. The two that nobody asks for are least distances too.
struct SiteCondition {
    enum class Role : std::uint8_t {
        asked,
        clear, ///< Of water, design corridors, roads and their works, NoData and the recipe's places.
        apart, ///< From another place's footprint.
    };

    Role role = Role::asked;
    Requirement wanted;
    Vec2 other; ///< The local point of the place that it names.

    friend bool operator==(const SiteCondition&, const SiteCondition&) = default;
};

/// Tests and measures footprints on a finished world. Each whole-map fact is found when first needed.
/// A footprint is the samples within a radius of one, and points are local.
class SiteSurvey {
  public:
    /// No condition may ask about more than `greatest_rise`.
    SiteSurvey(const World& world, double greatest_rise, const Context& context)
        : world_(&world), greatest_rise_(greatest_rise), context_(&context),
          focus_(world.ground.grid().local_bounds()) {}

    /// Says where the questions will be, so that the rest of a large map costs nothing. Others are still answered.
    void focus_on(const Box& area);

    /// That every place must meet.
    [[nodiscard]] SiteCondition clear_condition() const;

    /// The middles at which a footprint meets the condition.
    [[nodiscard]] SampleSet keep(const SampleSet& middles, double radius, const SiteCondition& condition);
    /// Distances run from the footprint's near edge to its far one, so they start below 0 where it overlaps.
    [[nodiscard]] Interval measure(Vec2 middle, double radius, const SiteCondition& condition);

    /// Whether the water that a requirement names wets any sample.
    [[nodiscard]] bool has_water(const Requirement& wanted);

  private:
    /// Drops the focus, unless it holds all that the map has of a box.
    void cover(const Box& box);
    // These two are complete only in the focus.
    [[nodiscard]] const SampleSet& water(const Requirement& wanted);
    [[nodiscard]] const SampleSet& taken();
    [[nodiscard]] const SampleSet& measured_from(const SiteCondition& condition);
    [[nodiscard]] const FirstFlood& flood();
    [[nodiscard]] SampleSet breaches(const SampleSet& area, const Requirement& wanted);

    const World* world_;
    double greatest_rise_;
    const Context* context_;
    Box focus_;
    std::map<std::pair<Requirement::Of, std::string>, SampleSet> waters_;
    std::optional<SampleSet> taken_;
    std::optional<FirstFlood> flood_;
};

} // namespace headwater
