#include "water/falls.hpp"

#include <algorithm>
#include <cmath>

#include "core/along.hpp"
#include "core/maths.hpp"
#include "core/series.hpp"

namespace headwater {
namespace {

constexpr std::uint32_t steps_down = 10;
// In metres.
constexpr double off_the_face = 0.1;
constexpr double into_the_pool = 0.1;
/// The share of its width that a curtain loses on the way down.
constexpr double contraction = 0.12;

/// A point of the jet's path, in metres from the lip.
struct Flight {
    double share = 0; ///< Of the time in the air.
    double forward = 0;
    double down = 0;
};

/// The water falls freely, unless the face is in its way.
std::vector<Flight> flight_of(const Centreline& river, const Ledge& ledge) {
    std::vector<double> runs;
    std::vector<double> drops;
    const auto& stations = river.river().stations;
    for (std::size_t i = ledge.stations.first; i <= ledge.stations.last; ++i) {
        runs.push_back(river.line().along()[i] - ledge.lip);
        drops.push_back(stations[ledge.stations.first].surface - stations[i].surface);
    }
    std::vector<Flight> path;
    path.reserve(steps_down + 1);
    for (std::uint32_t step = 0; step <= steps_down; ++step) {
        const double share = static_cast<double>(step) / steps_down;
        const double down = square(share) * (ledge.drop + into_the_pool);
        const double face = interpolate(runs, drops, down) + off_the_face * smoothstep(0, 0.2, share);
        const double thrown =
            share * std::min(ledge.landing - ledge.lip, throw_of(stations[ledge.stations.first], ledge.drop));
        path.push_back({share, std::max(thrown, face), down});
    }
    return path;
}

void add_curtain(Mesh& mesh, const Centreline& river, const Ledge& ledge, std::span<const Flight> path) {
    const Station& lip = river.river().stations[ledge.stations.first];
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const auto columns = static_cast<std::uint32_t>(2 * ledge.knots.size() - 1);
    double travelled = 0;
    for (std::size_t step = 0; step < path.size(); ++step) {
        const Flight here = path[step];
        const Flight before = path[step > 0 ? step - 1 : 0];
        const Flight after = path[std::min(step + 1, path.size() - 1)];
        const Vec2 way = unit(Vec2{after.forward - before.forward, after.down - before.down});
        travelled += length(Vec2{here.forward - before.forward, here.down - before.down});
        for (std::uint32_t column = 0; column < columns; ++column) {
            const double across = mix(ledge.knots[column / 2].across, ledge.knots[(column + 1) / 2].across, 0.5);
            const bool edge = column == 0 || column + 1 == columns;
            // Some strands are thrown farther than others, which gives the sheet its folds.
            const double strand = ledge.random(5, static_cast<int>(column));
            const double ahead = here.share * strand * 0.15 * std::min(path.back().forward, lip.width);
            const Frame frame(river, ledge.lip + summable(ledge.shift_at(across) + here.forward + ahead));
            const double offset = across * lip.width / 2 * (1 - contraction * here.share);
            mesh.vertices.push_back(
                {.at = lifted(frame.station.at + left_of(frame.heading) * offset, lip.surface - here.down),
                 .normal = lifted(frame.heading * way.y, way.x),
                 .uv = {offset, travelled},
                 .flow = frame.heading * std::sqrt(square(ledge.speed) + 2 * gravity * here.down),
                 .foam = smoothstep(0.05, 0.3 + 0.4 * strand, here.share),
                 .opacity = smoothstep(0, 0.2, here.share) * (edge ? 0 : mix(1, 0.75, strand))});
            if (step > 0 && column > 0) {
                const std::uint32_t last = first + static_cast<std::uint32_t>(step) * columns + column;
                mesh.triangles.push_back({last, last - columns, last - 1});
                mesh.triangles.push_back({last - 1, last - columns, last - columns - 1});
            }
        }
    }
}

} // namespace

void add_waterfalls(Water& water, const Scene& scene, std::size_t river) {
    const Centreline& line = scene.rivers[river];
    const Vec2 origin = scene.solution->origin;
    for (const Ledge& ledge : scene.ledges[river].all()) {
        if (ledge.blend < 1) {
            continue;
        }
        const std::vector<Flight> path = flight_of(line, ledge);
        add_curtain(water.curtains, line, ledge, path);
        const Station& lip = line.river().stations[ledge.stations.first];
        const Station landing = Frame(line, ledge.lip + summable(path.back().forward)).station;
        water.falls.push_back({.river = line.river().name,
                               .lip = lifted(lip.at, lip.surface),
                               .landing = lifted(landing.at + origin, landing.surface),
                               .width = lip.width,
                               .discharge = lip.discharge});
    }
}

} // namespace headwater
