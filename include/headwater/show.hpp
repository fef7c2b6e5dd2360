#pragma once

#include <optional>
#include <string>

#include "headwater/report.hpp"
#include "headwater/world.hpp"

namespace headwater {

struct View {
    std::optional<Box> area; ///< In map points. Default: the whole map.
    int pixels = 2048;       ///< Along the longer side.
};

/// The bytes of a PNG: shaded relief with the water on it.
[[nodiscard]] std::string preview_png(const World& world, const View& view = {}, const Context& context = {});

/// One page that needs no other file: map, long profiles, cross-sections, cut and fill, and every check.
[[nodiscard]] std::string report_html(const World& world, const Report& report, const Context& context = {});

[[nodiscard]] std::string report_json(const Report& report);

} // namespace headwater
