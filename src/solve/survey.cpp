#include "solve/survey.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/centreline.hpp"
#include "core/parallel.hpp"

namespace headwater {
namespace {

/// The valley's floor is the lowest ground within this many metres, or within two widths.
constexpr double floor_radius = 40;
constexpr int most_floor_steps = 32;

int stride_for(const Brief& brief) {
    // Fine enough to find a channel of the river's width; coarser only where the corridor would be vast.
    const double metres = std::max({std::min(std::sqrt(brief.narrowest() * brief.widest()) / 2, 5.0),
                                    brief.sketch.corridor / 100, brief.widest() / 12});
    return std::max(1, static_cast<int>(metres / brief.cell));
}

Window window_round(const Box& box, Vec2 step) {
    const int column = static_cast<int>(std::floor(box.low.x / step.x));
    const int row = static_cast<int>(std::floor(box.low.y / step.y));
    return {column, row, static_cast<int>(std::ceil(box.high.x / step.x)) - column + 1,
            static_cast<int>(std::ceil(box.high.y / step.y)) - row + 1};
}

/// Past the end of the data, the ground is taken to go on as it came, or a hillside's lower edge would
/// pass for a valley.
void lower_to_neighbours(std::vector<float>& line, int radius) {
    const std::vector<float> old = line;
    for (const Run run : runs_where(old.size(), [&](std::size_t i) { return !std::isnan(old[i]); })) {
        const int last = static_cast<int>(run.last - run.first);
        const auto known = [&](int i) { return old[run.first + static_cast<std::size_t>(std::clamp(i, 0, last))]; };
        std::vector<float> padded(static_cast<std::size_t>(last + 2 * radius + 1));
        for (int i = -radius; i <= last + radius; ++i) {
            const int end = std::clamp(i, 0, last);
            padded[i + radius] = i == end ? known(i) : 2 * known(end) - known(2 * end - i);
        }
        // Each pass doubles the stretch that a value is the least of.
        const auto stretch = 2 * static_cast<std::size_t>(radius) + 1;
        for (std::size_t done = 1; done < stretch; done *= 2) {
            const std::size_t ahead = std::min(done, stretch - done);
            for (std::size_t i = 0; i + ahead < padded.size(); ++i) {
                padded[i] = std::min(padded[i], padded[i + ahead]);
            }
        }
        std::copy_n(padded.begin(), last + 1, line.begin() + static_cast<std::ptrdiff_t>(run.first));
    }
}

std::vector<float> valley_floor(std::vector<float> heights, Window area, int radius) {
    for (const bool across : {true, false}) {
        std::vector<float> line(static_cast<std::size_t>(across ? area.columns : area.rows));
        for (int i = 0; i < (across ? area.rows : area.columns); ++i) {
            const auto height = [&](std::size_t k) -> float& {
                const int j = static_cast<int>(k);
                return heights[area.slot(area.column + (across ? j : i), area.row + (across ? i : j))];
            };
            for (std::size_t k = 0; k < line.size(); ++k) {
                line[k] = height(k);
            }
            lower_to_neighbours(line, radius);
            for (std::size_t k = 0; k < line.size(); ++k) {
                height(k) = line[k];
            }
        }
    }
    return heights;
}

} // namespace

Survey::Survey(const Brief& brief, const Context& context)
    : stride_(stride_for(brief)), step_{stride_ * brief.land->grid().cell_x, stride_ * brief.land->grid().cell_y},
      reach_(brief.sketch.corridor + 2 * brief.widest() + 3 * spacing()),
      points_(window_round(brief.guide.bounds().grown(reach_ + spacing()), step_), {}) {
    const double pace = reach_ / 4;
    for (int i = 0; i * pace < brief.guide.length() + pace; ++i) {
        points_.reserve(
            window_round(Box::around(brief.guide.point(brief.guide.place_at(i * pace)), reach_ + pace), step_));
    }
    const auto tiles = points_.tiles();
    parallel_for(tiles.size(), [&](std::size_t i) {
        context.check_cancel();
        survey_tile(tiles[i], brief);
    });
}

void Survey::survey_tile(Window tile, const Brief& brief) {
    const Covered ground = brief.land->ground();
    const int radius =
        std::clamp(static_cast<int>(std::max(floor_radius, 2 * brief.widest()) / spacing()), 2, most_floor_steps);
    const Window area = tile.grown(radius);
    std::vector<float> heights(area.size());
    for_each_sample(area, [&](int column, int row) {
        heights[area.slot(column, row)] = ground.at(column * stride_, ground.grid().rows - 1 - row * stride_);
    });
    const std::vector<float> floors = valley_floor(heights, area, radius);
    for_each_sample(tile, [&](int column, int row) {
        const auto nearest = brief.guide.nearest(local(column, row));
        const std::size_t slot = area.slot(column, row);
        points_(column, row) = {heights[slot], floors[slot], static_cast<float>(nearest.distance),
                                brief.guide.along(nearest.place)};
    });
}

} // namespace headwater
