#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "bake/gate/shapes.hpp"
#include "core/centreline.hpp"
#include "io/places/site_record.hpp"

// What a solution does at a map point.
namespace headwater::gate {

/// Metres that a feature may stray from the recipe's own line or ring, as rounded coordinates make it.
inline constexpr double drawing_slack = 0.25;

struct OpenWater {
    enum class Of : std::uint8_t { river, lake, sea };
    Of of = Of::river;
    std::string_view name;
    double level = 0;
};

struct Regrading {
    bool by_road = false; ///< Otherwise by a river.
    std::string_view name;
    double inset = 0; ///< Metres inside a river's corridor.
};

/// A solution, indexed. The solution must outlive it.
class Scene {
  public:
    Scene(const Solution& solution, const std::vector<SpreadWater>& spread);

  private:
    friend class Vicinity;

    struct RiverLine {
        Centreline line;
        [[nodiscard]] Box bounds() const {
            return line.line().bounds().grown(std::max(line.widest_corridor(), line.widest()));
        }
    };
    struct Pool : Region {
        OpenWater water;
        std::optional<Centreline> river; ///< Gives a broad its level.
    };
    struct Graded : Region {
        std::string_view road;
    };
    struct Span : Strip {
        bool carries_existing_road = false;
    };

    static std::vector<RiverLine> rivers_of(const Solution& solution);
    static std::vector<Pool> pools_of(const Solution& solution, const std::vector<SpreadWater>& spread);
    static std::vector<Graded> graded_in(const Solution& solution);
    static std::vector<Span> spans_of(const Solution& solution);

    Indexed<RiverLine> rivers_;
    Indexed<Pool> pools_;
    Indexed<Graded> graded_;
    Indexed<Span> spans_;
    Indexed<Region> kept_areas_;
    Indexed<Strip> kept_roads_;
};

/// The part of a scene that bears on a small box. It answers for points in that box.
class Vicinity {
  public:
    Vicinity(const Scene& scene, const Box& box);

    /// There is no water in the box, and no ground that is regraded.
    [[nodiscard]] bool untouched() const { return rivers_.empty() && pools_.empty() && graded_.empty(); }
    [[nodiscard]] std::optional<OpenWater> water(Vec2 point) const;
    /// A crossing record of any kind spans the point.
    [[nodiscard]] bool crossed(Vec2 point) const;
    /// The ground under the bridge of an existing road is regraded, but not for a feature that is `a_way` on its deck.
    [[nodiscard]] std::optional<Regrading> regrading(Vec2 point, bool a_way) const;

  private:
    struct Reach {
        const Centreline* line = nullptr;
        std::vector<std::size_t> carved; ///< The segments whose corridor may reach the box.
        bool may_be_wet = false;
    };
    [[nodiscard]] bool kept(Vec2 point, bool a_way) const;

    std::vector<Reach> rivers_;
    std::vector<const Scene::Pool*> pools_;
    std::vector<const Scene::Graded*> graded_;
    std::vector<const Scene::Span*> spans_;
    std::vector<const Region*> kept_areas_;
    std::vector<const Strip*> kept_roads_;
};

} // namespace headwater::gate
