#include "io/hexes/saved_solve.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "bake/folder.hpp"
#include "core/hashed_memo.hpp"
#include "headwater/identity.hpp"
#include "io/input_file.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view hex_solve_format = "headwater-hexes 1\n";
constexpr std::uintmax_t most_hex_solve_megabytes = 1000;
constexpr std::string_view solve_hexes_again = "Run `headwater solve` again, or leave out --rivers.";

/// hexes.bin is the format's line, a checksum of the rest, this, the heights, and each member of the flows in turn.
struct HexSolveHead {
    std::uint64_t world = 0;
    std::uint64_t source = 0;
    std::uint64_t record = 0; ///< Of the text of hexes.json.
    std::uint64_t rivers = 0; ///< Of rivers.json, or 0 if there is none.
    Window range;
};

std::uint64_t hash_of_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

/// Version control may change the ends of the lines.
std::uint64_t hash_of_text(const fs::path& file) {
    std::string text = read_whole_file(file, most_hex_solve_megabytes);
    if (text.find('\r') != std::string::npos) {
        std::erase(text, '\r');
    }
    return hash_of_bytes(text);
}

/// Calls `visit` with each member of `HexFlow`.
void for_each_flow_member(const auto& visit) {
    [[maybe_unused]] const auto [level, discharge, river, exit, water] = HexFlow(); // Fails if one is added.
    visit(&HexFlow::level);
    visit(&HexFlow::discharge);
    visit(&HexFlow::river);
    visit(&HexFlow::exit);
    visit(&HexFlow::water);
}

template <typename Value> void put_hex_bytes(std::string& bytes, const Value& value) {
    bytes.append(std::bit_cast<std::array<char, sizeof(Value)>>(value).data(), sizeof(Value));
}

template <typename Value> void take_hex_bytes(std::string_view& bytes, Value& value) {
    std::array<char, sizeof(Value)> own{};
    bytes.copy(own.data(), own.size());
    value = std::bit_cast<Value>(own);
    bytes.remove_prefix(sizeof(Value));
}

/// Fills in the map's heights and flows.
HexSolveHead read_hex_bytes(const fs::path& file, HexMap& map) {
    const std::string bytes = read_whole_file(file, most_hex_solve_megabytes);
    const auto require = [&file](bool sound) {
        if (!sound) {
            refuse(file, fmt::format("is damaged, or another version of Headwater wrote it. {}", solve_hexes_again));
        }
    };
    HexSolveHead head;
    std::uint64_t checksum = 0;
    require(bytes.starts_with(hex_solve_format) &&
            bytes.size() > hex_solve_format.size() + sizeof(checksum) + sizeof(head));
    std::string_view rest = std::string_view(bytes).substr(hex_solve_format.size());
    take_hex_bytes(rest, checksum);
    require(checksum == hash_of_bytes(rest));
    take_hex_bytes(rest, head);
    std::size_t bytes_a_hex = sizeof(float);
    for_each_flow_member([&](auto member) { bytes_a_hex += sizeof(HexFlow().*member); });
    require(head.range.size() <= most_hexes && rest.size() == head.range.size() * bytes_a_hex);

    map.heights = {head.range, std::vector<float>(head.range.size())};
    map.flows.resize(head.range.size());
    for (float& height : map.heights.heights) {
        take_hex_bytes(rest, height);
    }
    for_each_flow_member([&](auto member) {
        for (HexFlow& flow : map.flows) {
            take_hex_bytes(rest, flow.*member);
        }
    });
    return head;
}

/// Nothing is read from the JSON files, so an edit to one would be lost without a word.
void refuse_edited_solve(const fs::path& named, const HexSolveHead& head) {
    bool is_checked = named.filename() == hex_files::solve;
    const auto refuse_edited = [](const fs::path& file) {
        refuse(file, fmt::format("it was edited, or is not of the solve in the {} beside it. A hex world's valleys are "
                                 "shaped round its rivers, so they cannot be edited afterwards. Fix a river's course "
                                 "with [[hexes.river]] in the recipe, and run `headwater solve` again.",
                                 hex_files::solve));
    };
    for (const auto& [name, hash] : {std::pair{hex_files::record, head.record}, {files::rivers, head.rivers}}) {
        const fs::path file = named.parent_path() / name;
        if (std::error_code missing; hash != 0 && exists(file, missing)) {
            if (hash_of_text(file) != hash) {
                refuse_edited(file);
            }
            is_checked = is_checked || named.filename() == name;
        }
    }
    if (!is_checked) {
        if (const std::uint64_t hash = hash_of_text(named); hash != head.record && hash != head.rivers) {
            refuse_edited(named);
        }
    }
}

} // namespace

