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
#include "network/redraw.hpp"
#include "water/memory.hpp"

namespace headwater {

/// One ground, uncarved, and what the stages remember about it.
struct Workshop { // NOLINT(misc-use-internal-linkage): `LiveBake::Parts` holds one.
    Workshop(std::shared_ptr<const OpenGround> from, const Context& context)
        : opened(std::move(from)), ground(opened->heights->read(opened->heights->grid().whole(), context)) {}

    std::shared_ptr<const OpenGround> opened;
    Heightmap ground;
    SolveMemory solving;
    SolveMemory drafting;
    CarveMemory carving;
    WaterMemory meshing;
};

/// What the last update made.
struct Settled { // NOLINT(misc-use-internal-linkage): likewise.
    Recipe recipe;
    Inputs inputs;
    Solution solution;
    std::vector<std::string> notices;
    std::vector<FoundPlace> places;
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

/// What a state has besides its ground and water.
LiveState state_for(const Recipe& recipe, const Inputs& inputs, Solution solution) {
    return {.world = {Heightmap({}, {}), SparseHeights(), std::move(solution)},
            .water_settings = recipe.water,
            .sketches = {inputs.sketches.begin(), inputs.sketches.begin() + std::ssize(recipe.rivers)},
            .settings = inputs.settings,
            .files = inputs.files,
            .forced = forced_outlines(inputs.disks)};
}

/// The one sketch whose points are all that has changed.
std::optional<Redrawn> redrawn_sketch(const Inputs& before, const Inputs& after) {
    if (before.ground != after.ground || before.opened_disks != after.opened_disks ||
        before.settings != after.settings || before.sketches.size() != after.sketches.size()) {
        return std::nullopt;
    }
    const auto [was, is] = std::ranges::mismatch(before.sketches, after.sketches);
    if (was == before.sketches.end() || !std::equal(was + 1, before.sketches.end(), is + 1)) {
        return std::nullopt;
    }
    Sketch moved = *was;
    moved.points = is->points;
    return moved == *is ? std::optional(Redrawn{&*was, &*is}) : std::nullopt;
}

} // namespace

struct LiveBake::Parts {
    /// Carves and meshes a state's solution, calls `finish` on it, and hands it to the readers.
    LiveChange bring_about(LiveState next, const std::function<void(LiveState&)>& finish, const Context& context);
    /// The same for a solution that takes the last update's notices and places.
    LiveChange bring_about_like(const Settled& last, LiveState next, const Context& context);

