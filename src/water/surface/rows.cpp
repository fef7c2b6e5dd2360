#include "water/surface/rows.hpp"

#include <algorithm>
#include <cmath>

#include "core/along.hpp"
#include "water/foam.hpp"
#include "water/surface/plots.hpp"

namespace headwater {
namespace {

// How far the sheet may stray from a station that is left out.
constexpr double edge_tolerance_in_cells = 0.15;
constexpr double level_tolerance = 0.02;
constexpr double foam_tolerance = 0.3;

struct Candidate {
    Row row;
    Vec2 left;
    Vec2 right;
    double width = 0;
    double level = 0;
    double foam = 0;
    int setting = 0; ///< Tells its kind, and which of its edges lie in still water.
    Plot plot;
    bool needed = false;
};

Candidate candidate_at(const Scene& scene, std::size_t river, Row row, double along) {
    const Frame frame(scene.rivers[river], along);
    const Station& station = frame.station;
    const auto afloat = [&](double side) {
        return static_cast<int>(scene.still.over(frame.at(side * (1 + scene.cell / station.width))) != StillWater::dry);
    };
    const bool at_junction =
        !scene.channels.near(station.at, station.width / 2 + bank_reach(scene.cell), river).empty();
    return {.row = row,
            .left = frame.at(1),
            .right = frame.at(-1),
            .width = station.width,
            .level = station.surface,
            .foam = Whiteness(scene, river, along).strength,
            .setting = 4 * static_cast<int>(std::max(station.kind, Kind::fall)) + 2 * afloat(1) + afloat(-1),
            .plot = plot_of(scene.ground->grid().index(station.at)),
            .needed = row.ledge != nullptr || at_junction};
}

/// Whether a straight row here would run into the crooked line of a ledge.
bool crowds(const Ledge& ledge, double along) {
    const auto before = [&](Ledge::Knot knot) { return along - ledge.lip < knot.shift - row_clearance; };
    const auto after = [&](Ledge::Knot knot) { return along - ledge.foot > knot.shift + knot.slide + row_clearance; };
    return ledge.sheer && !std::ranges::all_of(ledge.knots, before) && !std::ranges::all_of(ledge.knots, after);
}

/// At a junction, rows down a slope are a cell apart, so that the other river's level reaches no farther than that.
void add_between(std::vector<Candidate>& candidates, const Scene& scene, std::size_t river, std::size_t segment) {
    const auto& along = scene.rivers[river].line().along();
    const auto& stations = scene.rivers[river].river().stations;
    const double metres = along[segment + 1] - along[segment];
    const double drop = stations[segment].surface - stations[std::min(segment + 2, stations.size() - 1)].surface;
    const int parts = drop > 5 * level_tolerance ? static_cast<int>(metres / scene.cell) : 0;
    for (int part = 1; part < parts; ++part) {
        const double place = along[segment] + summable(metres * part / parts);
        if (scene.ledges[river].round(place).empty()) {
            candidates.push_back(candidate_at(scene, river, {place}, place));
        }
    }
}

/// A sheer ledge gives two, its lip and its foot, with the same row.
std::vector<Candidate> candidates_of(const Scene& scene, std::size_t river) {
    const auto& along = scene.rivers[river].line().along();
    const auto ledges = scene.ledges[river].all();
    std::vector<Candidate> candidates;
    // Without such a row, the whole drop would be smeared to the next lip.
    const auto ends_slide = [&stations = scene.rivers[river].river().stations](std::size_t i) {
        return std::max(stations[i - 1].surface - stations[i].surface, stations[i].surface - stations[i + 1].surface) >
               waterfall_height;
    };
    auto next = ledges.begin();
    for (std::size_t i = 0; i < along.size(); ++i) {
        next = std::find_if(next, ledges.end(), [&](const Ledge& ledge) { return ledge.stations.last >= i; });
        if (next != ledges.end() && next->sheer && i >= next->stations.first) {
            candidates.push_back(candidate_at(scene, river, {next->lip, &*next}, along[i]));
            if (i == next->stations.first) {
                candidates.back().foam = Whiteness(scene, river, along[i] - summable(1e-3)).strength;
            }
        } else if (i == 0 || i + 1 == along.size() || ends_slide(i) ||
                   std::ranges::none_of(scene.ledges[river].round(along[i]),
                                        [&](const Ledge& ledge) { return crowds(ledge, along[i]); })) {
            candidates.push_back(candidate_at(scene, river, {along[i]}, along[i]));
            if (candidates.back().needed && i + 1 < along.size()) {
                add_between(candidates, scene, river, i);
            }
        }
    }
    return candidates;
}

/// Whether the sheet may run straight from the first of these to the last.
bool can_span(std::span<const Candidate> span, double cell) {
    const Candidate& from = span.front();
    const Candidate& to = span.back();
    const Vec2 start = mix(from.left, from.right, 0.5);
    const Vec2 end = mix(to.left, to.right, 0.5);
    const auto strays = [&](Vec2 a, Vec2 b, Vec2 point) {
        return distance(point, mix(a, b, nearest_share(a, b, point))) > edge_tolerance_in_cells * cell;
    };
    const auto fits = [&](const Candidate& between) {
        const double t = nearest_share(start, end, mix(between.left, between.right, 0.5));
        return !between.needed && between.plot == from.plot && between.setting == from.setting &&
               between.setting == to.setting && !strays(from.left, to.left, between.left) &&
               !strays(from.right, to.right, between.right) &&
               std::abs(mix(from.level, to.level, t) - between.level) <= level_tolerance &&
               std::abs(mix(from.foam, to.foam, t) - between.foam) <= foam_tolerance;
    };
    return distance(start, end) <= std::max(2 * from.width, 8 * cell) &&
           std::ranges::all_of(span.subspan(1, span.size() - 2), fits);
}

} // namespace

std::vector<Row> rows_of(const Scene& scene, std::size_t river) {
    std::vector<Candidate> candidates = candidates_of(scene, river);
    const auto at_sea = [&](const Candidate& candidate) { return scene.left_to_engine(candidate.level); };
    if (at_sea(candidates.back())) {
        const auto first = std::ranges::find_if(candidates, at_sea);
        candidates.erase(first == candidates.begin() ? first : first + 1, candidates.end());
    }
    std::vector<Row> rows;
    for (std::size_t from = 0, i = 0; i < candidates.size(); ++i) {
        if (i > 0 && i + 1 < candidates.size() &&
            can_span(std::span(candidates).subspan(from, i + 2 - from), scene.cell)) {
            continue;
        }
        from = i;
        const Row row = candidates[i].row;
        if (rows.empty() || row.ledge == nullptr || row.ledge != rows.back().ledge) {
            rows.push_back(row);
        }
    }
    return rows;
}

} // namespace headwater
