#include "io/places/site_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "headwater/identity.hpp"
#include "io/setting_keys.hpp"
#include "water/shores.hpp"
#include "water/still_water.hpp"

namespace headwater {
namespace {

constexpr std::string_view site_format = "headwater-site";
constexpr std::uintmax_t most_site_megabytes = 1000;

Ring shore_ring(const std::vector<Crossing>& shore, const StillWater& still, const Heightmap& ground) {
    constexpr double in_cells = 0.05;
    constexpr std::size_t longest_shore_chord = 64;
    const Grid& grid = ground.grid();
    Ring ring;
    ring.reserve(shore.size());
    for (const Crossing at : shore) {
        const double level = still.level(still.at(at.column, at.row), grid.local(at.column, at.row));
        ring.push_back(shore_at(at, ground, level, in_cells) + grid.origin());
    }
    const Ring fewer = simplified(ring, in_cells * grid.cell(), longest_shore_chord);
    return fewer.size() >= 3 ? fewer : ring;
}

std::string text_or_null(const std::string& text) { return text.empty() ? "null" : string_literal(text); }
std::string text_or_empty(const Field& field) { return field.is_null() ? "" : field.text(); }

} // namespace

std::vector<SpreadWater> spread_waters(const Heightmap& ground, const Solution& solution) {
    const std::vector<Centreline> rivers = centrelines_of(solution);
    const StillWater still(ground, solution, rivers, /*with_sea=*/true);
    std::map<StillWater::Body, std::vector<Window>> tiles;
    for (const Window tile : still.tiles()) {
        StillWater::Body last = StillWater::dry;
        for_each_sample(tile, [&](int column, int row) {
            // The lakes are numbered first, and have their outlines already.
            if (const StillWater::Body body = still.at(column, row); body != last && body > solution.lakes.size()) {
                last = body;
                if (std::vector<Window>& known = tiles[body]; known.empty() || known.back() != tile) {
                    known.push_back(tile);
                }
            }
        });
    }
    std::vector<SpreadWater> waters;
    waters.reserve(tiles.size());
    for (const auto& entry : tiles) {
        const auto river = still.river_of(entry.first);
        SpreadWater& water = waters.emplace_back(SpreadWater{.river = river ? solution.rivers[*river].name : ""});
        const auto wet = [&](int column, int row) { return still.at(column, row) == entry.first; };
        std::ranges::transform(trace_shores(ground.grid().whole(), entry.second, wet), std::back_inserter(water.shores),
                               [&](const std::vector<Crossing>& shore) { return shore_ring(shore, still, ground); });
    }
    return waters;
}

std::string site_json(const SiteRecord& site) {
    std::string spread;
    for (const SpreadWater& water : site.spread) {
        spread += fmt::format(R"({}{{"river": {}, "shores": [)", spread.empty() ? "" : ", ", text_or_null(water.river));
        for (const Ring& ring : water.shores) {
            spread += &ring == water.shores.data() ? "[" : ",[";
            for (const Vec2& point : ring) {
                spread += fmt::format("{}[{:.3f},{:.3f}]", &point == ring.data() ? "" : ",", point.x, point.y);
            }
            spread += "]";
        }
        spread += "]}";
    }
    const Grid& grid = site.grid;
    return fmt::format(R"({{
  "format": "{}",
  "version": 1,
  "world": "{}",
  "columns": {},
  "rows": {},
  "corner": [{}, {}],
  "cell": [{}, {}],
  "crs": {},
  "terrain_crs": {},
  "spread": {}
}}
)",
                       site_format, id_text(site.world), grid.columns, grid.rows, grid.west, grid.north, grid.cell_x,
                       grid.cell_y, text_or_null(grid.crs), text_or_null(site.own_crs),
                       site.has_spread ? "[" + spread + "]" : "null");
}

SiteRecord read_site_record(const std::filesystem::path& file) {
    const Document document = read_json(file, most_site_megabytes);
    const Field root(document);
    if (root.at("format").text() != site_format || root.at("version").whole_number() != 1) {
        root.refuse("this version of Headwater cannot read it. Solve or bake the folder again.");
    }
    const auto count = [&](std::string_view key) {
        return static_cast<int>(root.at(key).whole_number(1, most_samples_a_side));
    };
    const Vec2 corner = root.at("corner").point();
    const std::vector<Field> cell = root.at("cell").pair("[east, north]");
    SiteRecord site{.grid = {count("columns"), count("rows"), corner.x, corner.y, cell[0].number(cell_size_range),
                             cell[1].number(cell_size_range), text_or_empty(root.at("crs"))},
                    .own_crs = text_or_empty(root.at("terrain_crs")),
                    .has_spread = !root.at("spread").is_null()};
    for (const Field& table : site.has_spread ? root.at("spread").items() : std::vector<Field>{}) {
        SpreadWater& water = site.spread.emplace_back(SpreadWater{.river = text_or_empty(table.at("river"))});
        for (const Field& ring : table.at("shores").items()) {
            std::ranges::transform(ring.items(), std::back_inserter(water.shores.emplace_back()), &Field::point);
        }
    }
    return site;
}

} // namespace headwater
