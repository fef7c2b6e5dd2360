// planet.json and rivers.geojson.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <cmath>
#include <iterator>

#include "core/hashed_memo.hpp"
#include "headwater/identity.hpp"
#include "io/planet/files.hpp"
#include "io/recipe_planet.hpp"
#include "io/setting_keys.hpp"
#include "io/solution_format.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

constexpr std::string_view planet_format = "headwater-planet";
constexpr std::uint64_t planet_version = 1;
constexpr std::uintmax_t most_river_megabytes = 2000;
constexpr std::uintmax_t most_disk_file_megabytes = 4000;

std::string settings_json(const PlanetSettings& settings) {
    std::string text = fmt::format(
        R"("radius": {}, "face_size": {}, "height_range": [{}], "bits": {}, "relief": {}, "rainfall": {}, "runoff": {})",
        settings.radius, settings.face_size, fmt::join(settings.height_range, ", "), settings.bits, settings.relief,
        settings.rainfall, settings.runoff);
    const auto add = [&](std::string_view key, const auto& value) {
        text += value ? fmt::format(R"(, "{}": {})", key, *value) : "";
    };
    add("ocean", settings.ocean != PlanetSettings().ocean ? std::optional(settings.ocean) : std::nullopt);
    add("mountains", settings.mountains);
    add("drainage_size", settings.drainage_size);
    add("min_catchment", settings.min_catchment);
    add("basin_depth", settings.basin_depth);
    return text;
}

struct LineVertex {
    LatLon at;
    PlanetStation station;
};
using LineParts = std::vector<std::vector<LineVertex>>;

/// A line that crosses the antimeridian ends there and starts again on the other side, as GeoJSON asks.
LineParts split_at_antimeridian(const PlanetRiver& river) {
    LineParts parts(1);
    for (const PlanetStation& station : river.stations) {
        const LineVertex next{lat_lon_of(station.at), station};
        if (!parts.back().empty() && std::abs(next.at.longitude - parts.back().back().at.longitude) > 180) {
            LineVertex cut = parts.back().back();
            const double gap = cut.station.at.z - station.at.z;
            const double share = gap != 0 ? cut.station.at.z / gap : 0;
            cut.at = {lat_lon_of(cut.station.at + (station.at - cut.station.at) * share).latitude,
                      std::copysign(180.0, cut.at.longitude)};
            cut.station.surface = mix(cut.station.surface, station.surface, share);
            parts.back().push_back(cut);
            cut.at.longitude = -cut.at.longitude;
            parts.push_back({cut});
        }
        parts.back().push_back(next);
    }
    return parts;
}

std::string river_feature(const PlanetRiver& river, double radius) {
    constexpr auto columns = std::to_array<std::pair<std::string_view, double PlanetStation::*>>({
        {"width", &PlanetStation::width},
        {"depth", &PlanetStation::depth},
        {"velocity", &PlanetStation::velocity},
        {"discharge", &PlanetStation::discharge},
        {"catchment", &PlanetStation::catchment},
    });
    const LineParts parts = split_at_antimeridian(river);
    std::string at_mouth;
    std::string along;
    for (const auto& [name, member] : columns) {
        at_mouth += fmt::format(R"(, "{}": {:.4f})", name, river.stations.back().*member);
        std::string values;
        for (const auto& part : parts) {
            for (const LineVertex& vertex : part) {
                fmt::format_to(std::back_inserter(values), ",{:.4f}", vertex.station.*member);
            }
        }
        along += fmt::format(R"(, "{}_along": [{}])", name, values.substr(1));
    }
    std::string lines;
    for (const auto& part : parts) {
        std::string points;
        for (const LineVertex& vertex : part) {
            fmt::format_to(std::back_inserter(points), ",[{:.8f},{:.8f},{:.3f}]", vertex.at.longitude,
                           vertex.at.latitude, vertex.station.surface);
        }
        lines += fmt::format(",[{}]", points.substr(1));
    }
    return fmt::format(R"({{"type": "Feature", "properties": {{"name": {}, "mouth": "{}", "trunk": {}, )"
                       R"("length": {:.1f}{}{}}}, "geometry": {{"type": "MultiLineString", "coordinates": [{}]}}}})",
                       string_literal(river.name), solution_format::word_for(river.mouth.into),
                       river.mouth.name.empty() ? "null" : string_literal(river.mouth.name),
                       distances_along(river, radius).back(), at_mouth, along, lines.substr(1));
}

