#include "io/show/marks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "core/centreline.hpp"
#include "core/maths.hpp"
#include "core/random.hpp"
#include "core/tiles.hpp"
#include "io/show/frame.hpp"
#include "io/show/stroke.hpp"

namespace headwater::show {
namespace {

void raise(float& mark, double to) { mark = std::max(mark, static_cast<float>(to)); }

double whiteness(Kind kind) {
    if (kind == Kind::fall) {
        return 1;
    }
    return kind == Kind::rapids ? 0.45 : 0;
}

/// About 1, in streaks that run with the flow. `in_river` is metres along it and across it.
double streaks(Vec2 in_river, double pixel) {
    const Vec2 drawn_out{in_river.x / 4, in_river.y};
    const double size = std::max(0.3, 2 * pixel);
    return 1 + 0.5 * noise(0, drawn_out, size) + 0.5 * noise(1, drawn_out, 2.3 * size);
}

/// The line that stands for a river from afar.
struct Symbol {
    double width = 0; ///< Metres.
    double size = 0;  ///< As in `Marks`.
};

/// Where the flows in view are much alike, all get one middling line. In a network they part, from fine to bold.
Symbol symbol_for(double discharge, const RiverScale& scale, double pixel) {
    const auto root = [](double flow) { return std::sqrt(std::sqrt(std::max(flow, 0.0))); };
    const double range = root(scale.trunk_flow) - root(scale.brook_flow);
    const double share = range > 0 ? std::clamp((root(discharge) - root(scale.brook_flow)) / range, 0.0, 1.0) : 0;
    const double spread = smoothstep(0, 2, range / root(scale.brook_flow));
    const double middling = std::max(1.2 * pixel, scale.side / 1000);
    return {.width = middling * mix(1, mix(0.55, 4, share), spread), .size = mix(0.5, share, spread)};
}

void mark_river(SparseGrid<Marks>& marks, const Grid& frame, const River& river, const RiverScale& scale) {
    const double pixel = frame.cell();
    const double dash = std::max({6 * pixel, scale.side / 170, std::min(scale.width / 4, scale.side / 50)});
    const std::vector<double> along = distances_along(river);
    for (std::size_t i = 0; i + 1 < along.size(); ++i) {
        const Station& a = river.stations[i];
        const Station& b = river.stations[i + 1];
        if (a.kind == Kind::lake && b.kind == Kind::lake) {
            continue;
        }
        const double width = (a.width + b.width) / 2;
        Stroke stroke{.from = a.at - frame.origin(), .to = b.at - frame.origin()};
        const Vec2 heading = unit(b.at - a.at);
        const auto along_at = [&](int column, int row) {
            return along[i] + dot(frame.local(column, row) - stroke.from, heading);
        };
        if (a.kind == Kind::underground || b.kind == Kind::underground) {
            stroke.width = dash / 3;
            for_each_pixel(frame, stroke, [&](int column, int row, double cover, double /*t*/) {
                const double metres = along_at(column, row);
                const double inside = 0.5 + (0.55 * dash - std::abs(std::remainder(metres, 1.8 * dash))) / pixel;
                raise(marks(column, row).tunnel, cover * std::min(inside, 1.0));
            });
            continue;
        }
        const bool white = whiteness(a.kind) + whiteness(b.kind) > 0;
        const Symbol symbol = symbol_for(std::min(a.discharge, b.discharge), scale, pixel);
        // The shore of a river so narrow would break up, so a line takes over, with room for any foam inside it.
        if (const double thin = smoothstep(2, 0, (width - std::max(2 * pixel, 1.5 * symbol.width)) / pixel); thin > 0) {
            stroke.width = std::max(width, 0.6 * width + symbol.width + (white ? 0.8 * pixel : 0));
            for_each_pixel(frame, stroke, [&](int column, int row, double cover, double /*t*/) {
                raise(marks(column, row).thin, cover * thin);
                raise(marks(column, row).size, symbol.size);
            });
        }
        if (white) {
            stroke.width = std::max(width, pixel);
            for_each_pixel(frame, stroke, [&](int column, int row, double cover, double t) {
                const Vec2 off = frame.local(column, row) - mix(stroke.from, stroke.to, t);
                const double fade = smoothstep(0.7 * stroke.width + pixel / 2, 0, length(off));
                const Vec2 in_river{along_at(column, row), cross(heading, off)};
                if (Marks& mark = marks(column, row); cover * fade > mark.nearness) {
                    mark.nearness = static_cast<float>(cover * fade);
                    mark.foam = static_cast<float>(cover * fade * mix(whiteness(a.kind), whiteness(b.kind), t) *
                                                   streaks(in_river, pixel));
                }
            });
        }
    }
}

void mark_broads(SparseGrid<Marks>& marks, const Grid& frame, const River& river) {
    for (const Run run :
         runs_where(river.stations.size(), [&](std::size_t i) { return river.stations[i].kind == Kind::broad; })) {
        std::optional<Vec2> last;
        for (std::size_t i = run.first; i <= run.last; ++i) {
            const Station& station = river.stations[i];
            // The discs are wide, so a few of them cover the reach.
            if (last && i < run.last && distance(*last, station.at) < station.corridor / 3) {
                continue;
            }
            last = station.at;
            const Vec2 centre = station.at - frame.origin();
            for_each_sample(frame.samples_in(Box::around(centre, 1.5 * station.corridor)), [&](int column, int row) {
                if (marks.at(column, row).near_water) {
                    raise(marks(column, row).broad,
                          smoothstep(1.5, 1, distance(frame.local(column, row), centre) / station.corridor));
                }
            });
        }
    }
}

/// Marks the pixels within a cell of a sample that has a level.
void mark_water(SparseGrid<Marks>& marks, const Grid& frame, const Grid& grid, const SparseHeights& levels) {
    const double reach = grid.cell() + frame.cell() / 2;
    const auto mark = [&](Window samples) {
        const Box box{point_of(grid, samples.column, samples.end_row() - 1) - frame.origin(),
                      point_of(grid, samples.end_column() - 1, samples.row) - frame.origin()};
        for_each_sample(frame.samples_in(box.grown(reach)), [&](int x, int y) { marks(x, y).near_water = true; });
    };
    // From afar, the rows of a pixel go together.
    const int band = std::clamp(static_cast<int>(frame.cell() / grid.cell_y), 1, tile_side);
    for (const Window tile : levels.tiles()) {
        for (int top = tile.row; top < tile.end_row(); top += band) {
            const Window rows = Window{tile.column, top, tile.columns, band}.clipped(tile);
            std::array<int, tile_side> has_level{};
            for (int row = rows.row; row < rows.end_row(); ++row) {
                std::ranges::transform(row_of(levels, rows, row), has_level, has_level.begin(),
                                       [](float level, int had) { return had | static_cast<int>(!std::isnan(level)); });
            }
            for (const Run run : runs_where(has_level.size(), [&](std::size_t i) { return has_level[i] != 0; })) {
                mark({tile.column + static_cast<int>(run.first), top, static_cast<int>(run.last - run.first) + 1,
                      rows.rows});
            }
        }
    }
}

} // namespace

RiverScale river_scale(const Solution& solution, const Grid& frame) {
    const Box view = extent_of(frame, frame.whole());
    RiverScale scale{.side = frame.cell() * std::max(frame.columns, frame.rows)};
    std::vector<double> depths;
    std::vector<double> widths;
    std::vector<double> flows;
    for (const River& river : solution.rivers) {
        for (const Station& station : river.stations) {
            if (view.grown(station.width).contains(station.at) && station.kind != Kind::lake) {
                depths.push_back(station.depth);
                widths.push_back(station.width);
                flows.push_back(std::max(station.discharge, 1e-6));
            }
        }
    }
    if (!flows.empty()) {
        std::ranges::sort(flows);
        scale.width = median(widths);
        scale.depth = median(depths);
        scale.brook_flow = flows[flows.size() / 10];
        scale.trunk_flow = flows.back();
    }
    return scale;
}

SparseGrid<Marks> marks_of(const World& world, const SparseHeights& levels, const Grid& frame,
                           const RiverScale& scale) {
    SparseGrid<Marks> marks(frame.whole(), {});
    mark_water(marks, frame, world.ground.grid(), levels);
    for (const River& river : world.solution.rivers) {
        mark_river(marks, frame, river, scale);
        mark_broads(marks, frame, river);
    }
    return marks;
}

} // namespace headwater::show
