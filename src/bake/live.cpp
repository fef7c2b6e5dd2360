#include "headwater/live.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "bake/inputs.hpp"
#include "core/parallel.hpp"
#include "headwater/carve.hpp"
#include "headwater/solve.hpp"

namespace headwater {
namespace {

std::unique_ptr<LiveState> baked(const Recipe& recipe, const Context& caller) {
    std::vector<std::string> notices;
    Context context = caller;
    context.on_notice = [&](const std::string& text) {
        notices.push_back(text);
        caller.notice(text);
    };
    Inputs inputs = open_inputs(recipe, context);
    Heightmap ground = inputs.ground->read(inputs.ground->grid().whole(), context);
    Solution solution;
    try {
        solution = solve(ground, inputs.sketches, inputs.settings, context);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", recipe.file.string(), error.what()));
    }
    SparseHeights changes = carve(ground, solution, context);
    exchange(ground, changes);
    Water water = build_water(ground, solution, recipe.water, context);
    return std::make_unique<LiveState>(LiveState{{std::move(ground), std::move(changes), std::move(solution)},
                                                 std::move(water),
                                                 recipe.water,
                                                 std::move(inputs.sketches),
                                                 std::move(inputs.settings),
                                                 std::move(notices)});
}

bool same_place(const Grid& a, const Grid& b) {
    return a.whole() == b.whole() && a.origin() == b.origin() && a.cell_x == b.cell_x && a.cell_y == b.cell_y;
}

std::vector<Window> windows_that_differ(const World& a, const World& b) {
    constexpr int side = SparseHeights::tile_size;
    const Window whole = a.ground.window();
    std::vector<Window> windows;
    for (int row = 0; row < whole.rows; row += side) {
        for (int column = 0; column < whole.columns; column += side) {
            windows.push_back(Window{column, row, side, side}.clipped(whole));
        }
    }
    const auto same = [](float x, float y) {
        return std::bit_cast<std::uint32_t>(x) == std::bit_cast<std::uint32_t>(y);
    };
    parallel_for(windows.size(), [&](std::size_t i) {
        bool kept = true;
        for_each_sample(windows[i], [&](int c, int r) {
            kept = kept && same(a.ground.at(c, r), b.ground.at(c, r)) && same(a.before.at(c, r), b.before.at(c, r));
        });
        windows[i] = kept ? Window{} : windows[i];
    });
    std::erase_if(windows, std::mem_fn(&Window::empty));
    return windows;
}

} // namespace

struct LiveBake::Parts {
    std::shared_mutex mutex;
    std::unique_ptr<LiveState> state;
};

LiveBake::LiveBake() : parts_(std::make_unique<Parts>()) {}
LiveBake::~LiveBake() = default;

LiveChange LiveBake::update(const Recipe& recipe, const Context& context) {
    std::unique_ptr<LiveState> next = baked(recipe, context);
    const LiveState* last = parts_->state.get();
    LiveChange change{.all_ground = true, .all_water = true};
    if (last != nullptr && same_place(last->world.ground.grid(), next->world.ground.grid())) {
        change = {.ground = windows_that_differ(last->world, next->world), .all_water = last->water != next->water};
    }
    context.check_cancel();
    const std::unique_lock lock(parts_->mutex);
    std::swap(parts_->state, next);
    return change;
}

void LiveBake::read(const std::function<void(const LiveState&)>& reader) const {
    const std::shared_lock lock(parts_->mutex);
    if (parts_->state) {
        reader(*parts_->state);
    }
}

} // namespace headwater
