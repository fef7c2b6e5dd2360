#include "io/terraform/edited_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "io/input_file.hpp"

namespace headwater {
namespace {

TerrainFile merged_settings(TerrainFile given, const TerrainFile& remembered) {
    const auto fill = [](auto& value, const auto& known) { value = value ? value : known; };
    if (!given.height_range && !given.height_unit) {
        given.height_range = remembered.height_range;
        given.height_unit = remembered.height_unit;
    }
    fill(given.cell_size, remembered.cell_size);
    fill(given.nodata, remembered.nodata);
    fill(given.samples, remembered.samples);
    fill(given.byte_order, remembered.byte_order);
    given.resample.reset();
    given.target.reset();
    return given;
}

} // namespace

EditedMap::EditedMap(const TerrainFile& given, const TerrainFile& remembered)
    : settings_(merged_settings(given, remembered)), reader_(settings_, {}), placement_(place(settings_, header(), {})),
      samples_(open_sample_file(settings_, header())) {
    if (header().format == "raw") {
        // A bed could mislead the guess at the byte order.
        settings_.byte_order = settings_.byte_order.value_or(ByteOrder::little);
    }
    const bool upright = reader_.scale().factor > 0;
    deepest_ = samples_->limits()[upright ? 0 : 1];
    if (header().range.whole_numbers && !is_writable(samples_->nearest(deepest_, {}).value)) {
        deepest_ += upright ? 1 : -1;
    }
}

// The readers' other notices announce a reprojection, which an edit never uses, or name a recipe's keys.
void EditedMap::tell_assumptions(const Context& context) const {
    if (!header().shades) {
        std::ignore = height_scale(settings_, header(), context);
    } else if (!settings_.height_range && !settings_.height_unit) {
        const auto [factor, offset] = reader_.scale();
        context.notice(fmt::format("{} holds shades, not metres: as in a bake, black is taken as {:g} m and white as "
                                   "{:g} m. Pass --height-range to change that.",
                                   settings_.file.string(), offset + factor * header().range.lowest,
                                   offset + factor * header().range.highest));
    }
    if (!header().transform && !settings_.cell_size) {
        context.notice(fmt::format("{} carries no cell size, so samples are taken as {} m apart. Pass --cell-size to "
                                   "change that.",
                                   settings_.file.string(), placement_.source_cell.x));
    }
}

void EditedMap::require_scale(std::span<const float> values) const {
    const bool shares = !header().transform && !header().range.whole_numbers && spans_unit_range(values);
    if (shares && !header().shades && !settings_.height_range && !settings_.height_unit) {
        refuse(settings_.file, fmt::format("holds values from {:g} to {:g} and does not say how many metres they span, "
                                           "so a depth cannot be measured. Pass --height-range LOW HIGH with the "
                                           "metres at those two values, or --height-unit m if they are metres.",
                                           header().range.lowest, header().range.highest));
    }
}

double EditedMap::metres(double value) const {
    return reader_.is_height(value) ? reader_.scale().offset + reader_.scale().factor * value : no_data;
}

SampleLattice EditedMap::lattice() const {
    const Grid& grid = placement_.grid;
    const auto to_ground = [this](std::vector<Vec2> points) {
        for (Vec2& point : points) {
            point = position_of(placement_.source, point + Vec2{0.5, 0.5});
        }
        return placement_.reprojected ? to_metres(std::move(points), placement_.source_crs) : points;
    };
    const auto to_index = [this](std::vector<Vec2> points) {
        if (placement_.reprojected) {
            points = to_own_system(std::move(points));
        }
        const GeoTransform& source = placement_.source;
        const Vec2 across{source[1], source[4]};
        const Vec2 down{source[2], source[5]};
        for (Vec2& point : points) {
            const Vec2 offset = point - position_of(source, {0.5, 0.5});
            point = Vec2{cross(offset, down), cross(across, offset)} / cross(across, down);
        }
        return points;
    };
    return {.samples = tiling().map,
            .bounds = Box{grid.origin(), grid.origin() + grid.local_bounds().high}.grown(grid.cell()),
            .cell = std::min(placement_.source_cell.x, placement_.source_cell.y),
            .to_metres = to_ground,
            .to_index = to_index};
}

std::vector<Vec2> EditedMap::to_metres(std::vector<Vec2> points, const std::string& crs) const {
    return map_points(placement_, std::move(points), crs, settings_.file);
}

std::vector<Vec2> EditedMap::to_own_system(std::vector<Vec2> metres) const {
    return own_points(placement_, std::move(metres), settings_.file);
}

Vec2 EditedMap::place_of(int column, int row) const {
    return position_of(header().transform.value_or(placement_.source), {column + 0.5, row + 0.5});
}

bool EditedMap::is_writable(double value) const {
    // GDAL takes a float within a few bits of the NoData value for it.
    const double nodata = header().nodata.value_or(no_data);
    const bool beside_nodata = !header().range.whole_numbers && std::abs(value - nodata) < 1e-6 * std::abs(nodata);
    return reader_.is_height(value) && !beside_nodata;
}

double EditedMap::lowered(const StoredSample& ground, double height, int column, int row) const {
    const auto [factor, offset] = reader_.scale();
    const bool whole = header().range.whole_numbers;
    const double up = factor > 0 ? 1 : -1;
    // Floats that are shares of a range end at 0, as far as engines go.
    const bool share = !whole && settings_.height_range && ground.value >= 0 && ground.value <= 1;
    const double deepest = share ? 0 : deepest_;
    double value = (height - offset) / factor;
    if ((deepest - value) * up >= (whole ? 0.5 : 1e-9)) {
        const Vec2 at = place_of(column, row);
        refuse(settings_.file, fmt::format("its range cannot hold this depth. At {:.10g}, {:.10g} the bed would lie at "
                                           "{:.3f} m, and the lowest height that it can store is {:.3f} m. Make the "
                                           "bed shallower, or save the map with room below.",
                                           at.x, at.y, height, offset + factor * deepest));
    }
    double step = whole ? 1 : 1e-5 * std::max(1.0, std::abs(value));
    while ((ground.value - value) * up > 0) {
        if (const double held = samples_->nearest(value, ground).value; is_writable(held)) {
            return (ground.value - held) * up > 0 ? held : ground.value;
        }
        value += up * step;
        step *= whole ? 1 : 2;
    }
    return ground.value;
}

StoredSample EditedMap::restorable(const StoredSample& sample, const StoredSample& now) const {
    if (samples_->value_of(sample.bytes) == sample.value) {
        return sample;
    }
    StoredSample fresh = samples_->nearest(sample.value, now);
    if (fresh.value != sample.value) {
        refuse(settings_.file, fmt::format("was saved again with a palette or a precision that lacks the value {}, "
                                           "which must be put back. Save it as it was, or as a plain grey image.",
                                           sample.value));
    }
    return fresh;
}

} // namespace headwater
