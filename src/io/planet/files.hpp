#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "planet/strip.hpp"
#include "planet/whole_planet.hpp"

// A planet's files. Each reader throws `InputError` with the file and the remedy.
namespace headwater {

namespace planet_files {
inline constexpr const char* record = "planet.json";
inline constexpr const char* continents = "continents.bin";
inline constexpr const char* png = "strip.png";
inline constexpr const char* pgm = "strip.pgm";
inline constexpr const char* rivers = "rivers.geojson";
inline constexpr const char* places = "places.geojson";
} // namespace planet_files

/// What follows these words, near the start of a strip or of continents.bin, is its world's id.
inline constexpr std::string_view planet_stamp = "headwater world ";
/// 0 if the file is missing or holds none.
[[nodiscard]] std::uint64_t planet_stamp_in(const std::filesystem::path& file);

/// The recipe's equirectangular raster. The files that it was read from are added to `files`.
[[nodiscard]] GlobeRaster read_globe(const std::filesystem::path& file, std::optional<std::array<double, 2>> range,
                                     std::vector<std::filesystem::path>& files, const Context& context);

[[nodiscard]] std::string strip_png(const Strip& strip, int bits, std::uint64_t world);
[[nodiscard]] std::string strip_pgm(const Strip& strip, int bits, std::uint64_t world);
[[nodiscard]] Strip read_strip(const std::filesystem::path& file, const PlanetSettings& settings);

/// All of `Continents` that planet.json does not hold, to the bit.
[[nodiscard]] std::string continents_bytes(const Continents& continents, std::uint64_t world);
void read_continents(const std::filesystem::path& file, Continents& continents);

/// A hash of all that a planet is made from. `raster` is null for a seeded one.
[[nodiscard]] std::uint64_t planet_source(const PlanetSettings& settings, std::uint64_t seed, const GlobeRaster* raster,
                                          std::span<const Disk> disks);

[[nodiscard]] std::string planet_json(const Continents& continents, std::uint64_t world, std::uint64_t source);
struct PlanetRecord {
    std::uint64_t world = 0;
    std::uint64_t source = 0;
    std::uint64_t seed = 0;
    PlanetSettings settings;
};
[[nodiscard]] PlanetRecord read_planet_record(const std::filesystem::path& file);

[[nodiscard]] std::string rivers_geojson(const Planet& planet, std::uint64_t world);
/// Their names, and their stations' directions and surfaces.
[[nodiscard]] std::vector<PlanetRiver> read_river_lines(const std::filesystem::path& file);

/// An equirectangular shaded map with the rivers, `pixels` wide.
[[nodiscard]] std::string planet_preview_png(const Planet& planet, int pixels, const Context& context);
struct PlanetPages {
    std::string preview;
    std::string report;
};
[[nodiscard]] PlanetPages planet_pages(const Planet& planet, const Report& report, const Context& context);

} // namespace headwater
