#include "studio/site.hpp"

#include <utility>

#include <xxhash.h>

#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "headwater/show.hpp"
#include "io/solution_file.hpp"
#include "io/water/glb_file.hpp"
#include "studio/place_records.hpp"
#include "studio/refusal.hpp"
#include "studio/sampling.hpp"

namespace headwater::studio {

JsonValue Site::perform(const std::string& /*command*/, const JsonValue& /*body*/) {
    throw Refusal(Refusal::Status::missing,
                  "A baked folder cannot be edited. Open its recipe with `headwater studio`.");
}

JsonValue Site::recipe() const { throw Refusal(Refusal::Status::missing, "A baked folder has no recipe."); }

JsonValue Site::beds() const { throw Refusal(Refusal::Status::missing, "A baked folder cannot be terraformed."); }

JsonValue Site::disks() const { return disk_records({}, {}); }

void Site::close() {
    board_.close();
    patches_.close();
}

std::shared_ptr<const Globe> Site::globe() const {
    const std::scoped_lock lock(shown_mutex_);
    if (!globe_) {
        throw Refusal(Refusal::Status::missing, "There is no planet yet.");
    }
    return globe_;
}

std::shared_ptr<HexAtlas> Site::atlas() const {
    const std::scoped_lock lock(shown_mutex_);
    if (!atlas_) {
        throw Refusal(Refusal::Status::missing, "There is no hex map yet.");
    }
    return atlas_;
}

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

JsonValue Site::places(std::uint64_t known) const {
    const std::scoped_lock lock(places_mutex_);
    JsonValue crossings;
    read([&](const World& world) {
        if (places_ != world.solution.places) {
            places_ = world.solution.places;
            ++places_revision_;
        }
        crossings = crossing_records(world.solution.crossings);
    });
    JsonValue answer = known == places_revision_ ? JsonValue::object() : place_records(places_);
    answer["revision"] = places_revision_;
    answer["crossings"] = std::move(crossings);
    answer["disks"] = disks();
    return answer;
}

std::shared_ptr<const ShownFlood> Site::flood(double greatest) {
    const std::scoped_lock flooding(flooding_mutex_);
    std::shared_ptr<const ShownFlood> flood;
    const auto flood_world = [&](const World& world) {
        const Context context{.cancel = &changing_};
        context.check_cancel(); // Otherwise the edition may not be of this world yet.
        const std::uint64_t revision = edition()->revision();
        std::unique_lock lock(shown_mutex_);
        flood = flood_;
        lock.unlock();
        if (!flood || flood->first.greatest != greatest) {
            FirstFlood first = first_flood(world, greatest, context);
            FloodRises rises = flood_rises(world, first);
            flood = std::make_shared<const ShownFlood>(ShownFlood{revision, std::move(first), std::move(rises)});
            lock.lock();
            flood_ = flood;
        }
    };
    try {
        with_threads(0, [&] { read(flood_world); });
    } catch (const Cancelled&) {
        throw Refusal(Refusal::Status::conflict, "The world is changing. Flood it once it has settled.");
    }
    return flood;
}

std::shared_ptr<const ShownFlood> Site::flood_of(std::uint64_t world) const {
    const std::scoped_lock lock(shown_mutex_);
    if (!flood_ || flood_->world != world) {
        throw Refusal(Refusal::Status::missing, "That world has no flood.");
    }
    return flood_;
}

void Site::show(Edition edition) {
    auto shared = std::make_shared<const Edition>(std::move(edition));
    const std::scoped_lock lock(shown_mutex_);
    edition_.swap(shared);
    flood_.reset();
}

void Site::show(std::shared_ptr<const Globe> globe) {
    const std::scoped_lock lock(shown_mutex_);
    globe_.swap(globe);
}

void Site::show(std::shared_ptr<HexAtlas> atlas) {
    const std::scoped_lock lock(shown_mutex_);
    atlas_.swap(atlas);
}

void Site::show(const Report& report, std::uint64_t revision) {
    std::string json = report_json(report);
    const std::scoped_lock lock(shown_mutex_);
    checks_ = std::move(json);
    board_.post({{"checks", revision}, {"checking", false}});
}

JsonValue Site::digest_of(const LiveState& state) {
    const World& world = state.world;
    return digest_of(world,
                     water_glb(state.water, world.ground.grid(), state.water_settings, world_id(world.solution)));
}

JsonValue Site::digest_of(const World& world, std::string_view glb) {
    const auto hash = [](std::string_view bytes) { return id_text(XXH3_64bits(bytes.data(), bytes.size())); };
    Solution written = world.solution;
    written.world = world_id(written);
    return {
        {"ground", id_text(hash_of(world.ground))}, {"solution", hash(solution_json(written))}, {"water", hash(glb)}};
}

} // namespace headwater::studio
