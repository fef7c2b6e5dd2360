#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "io/places/features.hpp"

// What a feature's attributes say, in the spellings that maps use.
namespace headwater {

enum class Role : std::uint8_t {
    unsaid,
    road,
    bridge,
    ford,
    culvert,
    tunnel, ///< A road under the ground.
    building,
    other, ///< Nothing that is built: a stream, a boundary, a wood.
};

/// What a word such as "Bridges" stands for.
[[nodiscard]] Role role_called(std::string word);
[[nodiscard]] Role role_of(const MapFeature& feature);

// These two refuse a value that they cannot read, naming `file`.
/// Whether it is yet to be built.
[[nodiscard]] std::optional<bool> planned_in(const MapFeature& feature, const std::filesystem::path& file);
/// In metres.
[[nodiscard]] std::optional<double> width_in(const MapFeature& feature, const std::filesystem::path& file);

} // namespace headwater