    std::shared_mutex mutex;
    std::unique_ptr<LiveState> state;
    std::shared_ptr<const OpenGround> opened; ///< What `state` was made from.
    TileHashes carved;                        ///< Of the changes that `state` has.
    std::unique_ptr<Workshop> workshop;
    std::shared_ptr<const OpenDisks> disks;
    std::optional<Settled> settled;
};

LiveChange LiveBake::Parts::bring_about(LiveState next, const std::function<void(LiveState&)>& finish,
                                        const Context& context) {
    Workshop& shop = *workshop;
    SparseHeights changes = carve(shop.ground, next.world.solution, &shop.carving, context);
    shop.meshing.carved = tile_hashes(changes);
    const bool same_ground = opened == shop.opened;
    LiveChange change{.all_ground = !same_ground};
    if (same_ground) {
        change.ground = tiles_that_differ(carved, shop.meshing.carved, shop.ground.window());
    }

    // Copying a large map would take longer than all the rest. So the workshop's is carved and handed to the readers,
    // and the one that they had is uncarved for the next update.
    std::optional<Heightmap> spare = same_ground ? std::nullopt : std::optional(shop.ground.copy());
    auto swapped = std::make_unique<LiveState>(std::move(next));
    World& world = swapped->world;
    exchange(shop.ground, changes);
    world.ground = std::move(shop.ground);
    world.before = std::move(changes);
    try {
        world.solution.world = world_id(world.solution);
        finish(*swapped);
        swapped->water = build_water(world.ground, world.solution, swapped->water_settings, shop.meshing, context);
        context.check_cancel();
    } catch (...) {
        exchange(world.ground, world.before);
        shop.ground = std::move(world.ground);
        throw;
    }
    {
        const std::unique_lock lock(mutex);
        std::swap(state, swapped);
    }
    if (!spare) {
        exchange(swapped->world.ground, swapped->world.before);
    }
    shop.ground = std::move(spare ? *spare : swapped->world.ground);
    opened = shop.opened;
    carved = shop.meshing.carved;
    return change;
}

LiveChange LiveBake::Parts::bring_about_like(const Settled& last, LiveState next, const Context& context) {
    next.notices = last.notices;
    next.places = last.places;
    return bring_about(std::move(next), [](LiveState& /*state*/) {}, context);
}

LiveBake::LiveBake() : parts_(std::make_unique<Parts>()) {}
LiveBake::~LiveBake() = default;

LiveChange LiveBake::update(const Recipe& recipe, const Context& context) {
    std::vector<std::string> notices;
    Context noting = context;
    noting.on_notice = [&](const std::string& text) {
        notices.push_back(text);
        context.notice(text);
    };
    std::unique_ptr<Workshop>& workshop = parts_->workshop;
    Inputs inputs = open_inputs(recipe, noting, workshop ? workshop->opened : nullptr, parts_->disks);
    parts_->disks = inputs.opened_disks;
    if (!workshop || workshop->opened != inputs.ground) {
        parts_->settled.reset();
        workshop.reset(); // Before the next map is read.
        workshop = std::make_unique<Workshop>(inputs.ground, noting);
    }
    Solution solution;
    try {
        solution = solve(workshop->ground, inputs.sketches, inputs.settings, &workshop->solving, noting);
    } catch (const InputError& error) {
        refuse_solve(recipe, inputs, error);
    }
    const auto finish = [&](LiveState& state) {
        state.places = settle_places(state.world, inputs, noting);
        state.notices = notices;
    };
    const LiveChange change = parts_->bring_about(state_for(recipe, inputs, std::move(solution)), finish, noting);
    const LiveState& state = *parts_->state;
    parts_->settled = {recipe, std::move(inputs), state.world.solution, state.notices, state.places};
    return change;
}

std::optional<LiveChange> LiveBake::draft(const Recipe& recipe, const Context& context) {
    const std::optional<Settled>& last = parts_->settled;
    if (!last) {
        return std::nullopt;
    }
    const std::optional<Inputs> inputs = inputs_if_open(recipe, last->inputs);
    const std::optional<Redrawn> sketch = inputs ? redrawn_sketch(last->inputs, *inputs) : std::nullopt;
    if (!inputs || !sketch) {
        return std::nullopt;
    }
    Workshop& workshop = *parts_->workshop;
    workshop.drafting.voids = workshop.solving.voids;
    workshop.drafting.ground_squares = workshop.solving.ground_squares;
    const Context quiet{.on_progress = context.on_progress, .cancel = context.cancel};
    std::optional<Solution> solution =
        with_stretch_redrawn(last->solution, *sketch, workshop.ground, inputs->settings, workshop.drafting, quiet);
    if (!solution) {
        return std::nullopt;
    }
    LiveState next = state_for(recipe, *inputs, std::move(*solution));
    next.draft = true;
    return parts_->bring_about_like(*last, std::move(next), quiet);
}

std::optional<LiveChange> LiveBake::drop_draft() {
    const std::optional<Settled>& last = parts_->settled;
    if (!last || !parts_->state->draft) {
        return std::nullopt;
    }
    return parts_->bring_about_like(*last, state_for(last->recipe, last->inputs, last->solution), {});
}

void LiveBake::read(const std::function<void(const LiveState&)>& reader) const {
    const std::shared_lock lock(parts_->mutex);
    if (parts_->state) {
        reader(*parts_->state);
    }
}

} // namespace headwater
