#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"
#include "io/show/frame.hpp"
#include "io/show/markup.hpp"
#include "io/show/page.hpp"
#include "io/show/picture.hpp"
#include "io/show/svg.hpp"

namespace headwater::show {
namespace {

constexpr int map_pixels = 1500;

/// A frame as it lies on the page.
class Sheet {
  public:
    explicit Sheet(Grid frame) : frame_(std::move(frame)) {}

    [[nodiscard]] Vec2 size() const { return {frame_.columns * scale, frame_.rows * scale}; }
    [[nodiscard]] Vec2 place(Vec2 point) const { return (index_of(frame_, point) + Vec2{0.5, 0.5}) * scale; }

    /// The nearest place where a marker shows whole, for a point at or past the map's edge.
    [[nodiscard]] Vec2 place_inside(Vec2 point) const {
        const double margin = std::min({11.0, size().x / 2, size().y / 2});
        return Box{{}, size()}.grown(-margin).clamp(place(point));
    }

    /// Points closer together than the eye can tell are left out.
    [[nodiscard]] std::string trace_of(std::span<const Vec2> points) const {
        std::vector<Vec2> kept;
        for (const Vec2& point : points) {
            if (kept.empty() || &point == &points.back() || distance(place(point), kept.back()) >= 2) {
                kept.push_back(place(point));
            }
        }
        return trace(kept);
    }

    [[nodiscard]] std::string markup(const Image& image, std::string_view text, const std::string& overlay) const {

        const std::string picture =
            fmt::format(R"(<image width="{:.1f}" height="{:.1f}" href="{}"/>)", size().x, size().y, image.data_uri());
        return fmt::format(R"(<div class="map" style="max-width:{:.0f}px">{}</div>)", size().x,
                           svg(size(), text, picture + overlay));
    }

