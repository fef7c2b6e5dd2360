#include "studio/hex_atlas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "bake/hex_bake.hpp"
#include "headwater/identity.hpp"
#include "io/hexes/courses.hpp"
#include "io/hexes/saved_solve.hpp"
#include "io/system/system.hpp"
#include "io/whole_file.hpp"
#include "studio/refusal.hpp"
#include "studio/sampling.hpp"
#include "studio/shell_word.hpp"

namespace headwater::studio {
namespace {

constexpr std::size_t most_hexes_kept = 61;
constexpr std::uintmax_t most_sheet_megabytes = 200;

std::size_t fault_count(const Report& report) {
    std::size_t count = 0;
    for (const Check& check : report.checks) {
        count += check.faults.size();
    }
    return count;
}

JsonValue describe_hex_map(const HexMap& map, std::uint64_t revision) {
    const HexLayout& layout = map.settings.layout;
    const Window range = map.heights.range;
    const Grid grid = grid_of(map);
    const Vec2 high = grid.origin() + grid.local_bounds().high;
    JsonValue fixed = JsonValue::array();
    for (const FixedRiver& river : map.fixed) {
        const Hex middle = river.hexes[(river.hexes.size() - 1) / 2];
        fixed.push_back({{"name", river.name}, {"hex", {middle.q, middle.r}}});
    }
    const std::optional<double> sea = map.settings.sea_level;
    return {{"revision", revision},
            {"world", id_text(world_id(map))},
            {"count", count_hexes(map.heights)},
            {"width", layout.width},
            {"flat_top", layout.flat_top},
            {"range", {range.column, range.row, range.columns, range.rows}},
            {"bounds", {grid.origin().x, grid.origin().y, high.x, high.y}},
            {"land", land_heights_of(map)},
            {"sea_level", sea ? JsonValue(*sea) : JsonValue()},
            {"fixed", std::move(fixed)}};
}

} // namespace

MadeHex::MadeHex(Hex which)
    : hex(which), folder(make_unique_folder(std::filesystem::temp_directory_path() / "headwater-hex-")) {}

MadeHex::~MadeHex() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

HexAtlas::HexAtlas(Recipe recipe, std::uint64_t revision, const Context& context)
    : recipe_(std::move(recipe)), map_(open_hex_map(recipe_, {}, context)),
      description_(describe_hex_map(map_, revision)) {}

JsonValue HexAtlas::description() const {
    JsonValue answer = description_;
    answer["made"] = JsonValue::array();
    const std::scoped_lock lock(mutex_);
    for (const auto& made : made_) {
        answer["made"].push_back({{"hex", {made->hex.q, made->hex.r}},
                                  {"checks", made->report.checks.size()},
                                  {"faults", fault_count(made->report)}});
    }
    return answer;
}

std::string HexAtlas::heights(Window tile, int stride) const {
    std::vector<float> heights;
    std::vector<HexWater> waters;
    heights.reserve(tile.size());
    waters.reserve(tile.size());
    for_each_sample(Window{0, 0, tile.columns, tile.rows}, [&](int column, int row) {
        const Hex hex{tile.column + column * stride, tile.row + row * stride};
        heights.push_back(map_.heights.at(hex));
        waters.push_back(map_.flow(hex).water);
    });
    std::string bytes;
    append_bytes<float>(bytes, heights);
    append_bytes<HexWater>(bytes, waters);
    return bytes;
}

std::string HexAtlas::courses(Window range, std::size_t most) const {
    std::vector<double> numbers;
    for (const auto& [curve, discharge] : courses_in(map_, range, most)) {
        for (const Vec2 point : curve) {
            numbers.insert(numbers.end(), {point.x, point.y});
        }
        numbers.push_back(discharge);
    }
    std::string bytes;
    append_bytes<double>(bytes, numbers);
    return bytes;
}

JsonValue HexAtlas::reading(Hex hex) const {
    if (!map_.heights.has(hex)) {
        throw Refusal(Refusal::Status::missing, fmt::format("The map has no hex {},{}.", hex.q, hex.r));
    }
    JsonValue answer = JsonValue::parse('{' + hex_members_json(map_, hex, recipe_.hexes->offset()) + '}');
    answer["command"] = fmt::format("headwater bake {} --hex {},{} --out hex_{}_{}", shell_word(recipe_.file.string()),
                                    hex.q, hex.r, hex.q, hex.r);
    return answer;
}

std::string HexAtlas::file(Hex hex, const char* name) const {
    const auto made = made_round(hex);
    if (made.empty() || made.front()->hex != hex) {
        throw Refusal(Refusal::Status::missing, fmt::format("Hex {},{} is not made.", hex.q, hex.r));
    }
    return read_whole_file(made.front()->folder / name, most_sheet_megabytes);
}

void HexAtlas::make(Hex hex, const Context& context) {
    if (const auto made = made_round(hex); !made.empty() && made.front()->hex == hex) {
        return;
    }
    const auto made = std::make_shared<MadeHex>(hex);
    made->report = bake_hex(map_, recipe_, hex, made->folder, context);
    const std::scoped_lock lock(mutex_);
    made_.push_back(made);
    if (made_.size() > most_hexes_kept) {
        made_.erase(made_.begin());
    }
}

std::vector<std::shared_ptr<const MadeHex>> HexAtlas::made_round(Hex hex) const {
    std::unique_lock lock(mutex_);
    auto made = made_;
    lock.unlock();
    std::ranges::stable_sort(made, {}, [hex](const auto& one) { return steps_between(one->hex, hex); });
    return made;
}

} // namespace headwater::studio
