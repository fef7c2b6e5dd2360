#include "engines/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace headwater {
namespace {

constexpr std::array section_sizes{7, 15, 31, 63, 127, 255};
constexpr int most_components_a_side = 32;
/// Smaller sections cost a draw call for very little ground, so they serve only a map that fits them exactly.
constexpr int smallest_usual_section = 63;

std::vector<int> landscape_sizes(int smallest_section) {
    std::vector<int> sizes;
    for (const int quads : section_sizes) {
        for (int count = 1; quads >= smallest_section && count <= most_components_a_side; ++count) {
            sizes.insert(sizes.end(), {count * quads + 1, 2 * count * quads + 1});
        }
    }
    std::ranges::sort(sizes);
    sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
    return sizes;
}

std::vector<int> tile_sizes(int smallest, int most_tiles) {
    std::vector<int> sizes;
    for (int size = smallest; size < largest_engine_tile; size = 2 * size - 1) {
        sizes.push_back(size);
    }
    for (int tiles = 1; tiles <= most_tiles; ++tiles) {
        sizes.push_back(tiles * (largest_engine_tile - 1) + 1);
    }
    return sizes;
}

} // namespace

std::vector<int> legal_sizes(Engine engine) {
    switch (engine) {
    case Engine::unreal:
        return landscape_sizes(0);
    case Engine::unity:
        return tile_sizes(33, 8);
    case Engine::godot:
        return tile_sizes(65, 3); // Its images end at 16,384 pixels.
    case Engine::beamng:
        return {128, 256, 512, 1024, 2048, 4096, 8192};
    case Engine::gis:
        break;
    }
    return {};
}

int Target::size_for(double samples) const {
    const std::vector<int> legal = legal_sizes(engine);
    if (legal.empty() || (size && !std::ranges::binary_search(legal, *size))) {
        throw std::invalid_argument("a target must be an engine, and its size one that the engine takes");
    }
    if (size || std::ranges::binary_search(legal, samples)) {
        return size.value_or(static_cast<int>(samples));
    }
    // Fewer samples lose detail, so they may be only a little fewer.
    constexpr double least_share = 0.95;
    return std::ranges::min(
        engine == Engine::unreal ? landscape_sizes(smallest_usual_section) : legal, {}, [samples](int count) {
            return std::pair(count < least_share * samples, std::max(count / samples, samples / count));
        });
}

std::optional<Landscape> landscape_holding(int columns, int rows) {
    std::vector<Landscape> choices;
    for (const int quads : section_sizes) {
        for (const int sections : {1, 2}) {
            const auto components = [&](int samples) { return (std::max(samples, 2) - 2) / (quads * sections) + 1; };
            const Landscape choice{quads, sections, components(columns), components(rows)};
            const bool exact = choice.columns() == columns && choice.rows() == rows;
            if (std::max(choice.components_x, choice.components_y) <= most_components_a_side &&
                (exact || quads >= smallest_usual_section)) {
                choices.push_back(choice);
            }
        }
    }
    if (choices.empty()) {
        return std::nullopt;
    }
    return std::ranges::min(choices, {}, [](const Landscape& choice) {
        return std::tuple(choice.columns() * choice.rows(), choice.components_x * choice.components_y);
    });
}

std::string legal_sizes_near(Engine engine, int size) {
    const std::vector<int> legal = legal_sizes(engine);
    const auto above = std::clamp(std::ranges::upper_bound(legal, size), legal.begin() + 1, legal.end() - 1);
    return fmt::format("{} or {}", *(above - 1), *above);
}

Landscape landscape_for(int columns, int rows) {
    if (const std::optional<Landscape> landscape = landscape_holding(columns, rows)) {
        return *landscape;
    }
    throw std::logic_error("No landscape holds the map");
}

} // namespace headwater
