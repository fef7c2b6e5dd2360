#include "headwater/headwater.h"

#include <fmt/core.h>

#include <array>
#include <new>
#include <string_view>

#include "headwater/bake.hpp"
#include "headwater/flood_query.hpp"
#include "headwater/planet_folder.hpp"

struct headwater_world {
    headwater_world(const std::filesystem::path& folder, double greatest_rise)
        : world(headwater::open_world(folder)), query(world, greatest_rise) {
        const headwater::Grid& grid = world.ground.grid();
        bounds = {grid.origin(), grid.origin() + grid.local_bounds().high};
    }

    headwater::World world;
    headwater::FloodQuery query;
    headwater::Box bounds;
};

namespace {

using headwater::InputError;

/// Of a fixed size, so that reporting a failure cannot fail.
thread_local std::array<char, 2048> last_error{};

headwater_status fail(headwater_status status, std::string_view message) noexcept {
    std::size_t size = std::min(message.size(), last_error.size() - 1);
    // A cut must not fall within a character.
    while (size > 0 && size < message.size() && (static_cast<unsigned char>(message[size]) & 0xC0U) == 0x80U) {
        --size;
    }
    *std::copy_n(message.begin(), size, last_error.begin()) = '\0';
    return status;
}

template <typename Call> headwater_status guarded(const Call& call) noexcept {
    try {
        return call();
    } catch (const InputError& error) {
        return fail(HEADWATER_BAD_INPUT, error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        return fail(HEADWATER_BAD_INPUT, error.what());
    } catch (const std::bad_alloc&) {
        return fail(HEADWATER_OUT_OF_MEMORY, "out of memory. Open a smaller map, or with a lower greatest rise.");
    } catch (const std::exception& error) {
        return fail(HEADWATER_INTERNAL_ERROR, error.what());
    } catch (...) {
        return fail(HEADWATER_INTERNAL_ERROR, "an unknown fault");
    }
}

void require_given(const void* argument, const char* name) {
    if (argument == nullptr) {
        throw InputError(fmt::format("the argument `{}` is null.", name));
    }
}

headwater_reading in_c(const headwater::Reading& reading) {
    return {reading.height, reading.level.value_or(headwater::no_data), reading.depth, reading.flow.x, reading.flow.y};
}

} // namespace

const char* headwater_version() { return HEADWATER_VERSION; }

const char* headwater_last_error() { return last_error.data(); }

headwater_status headwater_open(const char* folder, double greatest_rise, headwater_world** world) {
    return guarded([&] {
        require_given(static_cast<const void*>(world), "world");
        *world = nullptr;
        require_given(folder, "folder");
        const std::string_view name = folder;
        if (name.empty()) {
            throw InputError("the folder's path is empty.");
        }
        const std::filesystem::path path = std::u8string(name.begin(), name.end());
        if (headwater::holds_planet(path)) {
            throw InputError(fmt::format("{}: it holds a whole planet, which has no flat coordinates. Bake a part of "
                                         "it with `headwater bake --patch LAT,LON`, and open that.",
                                         name));
        }
        *world = new headwater_world(path, greatest_rise);
        return HEADWATER_OK;
    });
}

void headwater_close(headwater_world* world) { delete world; }

headwater_status headwater_describe(const headwater_world* world, headwater_info* info) {
    return guarded([&] {
        require_given(world, "world");
        require_given(info, "info");
        const auto [low, high] = world->bounds;
        const headwater::Grid& grid = world->world.ground.grid();
        *info = {.id = world->world.solution.world,
                 .west = low.x,
                 .south = low.y,
                 .east = high.x,
                 .north = high.y,
                 .cell_x = grid.cell_x,
                 .cell_y = grid.cell_y,
                 .greatest_rise = world->query.greatest_rise()};
        return HEADWATER_OK;
    });
}

headwater_status headwater_query(const headwater_world* world, double x, double y, double rise,
                                 headwater_reading* reading) {
    return guarded([&] {
        require_given(reading, "reading");
        *reading = in_c({.height = headwater::no_data});
        require_given(world, "world");
        if (const headwater::Box& map = world->bounds; !map.contains({x, y})) {
            return fail(HEADWATER_OFF_MAP, fmt::format("{},{} is off the map. Give a point from {},{} to {},{}.", x, y,
                                                       map.low.x, map.low.y, map.high.x, map.high.y));
        }
        *reading = in_c(world->query.at({x, y}, rise));
        return HEADWATER_OK;
    });
}
