#include "ground/valley_course.hpp"

#include <cmath>
#include <optional>

#include "core/polyline.hpp"
#include "core/random.hpp"

namespace headwater {
namespace {

constexpr double most_points = 200'000;
constexpr double widest_half_floor = 220;
constexpr double run_out = 700;        ///< How far a valley goes on past the map's edge.
constexpr double sill_clearance = 700; ///< From a valley's ends.

Vec2 point_at(const Polyline& line, double metres) { return line.point(line.place_at(metres)); }

/// A sketch is straight between its points, and no valley is. This rounds it and winds it, inside its corridor.
Polyline wound(const Polyline& line, double corridor, std::uint64_t seed) {
    const double room = std::min(0.7 * corridor, 140.0);
    const auto steps = static_cast<int>(std::clamp(std::ceil(line.length() / valley_point_spacing), 2.0, most_points));
    std::vector<Vec2> points;
    for (int i = 0; i <= steps; ++i) {
        const double along = line.length() * i / steps;
        const double free = std::min({room, 0.4 * along, 0.4 * (line.length() - along)});
        const Vec2 behind = point_at(line, along - 1.5 * free);
        const Vec2 ahead = point_at(line, along + 1.5 * free);
        const Vec2 at = mix(point_at(line, along), mix(behind, ahead, 0.5), 0.4);
        const double wave = sine_of_turns(along / 520 + 0.55 * noise(stir(seed, 1), at, 420));
        const double swing =
            0.3 * (1 + 0.8 * noise(stir(seed, 2), at, 350)) * wave + 0.45 * noise(stir(seed, 3), at, 500);
        points.push_back(at + left_of(unit(ahead - behind)) * (free * swing));
    }
    return Polyline(points);
}

std::vector<Sill> place_sills(const Polyline& line, std::uint64_t seed, double relief) {
    // Keyed by the source, so that each river has its own, whatever other rivers there are.
    const Vec2 source = line.points().front();
    const std::uint64_t key = stir(stir(seed, std::llround(source.x / 500)), std::llround(source.y / 500));
    std::vector<Sill> sills;
    const auto between = [&](double low, double high, int purpose) {
        return mix(low, high, (random_at(key, std::ssize(sills), purpose) + 1) / 2);
    };
    double along = between(2000, 5000, 0);
    while (along < line.length() - sill_clearance) {
        const Vec2 heading = unit(point_at(line, along + 150) - point_at(line, along - 150));
        sills.push_back({.at = point_at(line, along),
                         .downstream = unit(heading + left_of(heading) * between(-0.35, 0.35, 1)),
                         .height = between(12, 24, 2) * ruggedness_of(relief),
                         .thickness = between(160, 280, 3)});
        along += between(5000, 8000, 0);
    }
    return sills;
}

/// Narrows and flood plains alternate, with more of the plains downstream and none at a sill.
double openness_at(Vec2 point, double along, double share, const std::vector<Sill>& sills, std::uint64_t seed) {
    const double rhythm = sine_of_turns(along / 2100 + random_at(seed, 0, 0) + 0.3 * noise(seed, point, 1100));
    double openness = smoothstep(-0.5, 0.5, 0.8 * rhythm + 1.3 * (share - 0.4)) * smoothstep(0.05, 0.3, share);
    for (const Sill& sill : sills) {
        openness *= smoothstep(150, 550, distance(point, sill.at));
    }
    return openness;
}

/// Levels from 0 at the mouth: steepest at the source, and nearly level on the flood plains.
void set_levels(std::vector<ValleyPoint>& points, double metres, double relief) {
    for (std::size_t i = points.size() - 1; i-- > 0;) {
        const double share = static_cast<double>(i) / static_cast<double>(points.size() - 1);
        points[i].level = points[i + 1].level + mix(1, 0.12, points[i].openness) / (share + 0.1);
    }
    const double fall = 0.5 * relief * metres / (metres + 4000);
    const double factor = fall / points.front().level;
    for (ValleyPoint& point : points) {
        point.level *= factor;
    }
}

ValleyCourse plan_course(const Polyline& line, Taper width, const ValleySettings& settings) {
    ValleyCourse course{.sills = place_sills(line, settings.seed, settings.relief)};
    const auto steps = static_cast<int>(std::min(std::ceil(line.length() / valley_point_spacing), most_points));
    for (int i = 0; i <= steps; ++i) {
        const double share = static_cast<double>(i) / steps;
        const Vec2 at = point_at(line, share * line.length());
        const double openness = openness_at(at, share * line.length(), share, course.sills, settings.seed);
        const double river = mix(width.source, width.mouth, share);
        course.points.push_back({.at = at,
                                 .length = line.length() / steps,
                                 .half_width = std::min(mix(river, 50 + 8 * river, openness), widest_half_floor),
                                 .openness = openness});
    }
    set_levels(course.points, line.length(), settings.relief);
    return course;
}

struct Junction {
    std::size_t trunk = 0;
    double level = 0; ///< Above the trunk's mouth.
};

std::optional<Junction> junction_of(std::size_t river, const std::vector<Polyline>& lines,
                                    const std::vector<ValleyCourse>& courses) {
    const Vec2 mouth = lines[river].points().back();
    std::optional<Junction> best;
    for (std::size_t other = 0; other < lines.size(); ++other) {
        const auto [place, gap] = lines[other].nearest(mouth);
        const auto& points = courses[other].points;
        const double level = points[std::lround(lines[other].along(place) / points[0].length)].level;
        // Where several rivers meet, the one that runs on is the one with most fall left.
        if (other != river && gap < joining_distance && (!best || level > best->level)) {
            best = Junction{other, level};
        }
    }
    return best;
}

/// Carries the valley on past the map's edge, so that no hill closes it there.
void open_mouth(ValleyCourse& course, const Polyline& line, const Box& map) {
    ValleyPoint point = course.points.back();
    const Vec2 heading = unit(point.at - point_at(line, line.length() - joining_distance));
    if (map.contains(point.at + heading * joining_distance)) {
        return;
    }
    const double drop = (course.points[course.points.size() - 2].level - point.level) / point.length;
    for (int i = 0; i * valley_point_spacing < run_out; ++i) {
        point.at += heading * valley_point_spacing;
        point.length = valley_point_spacing;
        point.level -= drop * valley_point_spacing;
        course.points.push_back(point);
    }
}

/// Carries a valley that stops inland on to the map's edge, or it would be a closed basin that drowns its river.
/// It takes the shortest way ahead that keeps clear of every valley.
void lead_out(ValleyCourse& course, const Polyline& line, std::span<const Polyline> all, const Box& map,
              double ruggedness) {
    constexpr double clearance = 300;
    constexpr double gentle = 0.004;
    ValleyPoint point = course.points.back();
    const Vec2 heading = unit(point.at - point_at(line, line.length() - joining_distance));
    std::optional<std::pair<double, Vec2>> best;
    for (const double turn : {0.0, 0.6, -0.6, 1.7, -1.7}) {
        const Vec2 way = unit(heading + left_of(heading) * turn);
        double metres = 0;
        const auto blocked = [&](const Polyline& other) {
            return other.comes_within(point.at + way * metres, std::min(clearance, metres / 2));
        };
        while (map.contains(point.at + way * metres) && (metres == 0 || std::ranges::none_of(all, blocked))) {
            metres += 4 * valley_point_spacing;
        }
        if (!map.contains(point.at + way * metres) && (!best || metres < 0.8 * best->first)) {
            best = {metres, way};
        }
    }
    for (int i = 0; best && i * valley_point_spacing < best->first + run_out; ++i) {
        point.at += best->second * valley_point_spacing;
        point.length = valley_point_spacing;
        point.level -= gentle * ruggedness * valley_point_spacing;
        course.points.push_back(point);
    }
}

} // namespace

std::vector<Vec2> usable_points(const Sketch& sketch, const Box& map) {
    std::vector<Vec2> points;
    for (const Vec2 drawn : sketch.points) {
        const Vec2 point = map.grown(10'000).clamp(drawn);
        if (std::isfinite(point.x + point.y) && (points.empty() || distance(point, points.back()) > 1e-6)) {
            points.push_back(point);
        }
    }
    return points;
}

std::vector<ValleyCourse> plan_valleys(std::span<const Sketch> sketches, const ValleySettings& settings) {
    const Box& map = settings.map;
    std::vector<Polyline> lines;
    std::vector<ValleyCourse> courses;
    for (const Sketch& sketch : sketches) {
        if (std::vector<Vec2> points = usable_points(sketch, map); points.size() >= 2) {
            courses.push_back(
                plan_course(lines.emplace_back(wound(Polyline(std::move(points)), sketch.corridor, settings.seed)),
                            sketch.width, settings));
        }
    }
    std::vector<std::optional<Junction>> junctions(lines.size());
    for (std::size_t river = 0; river < lines.size(); ++river) {
        junctions[river] = junction_of(river, lines, courses);
    }
    for (std::size_t river = 0; river < lines.size(); ++river) {
        double mouth_level = 0;
        std::vector<bool> passed(lines.size()); // Rivers may end in one another.
        passed[river] = true;
        for (auto next = junctions[river]; next && !passed[next->trunk]; next = junctions[next->trunk]) {
            passed[next->trunk] = true;
            mouth_level += next->level;
        }
        for (ValleyPoint& point : courses[river].points) {
            point.level += mouth_level;
        }
        if (!settings.to_edge) {
            continue;
        }
        const std::size_t drawn = courses[river].points.size();
        open_mouth(courses[river], lines[river], map);
        if (!junctions[river] && courses[river].points.size() == drawn) {
            lead_out(courses[river], lines[river], lines, map, ruggedness_of(settings.relief));
        }
    }
    return courses;
}

} // namespace headwater
