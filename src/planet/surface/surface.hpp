#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "planet/surface/channel.hpp"

namespace headwater {

/// All that a planet's heights depend on.
struct PlanetSurface {
    std::shared_ptr<const Continents> continents;
    std::vector<Valley> valleys; ///< One for each course.
    BallTree index;
};

/// The one height function. A height depends on its direction alone: the sampler only keeps the bends that it has
/// drawn, and lets neighbouring directions share a search. Each thread needs its own.
class SurfaceSampler {
  public:
    struct NearChannel {
        std::size_t river = 0;
        std::vector<const ChannelArc*> arcs; ///< They last as long as the sampler.
    };

    explicit SurfaceSampler(const PlanetSurface& surface);

    /// `uncarved` gets the ground with its valleys but no channels or banks. It may be empty.
    void sample(std::span<const Vec3> directions, std::span<float> heights, std::span<float> uncarved = {});
    /// The channels that may shape the ground in a ball, trunks first. The next call replaces them.
    [[nodiscard]] std::span<const NearChannel> channels_in(const Ball& ball);

  private:
    struct NearArc {
        Controls<Knot> controls;
        Arc shape;
        double widest = 0; ///< The greatest reach on it.
    };
    struct NearValley {
        PlanetChannel* channel = nullptr;
        std::vector<NearArc> arcs;
    };
    /// Two noises, from -1 to 1.
    struct Grain {
        double rough = 0;
        double smooth = 0;
    };
    /// What one valley would make of one place.
    struct Floor {
        double height = 0;
        double side = 0;  ///< From 0 on the flood plain to 1 where the land is left as it was.
        double holds = 0; ///< From 0 at the sea's level to 1 where lower land must be filled.
        double say = 0;
    };

    void look_round(const Ball& ball);
    void add_valley(std::span<const ValleyArc> names, const Ball& ball);
    [[nodiscard]] std::optional<Floor> floor_of(const NearValley& valley, Vec3 up, Grain grain);
    [[nodiscard]] double with_valleys(double height, Vec3 up, Grain grain);
    [[nodiscard]] double with_channels(double height, Vec3 up) const;

    const PlanetSurface* surface_;
    double radius_;
    std::map<std::size_t, PlanetChannel> channels_;
    std::vector<NearValley> near_valleys_;
    std::vector<NearChannel> near_channels_;
    // These only save allocations.
    std::vector<ValleyArc> found_;
    std::vector<std::pair<Arc::Foot, double>> feet_;
    std::vector<Floor> floors_;
};

} // namespace headwater
