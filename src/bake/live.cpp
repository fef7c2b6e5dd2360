#include "headwater/live.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <utility>

#include "bake/disk_steps.hpp"
#include "bake/inputs.hpp"
#include "carve/memory.hpp"
#include "headwater/identity.hpp"
#include "network/memory.hpp"
#include "water/memory.hpp"

namespace headwater {

/// One ground, uncarved, and what the stages remember about it.
struct Workshop { // NOLINT(misc-use-internal-linkage): `LiveBake::Parts` holds one.
    Workshop(std::shared_ptr<const OpenGround> from, const Context& context)
        : opened(std::move(from)), ground(opened->heights->read(opened->heights->grid().whole(), context)) {}

    std::shared_ptr<const OpenGround> opened;
    Heightmap ground;
    SolveMemory solving;
    CarveMemory carving;
    WaterMemory meshing;
};

namespace {

/// The tiles where two carves of one ground differ.
std::vector<Window> tiles_that_differ(const TileHashes& before, const TileHashes& after, Window map) {
    TileHashes differing;
    std::ranges::set_symmetric_difference(before, after, std::inserter(differing, differing.end()));
    std::vector<Window> tiles;
    tiles.reserve(differing.size());
    for (const auto& [corner, hash] : differing) {
        tiles.push_back(Window{corner.second, corner.first, tile_side, tile_side}.clipped(map));
    }
    return tiles;
}

} // namespace

struct LiveBake::Parts {
    std::shared_mutex mutex;
    std::unique_ptr<LiveState> state;
    std::shared_ptr<const OpenGround> opened; ///< What `state` was made from.
    TileHashes carved;                        ///< Of the changes that `state` has.
    std::unique_ptr<Workshop> workshop;
    std::shared_ptr<const OpenDisks> disks;
};

LiveBake::LiveBake() : parts_(std::make_unique<Parts>()) {}
LiveBake::~LiveBake() = default;

LiveChange LiveBake::update(const Recipe& recipe, const Context& context) {
    std::vector<std::string> notices;
    Context noting = context;
    noting.on_notice = [&](const std::string& text) {
        notices.push_back(text);
        context.notice(text);
    };
    Inputs inputs = open_inputs(recipe, noting, parts_->workshop ? parts_->workshop->opened : nullptr, parts_->disks);
    parts_->disks = inputs.opened_disks;
    if (!parts_->workshop || parts_->workshop->opened != inputs.ground) {
        parts_->workshop.reset(); // Before the next map is read.
        parts_->workshop = std::make_unique<Workshop>(inputs.ground, noting);
    }
    Workshop& workshop = *parts_->workshop;
    Solution solution;
    try {
        solution = solve(workshop.ground, inputs.sketches, inputs.settings, &workshop.solving, noting);
    } catch (const InputError& error) {
        refuse_solve(recipe, inputs, error);
    }
    SparseHeights changes = carve(workshop.ground, solution, &workshop.carving, noting);
    workshop.meshing.carved = tile_hashes(changes);
    const bool same_ground = parts_->opened == inputs.ground;
    LiveChange change{.all_ground = !same_ground};
    if (same_ground) {
        change.ground = tiles_that_differ(parts_->carved, workshop.meshing.carved, workshop.ground.window());
    }

    // Copying a large map would take longer than all the rest. So the workshop's is carved and handed to the readers,
    // and the one that they had is uncarved for the next update.
    std::optional<Heightmap> spare = same_ground ? std::nullopt : std::optional(workshop.ground.copy());
    exchange(workshop.ground, changes);
    auto state = std::make_unique<LiveState>(
        LiveState{.world = {std::move(workshop.ground), std::move(changes), std::move(solution)},
                  .water_settings = recipe.water});
    World& world = state->world;
    try {
        world.solution.world = world_id(world.solution);
        state->places = settle_places(world, inputs, noting);
        state->water = build_water(world.ground, world.solution, recipe.water, workshop.meshing, noting);
        context.check_cancel();
    } catch (...) {
        exchange(world.ground, world.before);
        workshop.ground = std::move(world.ground);
        throw;
    }
    inputs.sketches.resize(recipe.rivers.size());
    state->sketches = std::move(inputs.sketches);
    state->settings = std::move(inputs.settings);
    state->notices = std::move(notices);
    state->files = std::move(inputs.files);
    state->forced = forced_outlines(inputs.disks);
    {
        const std::unique_lock lock(parts_->mutex);
        std::swap(parts_->state, state);
    }
    if (!spare) {
        exchange(state->world.ground, state->world.before);
    }
    workshop.ground = std::move(spare ? *spare : state->world.ground);
    parts_->opened = inputs.ground;
    parts_->carved = workshop.meshing.carved;
    return change;
}

void LiveBake::read(const std::function<void(const LiveState&)>& reader) const {
    const std::shared_lock lock(parts_->mutex);
    if (parts_->state) {
        reader(*parts_->state);
    }
}

} // namespace headwater
