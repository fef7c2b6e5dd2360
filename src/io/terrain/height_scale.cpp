#include "io/terrain/height_scale.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <string_view>

#include "io/crs.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr double foot = 0.3048;
constexpr double us_survey_foot = 1200.0 / 3937;

double metres_in(HeightUnit unit) {
    if (unit == HeightUnit::metre) {
        return 1;
    }
    return unit == HeightUnit::foot ? foot : us_survey_foot;
}

std::optional<double> metres_in(const std::string& unit) {
    // clang-format off
    static const std::map<std::string_view, double> known{
        {"m", 1}, {"metre", 1}, {"metres", 1}, {"meter", 1}, {"meters", 1}, {"km", 1000}, {"dm", 0.1},
        {"cm", 0.01}, {"centimetre", 0.01}, {"centimeter", 0.01},
        {"mm", 0.001}, {"millimetre", 0.001}, {"millimeter", 0.001},
        {"ft", foot}, {"foot", foot}, {"feet", foot}, {"international foot", foot},
        {"us survey foot", us_survey_foot}, {"us survey feet", us_survey_foot}, {"us-ft", us_survey_foot},
        {"ftus", us_survey_foot}, {"foot_us", us_survey_foot}};
    // clang-format on
    const auto found = known.find(lower_case(unit));
    return found != known.end() ? std::optional(found->second) : std::nullopt;
}

double metres_a_unit(const TerrainFile& settings, const RasterHeader& header, const Context& context) {
    if (settings.height_unit) {
        return metres_in(*settings.height_unit);
    }
    if (const auto metres = metres_in(header.unit)) {
        return *metres;
    }
    const CrsFacts crs = facts_of(header.crs);
    if (crs.metres_a_height) {
        return *crs.metres_a_height;
    }
    if (!header.unit.empty()) {
        context.notice(fmt::format("{} gives its heights in \"{}\", an unknown unit; they are read as metres. Set "
                                   "`height_unit` if they are not.",
                                   settings.file.string(), header.unit));
    } else if (!crs.geographic && crs.metres_a_unit != 1) {
        context.notice(fmt::format("{} has coordinates that are not in metres and heights with no unit; the heights "
                                   "are read as metres. Set `height_unit = \"ft\"` if they are feet.",
                                   settings.file.string()));
    }
    return 1;
}

HeightScale spanning(std::array<double, 2> metres, const RasterHeader& header) {
    const double factor =
        (metres[1] - metres[0]) / (header.value_at_top.value_or(header.range.highest) - header.range.lowest);
    return {factor, metres[0] - factor * header.range.lowest};
}

} // namespace

HeightScale height_scale(const TerrainFile& settings, const RasterHeader& header, const Context& context) {
    if (settings.height_range) {
        if (settings.height_unit.value_or(HeightUnit::metre) != HeightUnit::metre) {
            refuse(settings.file, "`height_range` is in metres, so `height_unit` cannot be feet. Remove one of them.");
        }
        return spanning(*settings.height_range, header);
    }
    if (header.shades && !settings.height_unit) {
        context.notice(fmt::format("{} holds shades, not metres: black is taken as {} m and white as {} m. Set "
                                   "`height_range` to change that.",
                                   settings.file.string(), header.usual_range[0], header.usual_range[1]));
        return spanning(header.usual_range, header);
    }
    if (!std::isfinite(header.scale + header.offset) || header.scale == 0) {
        refuse(settings.file, "its scale or offset is not a usable number. Save it again, or set `height_range`.");
    }
    const double metres = metres_a_unit(settings, header, context);
    return {header.scale * metres, header.offset * metres};
}

} // namespace headwater
