#pragma once

#include "core/sample_mask.hpp"
#include "headwater/verify_water.hpp"

// A part of a world is measured together with a rim of its neighbours' ground and water, so that the checks see across
// its sides. Past the rim its rivers are cut, and there is no ground.
namespace headwater {

/// In samples: how far from a part a check may be told that reads its ground.
[[nodiscard]] int scope_margin(const Grid& grid);
/// In samples: how far from a part those checks read.
[[nodiscard]] int rim_margin(const Grid& grid);

/// What a part answers for.
struct Scope {
    SampleMask samples; ///< Within `scope_margin` of it.
    bool sea = false;   ///< The whole's surface includes the sea.
};

/// As `verify` and `verify_water`, for a part with its rim. With no `scope`, it is a whole world.
[[nodiscard]] std::vector<Check> verify_within(const Scope* scope, const World& world,
                                               const std::vector<Fingerprint>& uncarved, const EditedGround* edited,
                                               const Context& context);
[[nodiscard]] std::vector<Check> verify_water_within(const Scope* scope, const World& world,
                                                     std::span<const Mesh> chunks, std::span<const Patch> patches,
                                                     const EditedGround* edited, const Context& context);

} // namespace headwater