std::size_t count_hexes(const HexHeights& heights) {
    return static_cast<std::size_t>(
        std::ranges::count_if(heights.heights, [](float height) { return !std::isnan(height); }));
}

std::vector<Hex> hexes_of(const HexHeights& heights) {
    std::vector<Hex> hexes;
    for_each_sample(heights.range, [&](int q, int r) {
        if (heights.has({q, r})) {
            hexes.push_back({q, r});
        }
    });
    return hexes;
}

std::uint64_t hex_source_hash(const Recipe& recipe) {
    // Named one by one, so that a new setting cannot be forgotten.
    const auto [seed, layout, cell_size, exponent, roughness, sea_level, min_catchment, rainfall, runoff, exaggeration,
                lake_depth, carve] = hex_settings(recipe);
    const auto [style, bank_slope, blend_slope, freeboard, berm] = carve;
    constexpr double unset = std::numeric_limits<double>::infinity();
    std::uint64_t hash = folded(folded(0, seed), {layout.width, layout.flat_top ? 1.0 : 0.0, cell_size, exponent,
                                                  roughness, sea_level.value_or(unset), min_catchment, rainfall, runoff,
                                                  exaggeration, lake_depth, static_cast<double>(style), bank_slope,
                                                  blend_slope, freeboard.value_or(unset), berm.value_or(unset)});
    for (const FixedRiver& river : recipe.hexes->fixed) {
        hash = folded(folded(hash, hash_of_bytes(river.name)), {river.discharge});
        for (const Hex hex : river.hexes) {
            hash = folded(hash, {static_cast<double>(hex.q), static_cast<double>(hex.r)});
        }
    }
    if (const HexFile* source = recipe.hexes->file()) {
        return folded(folded(hash, hash_of_text(source->file)),
                      {source->offset ? static_cast<double>(*source->offset) : unset});
    }
    const auto [rings, relief, landform] = std::get<HexRelief>(recipe.hexes->heights);
    return folded(hash, {static_cast<double>(rings), relief, static_cast<double>(landform)});
}

void write_hex_solve(const OutputFolder& out, const HexMap& map, const Recipe& recipe, std::uint64_t source_hash) {
    const std::string record = hex_map_json(map, recipe.hexes->offset());
    out.write(hex_files::record, record);
    const fs::path rivers = out.staging() / files::rivers;
    std::string body;
    put_hex_bytes(body, HexSolveHead{world_id(map), source_hash, hash_of_bytes(record),
                                     exists(rivers) ? hash_of_text(rivers) : 0, map.heights.range});
    for (const float height : map.heights.heights) {
        put_hex_bytes(body, height);
    }
    for_each_flow_member([&](auto member) {
        for (const HexFlow& flow : map.flows) {
            put_hex_bytes(body, flow.*member);
        }
    });
    std::string start(hex_solve_format);
    put_hex_bytes(start, hash_of_bytes(body));
    out.write(hex_files::solve, body.insert(0, start));
}

HexMap read_hex_solve(const fs::path& named, const Recipe& recipe) {
    require_readable(named);
    const fs::path file = named.parent_path() / hex_files::solve;
    if (std::error_code missing; is_directory(named, missing) || !exists(file, missing)) {
        refuse(named, fmt::format("is not the saved solve of a hex world, which has a {} beside it. Give the {} that "
                                  "`headwater solve` wrote for this recipe.",
                                  hex_files::solve, hex_files::record));
    }
    HexMap map{.settings = hex_settings(recipe), .fixed = recipe.hexes->fixed};
    const HexSolveHead head = read_hex_bytes(file, map);
    if (head.source != hex_source_hash(recipe) || head.world != world_id(map)) {
        const HexFile* source = recipe.hexes->file();
        refuse(named,
               fmt::format("it belongs to world {}, which is not what {} {} now. {}", id_text(head.world),
                           recipe.file.string(),
                           source != nullptr ? fmt::format("and {} describe", source->file.string()) : "describes",
                           solve_hexes_again));
    }
    refuse_edited_solve(named, head);
    return map;
}

} // namespace headwater