  private:
    static constexpr double scale = page_width / map_pixels;
    Grid frame_;
};

/// The part of the map round a box, with some land about it and no thinner than 2 to 1.
Grid frame_round(const World& world, Box box) {
    const Grid& grid = world.ground.grid();
    const Box map = extent_of(grid, world.ground.window());
    if (box.low.x > box.high.x) {
        return frame_over(map, map_pixels);
    }
    box = {map.clamp(box.low), map.clamp(box.high)};
    const Vec2 size = box.high - box.low;
    const double longer = std::max({size.x, size.y, 20 * grid.cell()});
    const Vec2 half =
        Vec2{std::max(size.x, longer * 0.7), std::max(size.y, longer * 0.4)} / 2 + Vec2{longer, longer} / 12;
    const Vec2 centre = mix(box.low, box.high, 0.5);
    return frame_over({map.clamp(centre - half), map.clamp(centre + half)}, map_pixels);
}

/// Holds every river, sketch, lake, protected area, named place and fault.
Box box_of(const Solution& solution, const Report& report) {
    Box box;
    for (const River& river : solution.rivers) {
        for (const Station& station : river.stations) {
            box.include(station.at - Vec2{station.width, station.width});
            box.include(station.at + Vec2{station.width, station.width});
        }
        for (const Vec2 point : river.sketch) {
            box.include(point);
        }
    }
    for (const Lake& lake : solution.lakes) {
        for (const Vec2 point : lake.outline) {
            box.include(point);
        }
    }
    for (const ProtectedArea& area : solution.places.areas) {
        for (const Polygon& part : area.parts) {
            std::ranges::for_each(part.outline, [&](Vec2 point) { box.include(point); });
        }
    }
    std::ranges::for_each(solution.places.named, [&](const NamedPlace& place) { box.include(place.at); });
    for (const Check& check : report.checks) {
        for (const Fault& fault : check.faults) {
            box.include(fault.at);
        }
    }
    return box;
}

/// Only sketched rivers have their line traced: over a whole network it would hide which rivers are large.
std::string river_lines(const Sheet& sheet, const Solution& solution) {
    std::string sketches;
    std::string lines;
    for (const River& river : solution.rivers) {
        if (river.sketch.empty()) {
            continue;
        }
        sketches += sheet.trace_of(river.sketch);
        const auto& stations = river.stations;
        const auto shown = [&](std::size_t i) {
            return stations[i].kind != Kind::underground && stations[i].kind != Kind::lake;
        };
        for (const Run run : runs_where(stations.size(), shown)) {
            std::vector<Vec2> points;
            for (std::size_t i = run.first; i <= run.last; ++i) {
                points.push_back(stations[i].at);
            }
            lines += sheet.trace_of(points);
        }
    }
    return path("sketch", sketches) + path("solved", lines);
}

std::string study_marks(const Sheet& sheet, const Study& study, const Grid& frame) {
    const River& river = study.line->river();
    std::string marks;
    for (const Section& section : study.sections) {
        const Station& station = river.stations[section.station];
        const Vec2 left = left_of(heading_at(study.line->line().points(), section.station));
        const Vec2 arm = left * (station.width / 2 + 12 * frame.cell());
        marks += path("across", sheet.trace_of(std::array{station.at - arm, station.at + arm}));
        marks +=
            label("middle letter", sheet.place_inside(station.at + arm + left * (14 * frame.cell())), section.letter);
    }
    const Vec2 spot = sheet.place_inside(river.stations.front().at);
    const bool eastern = spot.x > sheet.size().x / 2;
    return marks + label(eastern ? "name end" : "name", {spot.x + (eastern ? -12 : 12), std::max(16.0, spot.y - 8)},
                         river.name);
}

/// The names of places, then of protected areas, less those that would cover an earlier one.
std::string place_names(const Sheet& sheet, const Places& places) {
    constexpr double letter_width = 7.5;
    std::vector<Box> taken;
    std::string names;
    const auto add = [&](const std::string& name, Vec2 spot) {
        const Vec2 half{letter_width * static_cast<double>(name.size()) / 2, 8};
        const Box box{spot - half, spot + half};
        if (Box{{}, sheet.size()}.contains(spot) &&
            std::ranges::none_of(taken, [&](const Box& other) { return other.overlaps(box); })) {
            taken.push_back(box);
            names += label("middle name place", spot, name);
        }
    };
    std::ranges::for_each(places.named,
                          [&](const NamedPlace& place) { add(place.name, sheet.place(place.at) - Vec2{0, 13}); });
    for (const ProtectedArea& area : places.areas) {
        if (!area.parts.empty()) {
            Box box;
            std::ranges::for_each(area.parts.front().outline, [&](Vec2 point) { box.include(point); });
            add(area.name, sheet.place({mix(box.low.x, box.high.x, 0.5), box.low.y}) + Vec2{0, 10});
        }
    }
    return names;
}

std::string place_keys(const Places& places) {
    const auto has_roads = [&](bool planned) { return std::ranges::count(places.roads, planned, &Road::planned) > 0; };
    const bool has_disks =
        std::ranges::any_of(places.named, [](const NamedPlace& place) { return !place.disk.empty(); });
    return (places.areas.empty() ? "" : key("kept", "protected")) +
           (has_disks ? key("footprint", "a disk's place") : "") +
           (has_roads(false) ? key("existing", "existing road") : "") +
           (has_roads(true) ? key("planned", "planned road") : "");
}

/// A dot for every fault, since only the listed ones have a numbered marker.
std::string fault_dots(const Sheet& sheet, const Report& report) {
    constexpr double apart = 4;
    std::set<std::pair<double, double>> dots;
    for (const Check& check : report.checks) {
        for (const Fault& fault : check.faults) {
            const Vec2 spot = sheet.place_inside(fault.at) / apart;
            dots.emplace(std::round(spot.x) * apart, std::round(spot.y) * apart);
        }
    }
    std::string data;
    for (const auto& [x, y] : dots) {
        data += fmt::format("M{} {}h0", x, y);
    }
    return path("dots", data);
}

} // namespace

std::string map_part(const World& world, const SparseHeights& levels, std::span<const Study> studies,
                     const Report& report, std::span<const Listed> listed, std::span<const FoundPlace> places,
                     const Context& context) {
    const Grid frame = frame_round(world, box_of(world.solution, report));
    const Sheet sheet(frame);
    std::string overlay = river_lines(sheet, world.solution);
    for (const Study& study : studies) {
        overlay += study_marks(sheet, study, frame);
    }
    for (const FoundPlace& place : places) {
        const Vec2 middle = sheet.place(place.at.plan());
        overlay += fmt::format(R"(<circle class="footprint" cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", middle.x, middle.y,
                               distance(middle, sheet.place(place.at.plan() + Vec2{place.radius, 0})));
    }
    overlay += place_names(sheet, world.solution.places) + fault_dots(sheet, report);
    for (const Listed& item : listed) {
        overlay += fault_marker(sheet.place_inside(item.fault->at), item.number);
    }
    std::string keys;
    if (std::ranges::any_of(world.solution.rivers, [](const River& river) { return !river.sketch.empty(); })) {
        keys = key("sketch", "sketch") + key("solved", "solved line");
    }
    if (!studies.empty()) {
        keys += key("tunnel", "underground") + key("across", "cross-section") +
                "<span>A river's name stands at its source.</span>";
    }
    return figure(sheet.markup(picture_of(world, levels, frame, context), "Map", overlay),
                  place_keys(world.solution.places) + keys + "<span>North is up.</span>");
}

std::string earthworks_map_part(const World& world, const Context& context) {
    constexpr std::array<Colour, 3> by_cut{{{250, 214, 170}, {226, 120, 60}, {150, 44, 20}}};
    constexpr std::array<Colour, 3> by_fill{{{190, 228, 200}, {70, 164, 124}, {10, 92, 76}}};
    Box box;
    std::vector<double> changes;
    for (const Window tile : world.before.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            const float old = world.before.at(column, row);
            if (const double change = std::isnan(old) ? old : world.ground.at(column, row) - old; !std::isnan(change)) {
                box.include(point_of(world.ground.grid(), column, row));
                changes.push_back(std::abs(change));
            }
        });
    }
    if (changes.empty()) {
        return "<p>No ground was changed.</p>";
    }
    const auto large = changes.begin() + static_cast<std::ptrdiff_t>(changes.size() * 99 / 100);
    std::ranges::nth_element(changes, large);
    const double darkest = round_step(std::max(*large * 1.5, 0.1));

    const Grid frame = frame_round(world, box);
    Image image = shaded_relief(world.ground, frame, context);
    const auto paint = [&](int column, int row) {
        const double grey = mix(image.at(column, row).green, 255, 0.62);
        image.set(column, row, {grey, grey, grey - 2});
        const Vec2 point = point_of(frame, column, row);
        const auto samples = samples_round(index_of(world.ground.grid(), point));
        if (std::ranges::all_of(samples, [&](const WeightedSample& sample) {
                return std::isnan(world.before.at(sample.column, sample.row));
            })) {
            return;
        }
        const double change = (world.ground.at(point) - world.old_height(point)) / darkest;
        if (const double size = std::abs(change); size > 0) {
            image.paint(column, row, ramp(change < 0 ? by_cut : by_fill, size), std::min(1.0, 0.3 + 10 * size));
        }
    };
    parallel_for(static_cast<std::size_t>(frame.rows),
                 [&](std::size_t row) { for_each_sample({0, static_cast<int>(row), frame.columns, 1}, paint); });
    paint_scale_bar(image);
    return figure(Sheet(frame).markup(image, "Map of cut and fill", ""),
                  key("cut", "cut") + key("fill", "fill") +
                      fmt::format("<span>The darkest shade is {:g} m or more.</span>", darkest));
}

} // namespace headwater::show
