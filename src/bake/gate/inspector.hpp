#pragma once

#include <span>
#include <vector>

#include "bake/gate/scene.hpp"
#include "headwater/gate.hpp"
#include "headwater/world.hpp"
#include "io/places/attributes.hpp"

namespace headwater::gate {

/// A feature in map points, with what its attributes mean.
struct Built : GeometryParts {
    std::string label;
    std::string layer;
    Role role = Role::road; ///< Never `unsaid` or `other`.
    bool planned = false;
    double width = 0; ///< Of its lines; 0 if it is not known.
};

struct GateSite {
    const Scene* scene = nullptr;
    const World* world = nullptr; ///< Null if the folder is not carved.
    Box map;
    double cell = 1;
};

/// A part of a bridge in the file, which carries any road that is drawn over it.
struct Deck {
    std::optional<Strip> strip;
    std::optional<Region> outline;

    [[nodiscard]] Box bounds() const;
    [[nodiscard]] bool contains(Vec2 point) const;
};

/// Holds features against a scene, by probing them at close steps.
class Inspector {
  public:
    /// The features, and what the site points to, must outlive it.
    Inspector(const GateSite& site, std::span<const Built> features);

    /// Nothing if no part of it is on the map.
    [[nodiscard]] std::optional<std::vector<GateFault>> faults_of(const Built& feature) const;

  private:
    GateSite site_;
    Indexed<Deck> decks_;
};

} // namespace headwater::gate