PlanetRiver river_line_in(const Field& feature) {
    PlanetRiver river{.name = feature.at("properties").at("name").text()};
    const std::vector<Field> parts = feature.at("geometry").at("coordinates").items();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::vector<Field> points = parts[part].items();
        // The points where it is cut are no stations.
        const std::size_t cut_end = part + 1 < parts.size() ? 1 : 0;
        for (std::size_t i = part > 0 ? 1 : 0; i + cut_end < points.size(); ++i) {
            const std::vector<Field> point = points[i].items();
            if (point.size() != 3) {
                points[i].expected("[longitude, latitude, level]");
            }
            river.stations.push_back({direction_of(LatLon{point[1].number({-90, 90}), point[0].number({-180, 180})}),
                                      point[2].number(level_range)});
        }
    }
    if (river.stations.empty()) {
        feature.refuse("the river has no points. Bake the folder again.");
    }
    return river;
}

std::uint64_t hash_in(const Field& field) {
    const std::optional<std::uint64_t> hash = id_from_text(field.text());
    if (!hash) {
        field.expected("sixteen hexadecimal digits");
    }
    return *hash;
}

} // namespace

std::uint64_t planet_source(const PlanetSettings& settings, std::uint64_t seed, const GlobeRaster* raster,
                            std::span<const Disk> disks) {
    std::uint64_t hash = seed;
    const auto add = [&hash](const auto& items) {
        hash = folded(hash, XXH3_64bits(items.data(), std::span(items).size_bytes()));
    };
    add(settings_json(settings));
    if (raster != nullptr) {
        hash = folded(hash, {1.0 * raster->columns, raster->first.x, raster->first.y, raster->step.x, raster->step.y});
        add(raster->heights);
    }
    for (const Disk& disk : disks) {
        for (const std::filesystem::path& file : disk.files) {
            add(read_whole_file(file, most_disk_file_megabytes));
        }
    }
    return hash;
}

std::string planet_json(const Continents& continents, std::uint64_t world, std::uint64_t source) {
    const StripScale scale(continents.settings);
    return fmt::format(R"({{
  "format": "{}",
  "version": {},
  "world": "{}",
  "source": "{}",
  "seed": {},
  "planet": {{{}}},
  "strip": {{"faces": ["+X", "-X", "+Y", "-Y", "+Z", "-Z"], "lowest": {}, "step": {}, "sea_value": {}}}
}}
)",
                       planet_format, planet_version, id_text(world), id_text(source), continents.seed,
                       settings_json(continents.settings), scale.lowest, scale.step, scale.sea);
}

PlanetRecord read_planet_record(const std::filesystem::path& file) {
    const Document document = read_json(file, 1);
    const Field root(document);
    if (root.at("format").text() != planet_format || root.at("version").whole_number() != planet_version) {
        root.refuse("it is not a planet that this version of Headwater reads. Bake the folder again.");
    }
    return {hash_in(root.at("world")), hash_in(root.at("source")), root.at("seed").whole_number(),
            planet_in(root.at("planet")).settings};
}

std::string rivers_geojson(const Planet& planet, std::uint64_t world) {
    std::string features;
    for (const PlanetRiver& river : planet.rivers()) {
        features += (features.empty() ? "\n" : ",\n") + river_feature(river, planet.continents().settings.radius);
    }
    return fmt::format(R"({{"type": "FeatureCollection", "name": "rivers", "world": "{}", "features": [{}{}]}}{})",
                       id_text(world), features, '\n', '\n');
}

std::vector<PlanetRiver> read_river_lines(const std::filesystem::path& file) {
    const Document document = read_json(file, most_river_megabytes);
    std::vector<PlanetRiver> rivers;
    std::ranges::transform(Field(document).at("features").items(), std::back_inserter(rivers), river_line_in);
    return rivers;
}

} // namespace headwater
