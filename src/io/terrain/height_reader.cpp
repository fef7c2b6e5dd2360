#include "io/terrain/height_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/bands.hpp"
#include "headwater/heightmap.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr int samples_a_strip = 1 << 17; // Small enough to convert while it is still in the processor's cache.
/// Markers that files use for NoData without declaring them. Nothing this large is a height either.
constexpr std::array usual_markers{-9999.0F, -32767.0F, -32768.0F, -99999.0F};
constexpr float beyond_any_height = 1e30F;

float as_marker(std::optional<double> value) {
    return value && std::abs(*value) < beyond_any_height ? static_cast<float>(*value) : no_data;
}

} // namespace

HeightReader::HeightReader(const TerrainFile& settings, const Context& context, bool may_be_empty)
    : may_be_empty_(may_be_empty), settings_(settings), raster_(open_stored_raster(settings, context)),
      scale_(height_scale(settings, raster_->header(), context)) {}

void HeightReader::read(Window window, std::span<float> heights, const Context& context) const {
    const std::scoped_lock lock(reading_);
    const int block = std::max(1, header().block_rows);
    const int strip_rows = std::max(1, samples_a_strip / header().columns / block) * block;
    const bool whole_rows = window.columns == header().columns;
    if (whole_rows && (window.rows == header().rows || tally_.rows.empty())) {
        tally_ = {.rows = std::vector<bool>(static_cast<std::size_t>(header().rows))};
    }
    const int seen_before = tally_.rows_seen;
    for (int row = window.row / strip_rows * strip_rows; row < window.end_row(); row += strip_rows) {
        const Window strip = Window{window.column, row, window.columns, strip_rows}.clipped(window);
        context.progress("Reading the terrain", static_cast<double>(strip.row - window.row) / window.rows);
        const auto values = heights.subspan(window.slot(strip.column, strip.row), strip.size());
        raster_->read(strip, values);
        for (int line = strip.row; line < strip.end_row(); ++line) {
            convert_row(line, values.subspan(strip.slot(strip.column, line), static_cast<std::size_t>(strip.columns)));
        }
    }
    context.progress("Reading the terrain", 1);
    if (seen_before < header().rows && tally_.rows_seen == header().rows) {
        report(context);
    }
}

void HeightReader::convert_row(int row, std::span<float> values) const {
    if (std::ssize(values) < header().columns || tally_.rows[static_cast<std::size_t>(row)]) {
        Holes uncounted;
        to_metres(values, uncounted);
        return;
    }
    to_metres(values, tally_.holes);
    tally_.range.add(values);
    tally_.rows[static_cast<std::size_t>(row)] = true;
    ++tally_.rows_seen;
}

bool HeightReader::has_holes(const Context& context) const {
    const Grid stored = Grid::plain(header().columns, header().rows, 1);
    std::unique_lock lock(reading_);
    for (const Window band : bands_of(stored)) {
        if (tally_.rows_seen < stored.rows) {
            lock.unlock();
            read(band, Heightmap(stored, band).samples(), context);
            lock.lock();
        }
    }
    return tally_.holes.all > 0;
}

bool HeightReader::is_height(double stored) const {
    float value = as_marker(stored);
    Holes holes;
    to_metres({&value, 1}, holes);
    return holes.all == 0;
}

void HeightReader::to_metres(std::span<float> values, Holes& holes) const {
    const float declared = as_marker(header().nodata);
    const float chosen = as_marker(settings_.nodata);
    const auto suspect = [=](float value) {
        return static_cast<int>(value <= usual_markers[0]) | static_cast<int>(!(value < beyond_any_height)) |
               static_cast<int>(value == declared) | static_cast<int>(value == chosen);
    };
    // Most strips have no hole, and this branchless pass over them vectorises.
    int any = 0;
    for (const float value : values) {
        any |= suspect(value);
    }
    // A height of exactly 0 or -0 must keep its bits when there is nothing to convert.
    const bool converts = scale_.factor != 1 || scale_.offset != 0;
    if (any == 0 && !converts) {
        return;
    }
    const bool guesses = !header().nodata && !settings_.nodata && !settings_.height_range && header().scale == 1;
    for (float& value : values) {
        const bool undeclared = guesses && value <= usual_markers[0] && std::ranges::count(usual_markers, value) > 0;
        if (undeclared || value == declared || value == chosen || !(std::abs(value) < beyond_any_height)) {
            ++holes.all;
            holes.masked += std::isnan(value) ? 1 : 0;
            holes.undeclared += undeclared ? 1 : 0;
            value = no_data;
        } else if (converts) {
            value = static_cast<float>(scale_.offset + scale_.factor * value);
        }
    }
}

void HeightReader::report(const Context& context) const {
    const Holes& holes = tally_.holes;
    const std::string name = settings_.file.string();
    const bool transparent = header().transparency && holes.masked > 0;
    if (!may_be_empty_ && holes.all == Window{0, 0, header().columns, header().rows}.size()) {
        refuse(settings_.file,
               transparent ? "has no valid cell: every pixel is transparent. Set `nodata = -1` to ignore transparency."
                           : "has no valid cell: every sample is NoData. Check the export, and `nodata` if it is set.");
    }
    if (transparent) {
        context.notice(fmt::format("{} has {} transparent pixels, which are taken as NoData. Set `nodata = -1` to "
                                   "read them as heights.",
                                   name, holes.masked));
    }
    if (holes.undeclared > 0) {
        context.notice(fmt::format("{} declares no NoData, but {} samples hold a usual marker such as -9999 and are "
                                   "taken as NoData. Set `nodata` to choose the marker.",
                                   name, holes.undeclared));
    }
    if (!header().transform && !header().range.whole_numbers && !settings_.height_range && !settings_.height_unit &&
        tally_.range.is_spanned()) {
        context.notice(fmt::format("{} holds values from 0 to 1, which are read as metres. Set `height_range` to "
                                   "scale them.",
                                   name));
    }
}

void UnitRange::add(std::span<const float> values) {
    constexpr float overshoot = 0.05F; // Filters in terrain tools leave some.
    inside_ = inside_ &&
              std::ranges::none_of(values, [](float value) { return value < -overshoot || value > 1 + overshoot; });
    positive_ = positive_ || (inside_ && std::ranges::any_of(values, [](float value) { return value > 0; }));
}

bool spans_unit_range(std::span<const float> values) {
    UnitRange range;
    range.add(values);
    return range.is_spanned();
}

} // namespace headwater
