#include "planet/strip.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/angles.hpp"
#include "core/parallel.hpp"
#include "planet/continents.hpp"

namespace headwater {
namespace {

constexpr std::array<std::string_view, cube_faces> face_names{"+X", "-X", "+Y", "-Y", "+Z", "-Z"};

Vec2 longitude_first(Vec3 direction) {
    const LatLon point = lat_lon_of(direction);
    return {point.longitude, point.latitude};
}

[[noreturn]] void refuse_range(const PlanetSettings& settings, double lowest, double highest) {
    // The remedy keeps the step if it can.
    const auto [low, high] = settings.height_range;
    const double floor = std::floor(lowest / 100) * 100;
    const double ceiling = std::ceil(highest / 100) * 100;
    const double bottom = lowest < low || ceiling - floor > high - low ? floor : ceiling - (high - low);
    throw InputError(
        fmt::format("the planet's heights run from {:.2f} m to {:.2f} m, and height_range holds {} m to {} "
                    "m. Set height_range = [{}, {}] under [planet].",
                    lowest, highest, low, high, bottom, std::max(ceiling, bottom + (high - low))));
}

/// Where a file differs from the planet.
struct StripMisses {
    std::size_t count = 0;
    double worst = 0; ///< Metres.
    Node at = 0;
};

StripMisses misses_on_face(const Strip& strip, int face, std::span<const float> heights, const StripScale& scale) {
    const CubeGrid grid(strip.size);
    StripMisses misses;
    for (Node node = grid.node_of({face}); node < grid.node_of({face + 1}); ++node) {
        const int value = strip.values[node];
        const double miss = scale.height_of(value) - heights[node];
        if (std::abs(miss) > scale.step || (value > scale.sea) != (heights[node] > 0)) {
            const bool worse = misses.count++ == 0 || std::abs(miss) > std::abs(misses.worst);
            misses = worse ? StripMisses{misses.count, miss, node} : misses;
        }
    }
    return misses;
}

/// The steps along one of the cube's edges, in values.
struct EdgeSteps {
    double across = 0;
    double inside = 0;
    int count = 0;
    int largest = -1;
    Node at = 0;
};

/// The largest of the first steps from a cell at an edge into its face. `side` is its neighbour past the edge.
int largest_step_inward(const Strip& strip, Node node, std::size_t side) {
    const CubeGrid grid(strip.size);
    int largest = 0;
    for (int step = 0; step < 4; ++step) {
        const Node next = grid.neighbours(node)[(side + 4) % 8];
        largest = std::max(largest, std::abs(strip.values[next] - strip.values[node]));
        node = next;
    }
    return largest;
}

void add_edge_step(std::map<std::pair<int, int>, EdgeSteps>& edges, const Strip& strip, CubeGrid::Cell cell,
                   std::size_t side) {
    const CubeGrid grid(strip.size);
    const Node node = grid.node_of(cell);
    const Node other = grid.neighbours(node)[side];
    if (other < node) {
        return;
    }
    const auto round = grid.neighbours(other);
    const auto back = static_cast<std::size_t>(std::ranges::find(round, node) - round.begin());
    const int step = std::abs(strip.values[other] - strip.values[node]);
    EdgeSteps& edge = edges[{cell.face, grid.cell_of(other).face}];
    edge.across += step;
    edge.inside += std::max(largest_step_inward(strip, node, side), largest_step_inward(strip, other, back));
    ++edge.count;
    if (step > edge.largest) {
        edge.largest = step;
        edge.at = node;
    }
}

/// Adds a fault at the station with the greatest excess, if that is over the tolerance.
void add_worst_station(Check& check, const PlanetRiver& river, double radius, std::span<const double> excesses,
                       std::string_view what) {
    constexpr double tolerance = 0.002; // The file holds millimetres.
    check.looked_at += excesses.size();
    if (const auto worst = std::ranges::max_element(excesses); *worst > tolerance) {
        const auto i = static_cast<std::size_t>(worst - excesses.begin());
        check.faults.push_back({river.name, distances_along(river, radius)[i], longitude_first(river.stations[i].at),
                                *worst, "m", fmt::format("{} by {:.3f} m", what, *worst)});
    }
}

} // namespace

StripScale::StripScale(const PlanetSettings& settings)
    : lowest(settings.height_range[0]), top((1 << settings.bits) - 1), step((settings.height_range[1] - lowest) / top),
      sea(static_cast<int>(std::clamp<double>(std::floor(-lowest / step + 1e-9), -1, top))) {}

int StripScale::value_of(double height) const {
    const auto nearest = static_cast<int>(std::clamp<double>(std::round((height - lowest) / step), -1, top + 1));
    return height > 0 ? std::max(nearest, sea + 1) : std::min(nearest, sea);
}

std::vector<float> strip_heights(const Planet& planet, const Context& context) {
    // A call has work that it shares between neighbours, so each takes a band of rows.
    constexpr Node band = 1U << 15U;
    const CubeGrid grid(planet.continents().settings.face_size);
    std::vector<float> heights(grid.count());
    parallel_for((grid.count() + band - 1) / band, context, "Sampling the strip", [&](std::size_t number) {
        const Node first = static_cast<Node>(number) * band;
        std::vector<Vec3> directions(std::min(band, grid.count() - first));
        for (Node i = 0; i < directions.size(); ++i) {
            directions[i] = grid.direction(first + i);
        }
        planet.heights(directions, std::span(heights).subspan(first, directions.size()));
    });
    return heights;
}

Strip strip_of(std::span<const float> heights, const PlanetSettings& settings) {
    const auto [lowest, highest] = std::ranges::minmax(heights);
    if (lowest < settings.height_range[0] || highest > settings.height_range[1]) {
        refuse_range(settings, lowest, highest);
    }
    const StripScale scale(settings);
    Strip strip{settings.face_size, std::vector<std::uint16_t>(heights.size())};
    std::ranges::transform(heights, strip.values.begin(),
                           [&](float height) { return static_cast<std::uint16_t>(scale.value_of(height)); });
    return strip;
}

std::vector<double> distances_along(const PlanetRiver& river, double radius) {
    std::vector<double> distances(river.stations.size());
    for (std::size_t i = 1; i < distances.size(); ++i) {
        distances[i] = distances[i - 1] + radius * angle_between(river.stations[i - 1].at, river.stations[i].at);
    }
    return distances;
}

PlanetFigures measure_planet(const Planet& planet, const Strip& strip) {
    const PlanetSettings& settings = planet.continents().settings;
    const StripScale scale(settings);
    const CubeGrid grid(strip.size);
    const auto [lowest, highest] = std::ranges::minmax(strip.values);
    PlanetFigures figures{
        .lowest = scale.height_of(lowest), .highest = scale.height_of(highest), .rivers = planet.rivers().size()};
    const Node on_a_face = grid.count() / cube_faces;
    for (Node node = 0; node < on_a_face; ++node) {
        int faces = 0;
        for (Node same = node; same < grid.count(); same += on_a_face) {
            faces += std::cmp_greater(strip.values[same], scale.sea) ? 1 : 0;
        }
        figures.land += faces * grid.area(node) * square(settings.radius);
    }
    for (const PlanetRiver& river : planet.rivers()) {
        figures.river_length += distances_along(river, settings.radius).back();
        figures.largest_basin = std::max(figures.largest_basin, 1e6 * river.stations.back().catchment);
    }
    return figures;
}

Check check_strips(std::span<const NamedStrip> strips, std::span<const float> heights, const StripScale& scale) {
    Check check{.name = "strip",
                .rule = "Each sample is within one step of the planet's height there, on the same side of the shore.",
                .looked_at = heights.size() * strips.size()};
    for (const auto& [file, strip] : strips) {
        for (int face = 0; face < cube_faces; ++face) {
            if (const StripMisses misses = misses_on_face(strip, face, heights, scale); misses.count > 0) {
                check.faults.push_back(
                    {.at = longitude_first(CubeGrid(strip.size).direction(misses.at)),
                     .size = misses.worst,
                     .unit = "m",
                     .what = fmt::format("face {} of {} is off by up to {:+.2f} m, in {} of its samples",
                                         face_names.at(face), file, misses.worst, misses.count)});
            }
        }
    }
    return check;
}

Check check_edges(const Strip& strip, const StripScale& scale) {
    std::map<std::pair<int, int>, EdgeSteps> edges;
    const int last = strip.size - 1;
    for (int face = 0; face < cube_faces; ++face) {
        for (int i = 0; i <= last; ++i) {
            add_edge_step(edges, strip, {face, last, i}, 0);
            add_edge_step(edges, strip, {face, i, 0}, 2);
            add_edge_step(edges, strip, {face, 0, i}, 4);
            add_edge_step(edges, strip, {face, i, last}, 6);
        }
    }
    Check check{.name = "edges",
                .rule = "Along each of the cube's twelve edges, the steps across it are no larger on average than the "
                        "largest beside them inside the faces."};
    for (const auto& [faces, edge] : edges) {
        check.looked_at += edge.count;
        const double across = scale.step * edge.across / edge.count;
        const double inside = scale.step * edge.inside / edge.count;
        if (across > inside + scale.step) {
            check.faults.push_back(
                {.at = longitude_first(CubeGrid(strip.size).direction(edge.at)),
                 .size = across - inside,
                 .unit = "m",
                 .what = fmt::format("faces {} and {} meet in steps of {:.2f} m, beside steps of {:.2f} m",
                                     face_names.at(faces.first), face_names.at(faces.second), across, inside)});
        }
    }
    return check;
}

Check check_downhill(std::span<const PlanetRiver> rivers, double radius) {
    Check check{.name = "downhill", .rule = "No river's surface rises downstream, or lies under the sea's."};
    for (const PlanetRiver& river : rivers) {
        std::vector<double> rises(river.stations.size());
        double lowest = river.stations.front().surface;
        std::ranges::transform(river.stations, rises.begin(), [&](const PlanetStation& station) {
            lowest = std::min(lowest, station.surface);
            return std::max(station.surface - lowest, -station.surface);
        });
        add_worst_station(check, river, radius, rises, "the water runs uphill");
    }
    return check;
}

Check check_channels(const Planet& planet, std::span<const PlanetRiver> rivers) {
    Check check{.name = "channels", .rule = "At each point of a river, the planet's ground is under the water."};
    for (const PlanetRiver& river : rivers) {
        std::vector<Vec3> directions(river.stations.size());
        std::ranges::transform(river.stations, directions.begin(), &PlanetStation::at);
        std::vector<float> heights(directions.size());
        planet.heights(directions, heights);
        std::vector<double> above(heights.size());
        for (std::size_t i = 0; i < above.size(); ++i) {
            above[i] = heights[i] - river.stations[i].surface;
        }
        add_worst_station(check, river, planet.continents().settings.radius, above, "the ground is over the water");
    }
    return check;
}

} // namespace headwater
