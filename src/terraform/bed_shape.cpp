#include "terraform/bed_shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/polyline.hpp"

namespace headwater {
namespace {

using BedStations = std::vector<BedShape::Station>;

constexpr double stations_a_reach = 8;
constexpr std::size_t most_bed_stations = 1'000'000;
constexpr std::size_t most_bed_tiles = 8192;

void require_bed_number(std::string_view what, double value, double low, double high) {
    if (std::isnan(value) || value < low || value > high) {
        throw InputError(fmt::format("{} is {:g}. Give a number from {:g} to {:g}.", what, value, low, high));
    }
}

void check_bed(std::span<const BedPoint> points, const BedSettings& settings) {
    require_bed_number("the bed depth", settings.depth, 0.001, 10'000);
    require_bed_number("the bank sharpness", settings.bank_sharpness, 0.1, 100);
    require_bed_number("the excess", settings.excess, 0, 10'000);
    require_bed_number("the number of smoothing passes", settings.smoothing, 0, 100);
    require_bed_number("the width", settings.width.value_or(1), 0.001, 100'000);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::string point = fmt::format(" of the spline's point {}", i + 1);
        require_bed_number("the x" + point, points[i].at.x, -1e9, 1e9);
        require_bed_number("the y" + point, points[i].at.y, -1e9, 1e9);
        require_bed_number("the z" + point, points[i].z.value_or(0), -1e6, 1e6);
        require_bed_number("the width" + point, settings.width.value_or(points[i].width.value_or(1)), 0, 100'000);
    }
    if (!settings.width &&
        std::ranges::none_of(points, [](const auto& point) { return point.width.value_or(0) > 0; })) {
        throw InputError("the spline has no width. Give it a column or an attribute named width, or pass --width.");
    }
}

BedShape::Station station_between(const BedShape::Station& a, const BedShape::Station& b, double along) {
    const double t = b.along > a.along ? (along - a.along) / (b.along - a.along) : 0;
    return {mix(a.at, b.at, t), along, mix(a.reach, b.reach, t), mix(a.held, b.held, t), mix(a.level, b.level, t)};
}

void measure_stations(BedStations& stations) {
    for (std::size_t i = 1; i < stations.size(); ++i) {
        stations[i].along = stations[i - 1].along + distance(stations[i - 1].at, stations[i].at);
    }
}

BedStations drawn_stations(std::span<const BedPoint> points, const BedSettings& settings) {
    BedStations drawn(points.size());
    std::vector<std::size_t> with_width;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::optional<double> width = settings.width ? settings.width : points[i].width;
        drawn[i] = {.at = points[i].at,
                    .reach = width.value_or(0) / 2 + settings.excess,
                    .held = points[i].z ? 1.0 : 0.0,
                    .level = points[i].z.value_or(0)};
        if (width) {
            with_width.push_back(i);
        }
    }
    measure_stations(drawn);
    if (drawn.empty() || drawn.back().along == 0) {
        throw InputError("the spline has fewer than two different points. Draw it as a line.");
    }
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const auto next = std::ranges::lower_bound(with_width, i);
        const std::size_t after = next == with_width.end() ? with_width.back() : *next;
        const std::size_t before = after <= i || next == with_width.begin() ? after : *std::prev(next);
        drawn[i].reach = station_between(drawn[before], drawn[after], drawn[i].along).reach;
    }
    return drawn;
}

BedStations spaced_stations(const BedStations& drawn, double cell) {
    BedStations stations{drawn.front()};
    for (std::size_t next = 1;;) {
        const double step = std::max(stations.back().reach / stations_a_reach, cell / 2);
        const double along = stations.back().along + step;
        if (along + step / 2 >= drawn.back().along) {
            break;
        }
        if (stations.size() == most_bed_stations) {
            throw InputError(fmt::format("the spline is {:g} km long, which is too long for its width and these "
                                         "cells. Look for a stray point, or split it.",
                                         drawn.back().along / 1000));
        }
        while (drawn[next].along < along) {
            ++next;
        }
        stations.push_back(station_between(drawn[next - 1], drawn[next], along));
    }
    stations.push_back(drawn.back());
    return stations;
}

/// Takes the kinks out of the width and the z. What changes at a steady rate stays as it is.
void ease_kinks(BedStations& stations) {
    constexpr int passes = 12;
    for (int pass = 0; pass < passes; ++pass) {
        BedShape::Station before = stations.front();
        for (std::size_t i = 1; i + 1 < stations.size(); ++i) {
            BedShape::Station& here = stations[i];
            const BedShape::Station even = station_between(std::exchange(before, here), stations[i + 1], here.along);
            here.reach = mix(here.reach, even.reach, 0.5);
            here.held = mix(here.held, even.held, 0.5);
            here.level = mix(here.level, even.level, 0.5);
        }
    }
}

/// A bend tighter than the reach would fold the inner bank into a ridge, so it is drawn in to that radius.
void round_corners(BedStations& stations) {
    constexpr int most_sweeps = 300;
    const BedStations drawn = stations;
    bool moved = true;
    for (int sweep = 0; moved && sweep < most_sweeps; ++sweep) {
        moved = false;
        for (std::size_t i = 1; i + 1 < stations.size(); ++i) {
            const Vec2 a = stations[i - 1].at;
            const Vec2 b = stations[i].at;
            const Vec2 c = stations[i + 1].at;
            const double reach = stations[i].reach;
            const Vec2 chord = mix(a, c, nearest_share(a, c, b));
            // How far a circle of that radius stands off the chord, times its diameter.
            const double allowed = distance(a, b) * distance(b, c);
            if (2 * reach * distance(chord, b) > 1.001 * allowed) {
                const Vec2 shift = chord + unit(b - chord) * (allowed / (2 * reach)) - drawn[i].at;
                stations[i].at = drawn[i].at + unit(shift) * std::min(length(shift), reach / 2);
                moved = true;
            }
        }
    }
    measure_stations(stations);
}

Window samples_round(std::span<const Vec2> indices, Window map) {
    Box box;
    for (const Vec2 index : indices) {
        box.include(index);
    }
    // The margin holds the neighbours that the blur reads.
    box = box.grown(2);
    const Box whole{{0, 0}, {1.0 * map.columns, 1.0 * map.rows}};
    const Vec2 low = whole.clamp(box.low);
    const Vec2 high = whole.clamp(box.high + Vec2{1, 1});
    const auto column = static_cast<int>(low.x);
    const auto row = static_cast<int>(low.y);
    return {column, row, static_cast<int>(high.x) - column, static_cast<int>(high.y) - row};
}

/// What a 3 × 3 binomial blur adds to a sample. Neighbours count in opposite pairs, so a plane stays one beside holes.
double blur_step(const BedHeights& heights, int column, int row) {
    constexpr std::array<std::array<int, 3>, 4> pairs{{{1, 0, 2}, {0, 1, 2}, {1, 1, 1}, {1, -1, 1}}};
    const double here = heights.at(column, row);
    double sum = 0;
    for (const auto& [across, down, weight] : pairs) {
        const double bend =
            heights.at(column + across, row + down) + heights.at(column - across, row - down) - 2 * here;
        sum += std::isnan(bend) ? 0 : weight * bend;
    }
    return sum / 16;
}

} // namespace

BedShape::BedShape(std::span<const BedPoint> points, const BedSettings& settings, SampleLattice lattice)
    : settings_(settings), lattice_(std::move(lattice)) {
    check_bed(points, settings);
    stations_ = spaced_stations(drawn_stations(points, settings), lattice_.cell);
    ease_kinks(stations_);
    round_corners(stations_);
    find_tiles();
}

void BedShape::find_tiles() {
    std::vector<std::size_t> firsts;
    std::vector<Vec2> corners;
    for (std::size_t i = 0; i + 1 < stations_.size(); ++i) {
        Box box = Box::around(stations_[i].at, 0);
        box.include(stations_[i + 1].at);
        box = box.grown(std::max(stations_[i].reach, stations_[i + 1].reach));
        if (box.overlaps(lattice_.bounds) && stations_[i + 1].along > stations_[i].along) {
            const Vec2 low = lattice_.bounds.clamp(box.low);
            const Vec2 high = lattice_.bounds.clamp(box.high);
            firsts.push_back(i);
            corners.insert(corners.end(), {low, {low.x, high.y}, high, {high.x, low.y}});
        }
    }
    corners = lattice_.to_index(std::move(corners));
    const Tiling tiling{lattice_.samples};
    for (std::size_t i = 0; i < firsts.size(); ++i) {
        const Window samples = samples_round(std::span(corners).subspan(4 * i, 4), lattice_.samples);
        for (int row = samples.row / Tiling::size; !samples.empty() && row * Tiling::size < samples.end_row(); ++row) {
            for (int column = samples.column / Tiling::size; column * Tiling::size < samples.end_column(); ++column) {
                const int tile = row * tiling.across() + column;
                stretches_[tile].push_back({firsts[i], samples.clipped(tiling.window(tile))});
            }
        }
        if (stretches_.size() > most_bed_tiles) {
            throw InputError(fmt::format("the bed touches more than the limit of {0} tiles of {1} x {1} samples. Check "
                                         "its width, or split the spline.",
                                         most_bed_tiles, Tiling::size));
        }
    }
}

std::vector<int> BedShape::tiles() const {
    std::vector<int> numbers;
    numbers.reserve(stretches_.size());
    for (const auto& [tile, stretches] : stretches_) {
        numbers.push_back(tile);
    }
    return numbers;
}

double BedShape::widest_reach() const { return std::ranges::max(stations_, {}, &Station::reach).reach; }

BedShape::Station BedShape::station_at(double along, std::size_t near) const {
    while (near > 0 && along < stations_[near].along) {
        --near;
    }
    while (near + 2 < stations_.size() && along > stations_[near + 1].along) {
        ++near;
    }
    return station_between(stations_[near], stations_[near + 1], along);
}

// The deepest cut of all stretches counts, so the bed is continuous, also where the line meets itself. Each stretch
// takes the width, z and taper from abreast of the sample, even past its own ends: otherwise a lower or wider
// neighbour would cut deeper than the profile.
double BedShape::cut_by(std::size_t first, Vec2 place, double ground) const {
    const Station& a = stations_[first];
    const Station& b = stations_[first + 1];
    const double share = dot(place - a.at, b.at - a.at) / dot(b.at - a.at, b.at - a.at);
    const double away = distance(place, mix(a.at, b.at, std::clamp(share, 0.0, 1.0)));
    const double widest = std::max(a.reach, b.reach);
    const double along = mix(a.along, b.along, share);
    const double total = stations_.back().along;
    if (away >= widest || along <= 0 || along >= total) {
        return 0;
    }
    const Station abreast = station_at(along, first);
    const double reach = std::min(abreast.reach, widest);
    if (away >= reach) {
        return 0;
    }
    const double t = away / reach;
    const auto taper = [&](const Station& end) {
        return smoothstep(0, std::min(std::max(end.reach, lattice_.cell), total / 2), std::abs(along - end.along));
    };
    const double profile = t > 0 ? 1 - power(t, settings_.bank_sharpness) : 1;
    // Ground over the spline's z would leave a cliff at t = 1, so its removal fades over the outer half.
    const double cover = abreast.held * ground - abreast.level;
    const double cut = settings_.depth * profile + (cover > 0 ? cover * smoothstep(1, 0.5, t) : cover);
    return std::max(0.0, cut) * taper(stations_.front()) * taper(stations_.back());
}

BedHeights BedShape::lowered(const BedHeights& ground, const Context& context) const {
    const Tiling tiling{lattice_.samples};
    const std::vector<int> numbers = tiles();
    constexpr auto tile_samples = std::size_t{Tiling::size} * Tiling::size;
    std::vector<Vec2> places(numbers.size() * tile_samples);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const Window tile = tiling.window(numbers[i]);
        for_each_sample(tile, [&](int column, int row) {
            places[i * tile_samples + tile.slot(column, row)] = {1.0 * column, 1.0 * row};
        });
    }
    places = lattice_.to_metres(std::move(places));
    BedHeights bed = ground;
    parallel_for(numbers.size(), context, "Shaping the bed", [&](std::size_t i) {
        const Window tile = tiling.window(numbers[i]);
        for (const Stretch& stretch : stretches_.at(numbers[i])) {
            for_each_sample(stretch.samples, [&](int column, int row) {
                if (const double height = ground.at(column, row); !std::isnan(height)) {
                    const Vec2 place = places[i * tile_samples + tile.slot(column, row)];
                    bed(column, row) = std::min(bed(column, row), height - cut_by(stretch.first, place, height));
                }
            });
        }
    });
    return blurred(ground, bed, context);
}

BedHeights BedShape::blurred(const BedHeights& ground, const BedHeights& bed, const Context& context) const {
    const std::vector<Window> windows = bed.tiles();
    BedHeights heights = bed;
    for (int pass = 0; pass < settings_.smoothing; ++pass) {
        const BedHeights before = heights;
        parallel_for(windows.size(), context, "Smoothing the bed", [&](std::size_t i) {
            for_each_sample(windows[i], [&](int column, int row) {
                const double top = ground.at(column, row);
                if (const double cut = top - bed.at(column, row); cut > 0) {
                    // The blur fades as the cut does, sideways and at the ends, and planes no crag down unasked.
                    const double step = std::min(cut / settings_.depth, 1.0) * blur_step(before, column, row);
                    const double deepest = std::clamp(settings_.depth, cut, 2 * cut);
                    heights(column, row) = std::clamp(before.at(column, row) + step, top - deepest, top);
                }
            });
        });
    }
    return heights;
}

} // namespace headwater
