#include "headwater/identity.hpp"

#include <fmt/core.h>

#include <charconv>
#include <memory>

#include "core/hashed_memo.hpp"
#include "headwater/error.hpp"
#include "headwater/solution.hpp"

namespace headwater {
namespace {

/// Each list adds its length too, so that no two solutions spell the same run of numbers.
struct IdHash {
    std::uint64_t value = 0;

    template <typename... Parts> void add_all(const Parts&... parts) { (add(parts), ...); }

    void add(std::uint64_t number) { value = folded(value, number); }
    void add(double number) { value = folded(value, {number == 0 ? 0.0 : number}); } // A file keeps no -0.
    void add(Vec2 point) { add_all(point.x, point.y); }
    void add(Vec3 point) { add_all(point.x, point.y, point.z); }
    void add(std::optional<double> number) { add_all(std::uint64_t{number ? 1U : 0U}, number.value_or(0)); }
    template <typename Item> void add(const std::vector<Item>& items) {
        add(std::uint64_t{items.size()});
        for (const Item& item : items) {
            add(item);
        }
    }

    /// The velocity and the discharge decide which ledges are sheer.
    void add(const Station& station) {
        add_all(station.at, station.surface, station.width, station.depth, station.velocity, station.discharge,
                station.corridor, static_cast<std::uint64_t>(station.kind));
    }
    void add(const River& river) {
        const CarveSettings& carve = river.carve;
        add_all(static_cast<std::uint64_t>(carve.style), carve.bank_slope, carve.blend_slope, carve.freeboard,
                carve.berm, river.stations, river.run_before, river.fall_before);
    }
    void add(const Lake& lake) { add_all(lake.level, lake.outline, lake.islands); }
    void add(const Polygon& part) { add_all(part.outline, part.holes); }
    void add(const ProtectedArea& area) { add(area.parts); }
    void add(const Grading& grading) { add_all(grading.profile, grading.width, grading.side_slope, grading.footprint); }

    /// An existing road keeps its ground, except under its bridges.
    void add_kept(const Road& road, const std::vector<RoadCrossing>& crossings) {
        std::vector<Vec2> abutments;
        for (const RoadCrossing& crossing : crossings) {
            if (crossing.kind == CrossingKind::bridge && crossing.road == road.name) {
                abutments.insert(abutments.end(), {crossing.abutments[0].plan(), crossing.abutments[1].plan()});
            }
        }
        add_all(road.points, road.width, std::uint64_t{road.crossing == CrossingKind::bridge ? 1U : 0U}, abutments);
    }
};

} // namespace

std::uint64_t world_id(const Solution& solution) {
    IdHash hash;
    hash.add_all(solution.ground_hash, solution.origin, solution.seed, solution.sea_level, solution.rivers,
                 solution.lakes, solution.hollows, solution.places.areas, solution.gradings);
    for (const Road& road : solution.places.roads) {
        if (!road.planned) { // A planned one shapes the ground only through its gradings.
            hash.add_kept(road, solution.crossings);
        }
    }
    return hash.value == 0 ? 1 : hash.value;
}

std::string id_text(std::uint64_t id) { return fmt::format("{:016x}", id); }

std::optional<std::uint64_t> id_from_text(std::string_view text) {
    constexpr std::size_t digits = 16;
    std::uint64_t id = 0;
    const char* first = std::to_address(text.begin());
    const char* end = std::to_address(text.end());
    const bool read = text.size() == digits && std::from_chars(first, end, id, 16).ptr == end;
    return read ? std::optional(id) : std::nullopt;
}

void require_world(const Stamped& found, std::string_view other, std::uint64_t others_world, std::string_view remedy) {
    if (found.world != 0 && others_world != 0 && found.world != others_world) {
        throw InputError(fmt::format("{}: it belongs to world {}, but {} belongs to world {}. {}", found.file.string(),
                                     id_text(found.world), other, id_text(others_world), remedy));
    }
}

} // namespace headwater
