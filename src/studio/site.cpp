#include "studio/site.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "headwater/show.hpp"
#include "io/solution_file.hpp"
#include "studio/refusal.hpp"
#include "studio/sampling.hpp"

namespace headwater::studio {

JsonValue Site::perform(const std::string& /*command*/, const JsonValue& /*body*/) {
    throw Refusal(Refusal::Status::missing,
                  "A baked folder cannot be edited. Open its recipe with `headwater studio`.");
}

JsonValue Site::recipe() const { throw Refusal(Refusal::Status::missing, "A baked folder has no recipe."); }

std::shared_ptr<const Edition> Site::edition() const {
    const std::scoped_lock lock(shown_mutex_);
    if (!edition_) {
        throw Refusal(Refusal::Status::missing, "There is no world yet.");
    }
    return edition_;
}

std::string Site::checks() const {
    const std::scoped_lock lock(shown_mutex_);
    if (checks_.empty()) {
        throw Refusal(Refusal::Status::missing, "No checks have finished yet.");
    }
    return checks_;
}

std::string Site::catchment() const {
    const std::scoped_lock lock(catchment_mutex_);
    std::optional<CoarseGround> ground;
    std::uint64_t hash = 0;
    read([&](const World& world) {
        hash = world.solution.ground_hash;
        if (catchment_.empty() || hash != catchment_ground_) {
            ground = coarse_ground(world);
        }
    });
    if (ground) {
        catchment_ = catchment_raster(*ground);
        catchment_ground_ = hash;
    }
    return catchment_;
}

void Site::show(Edition edition) {
    auto shared = std::make_shared<const Edition>(std::move(edition));
    const std::scoped_lock lock(shown_mutex_);
    edition_.swap(shared);
}

void Site::show(const Report& report, std::uint64_t revision) {
    std::string json = report_json(report);
    const std::scoped_lock lock(shown_mutex_);
    checks_ = std::move(json);
    board_.post({{"checks", revision}, {"checking", false}});
}

JsonValue Site::digest_of(const World& world, std::string_view glb) {
    const auto hash = [](std::string_view bytes) {
        return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
    };
    return {{"ground", fmt::format("{:016x}", hash_of(world.ground))},
            {"solution", hash(solution_json(world.solution))},
            {"water", hash(glb)}};
}

} // namespace headwater::studio
