#include "water/spray.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/along.hpp"
#include "core/random.hpp"
#include "core/series.hpp"
#include "water/foam.hpp"

namespace headwater {
namespace {

/// Patches for each metre of width and each joule that a kilogram of the water lands with.
constexpr double patches_per_joule = 0.32;
/// A slope that has no ledges sprays as if it had one of this height for each such drop.
constexpr double tumble = 0.3;
// In metres.
constexpr double smallest_radius = 0.08;
constexpr double afloat = 0.02;

/// A ledge, and how many patches it would throw with no budget.
struct Source {
    Ledge ledge;
    double patches = 0;
};

Source source_of(Ledge ledge, double width, double times) {
    const double energy = square(ledge.speed) / 2 + gravity * ledge.drop;
    return {std::move(ledge), times * patches_per_joule * energy * width};
}

std::vector<Source> sources_of(const Scene& scene, std::size_t river) {
    const Centreline& line = scene.rivers[river];
    const auto& stations = line.river().stations;
    const auto& along = line.line().along();
    const auto ledges = scene.ledges[river].all();
    std::vector<Source> sources;
    auto next = ledges.begin();
    for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
        const double metres = along[i + 1] - along[i];
        const double drop = stations[i].surface - stations[i + 1].surface;
        if (next != ledges.end() && next->stations.first == i) {
            sources.push_back(source_of(*next, stations[i].width, 1));
            i = (next++)->stations.last - 1;
        } else if (drop > rapids_slope * metres &&
                   std::max(stations[i].kind, stations[i + 1].kind) < Kind::underground) {
            sources.push_back(source_of({.lip = along[i],
                                         .foot = along[i],
                                         .drop = tumble,
                                         .speed = speed_over(stations[i]),
                                         .landing = along[i],
                                         .pool = metres,
                                         .key = key_of(scene.solution->seed, line.line().points()[i])},
                                        stations[i].width, drop / tumble / 2));
        }
    }
    return sources;
}

/// The share of each source's patches that the budget allows.
std::vector<double> shares_of(std::span<const Source> sources, double length, double per_km) {
    std::vector<double> shares;
    shares.reserve(sources.size());
    // Whole thousandths add up the same in any order, so a change far upstream leaves no trace here.
    const auto thousandths = [](const Source& source) { return std::llround(1000 * source.patches); };
    long long wanted = 0;
    auto first = sources.begin();
    auto end = sources.begin();
    for (const Source& source : sources) {
        const double from = std::max(0.0, source.ledge.lip - spray_budget_reach);
        const double to = std::min(length, source.ledge.lip + spray_budget_reach);
        for (; end != sources.end() && end->ledge.lip <= to; ++end) {
            wanted += thousandths(*end);
        }
        for (; first->ledge.lip < from; ++first) {
            wanted -= thousandths(*first);
        }
        shares.push_back(std::min(1.0, per_km * (to - from) / static_cast<double>(std::max(wanted, 1LL))));
    }
    return shares;
}

/// Metres from the line within which all of this stretch is open water; 0 if any of it is not.
double open_half_width(const Centreline& river, double from, double to) {
    const auto& stations = river.river().stations;
    double least = river.widest();
    for (std::size_t i = river.line().place_at(from).segment; i <= river.line().place_at(to).segment + 1; ++i) {
        least = std::min(least, stations[i].kind < Kind::underground ? stations[i].width : 0);
    }
    return least / 2;
}

/// Wet means inside the channel. The ground has no say: beside a narrow channel it may be low and still dry.
std::optional<Patch> patch_of(const Scene& scene, std::size_t river, const Ledge& ledge, int number) {
    const Centreline& line = scene.rivers[river];
    const auto chance = [&](int which) { return ledge.random(10 + which, number); };
    const bool stepped = !ledge.knots.empty();
    const double carried = stepped ? square(chance(0)) : chance(0);
    const double across = 2 * chance(1) - 1;
    const Ledge::Knot knot = stepped ? ledge.knot_at(across) : Ledge::Knot{};
    const double room = ledge.foot + ledge.pool - ledge.landing - knot.slide;
    const double past_landing = carried * (stepped ? std::min(wake_of(ledge), 0.7 * room) : room);
    const double along = ledge.landing + summable(knot.shift + knot.slide + past_landing);
    const Frame frame(line, along);
    const double size = (0.35 + 0.7 * std::sqrt(ledge.drop)) * (0.45 + 1.3 * square(chance(2)));
    const double reach = summable(size + frame.station.width / 4);
    const double half_width = open_half_width(line, along - reach, along + reach);
    const double radius = std::min({size, 0.7 * half_width, along, line.line().length() - along});
    if (radius < smallest_radius) {
        return std::nullopt;
    }
    const double offset = across * 0.98 * (half_width - radius);
    const Vec2 point = frame.station.at + left_of(frame.heading) * offset;
    const double level = frame.station.surface + scene.ledges[river].rise(line.line(), line.line().place_at(along),
                                                                          2 * offset / frame.station.width, {0, 1e-3});
    // Foam lies flat only where the pool has room for it. The rest is still in the air.
    const bool flat =
        stepped && carried > 0.3 * chance(3) + 0.1 && past_landing > radius && room - past_landing > 1.5 * radius;
    return Patch{.river = line.river().name,
                 .at = lifted(point, level),
                 .radius = radius,
                 .height = flat ? 0 : size * mix(0.6, 1.5, chance(4)) * (1 - carried / 2),
                 .flow = scene.channels.flow(point),
                 .opacity = mix(0.55, 1, chance(5)) * (1 - carried / 2),
                 .picture = static_cast<int>(chance(6) * square(spray_atlas_size))};
}

/// A quad with its corners on the footprint's circle. A puff leans back from its downstream side.
void add_quad(Mesh& mesh, const Patch& patch, double turns) {
    const Vec2 heading = length(patch.flow) > 0 ? unit(patch.flow) : Vec2{1, 0};
    const Vec2 ahead = heading * sine_of_turns(turns + 0.25) + left_of(heading) * sine_of_turns(turns);
    const Vec2 half = patch.height > 0 ? Vec2{0.9, 0.43} : Vec2{0.7, 0.7};
    const int picture_row = patch.picture / spray_atlas_size;
    const Vec2 picture{static_cast<double>(patch.picture % spray_atlas_size), static_cast<double>(picture_row)};
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec2 corner : {Vec2{0, 1}, Vec2{1, 1}, Vec2{1, 0}, Vec2{0, 0}}) {
        const Vec2 out = left_of(ahead) * ((2 * corner.x - 1) * half.x) + ahead * ((2 * corner.y - 1) * half.y);
        // The picture's lower edge is clear, so a puff starts under the water.
        const double up = afloat + patch.height * mix(1, -0.25, corner.y);
        mesh.vertices.push_back({.at = patch.at + lifted(out * patch.radius, up),
                                 .uv = (picture + corner) / spray_atlas_size,
                                 .flow = patch.flow,
                                 .foam = 1,
                                 .opacity = patch.opacity});
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
}

} // namespace

void add_spray(Water& water, const Scene& scene, std::size_t river) {
    const std::vector<Source> sources = sources_of(scene, river);
    const std::vector<double> shares =
        shares_of(sources, scene.rivers[river].line().length(), scene.settings.spray_per_km);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Ledge& ledge = sources[i].ledge;
        for (int number = 0; number < sources[i].patches; ++number) {
            const bool kept = ledge.random(8, number) < shares[i] * std::min(1.0, sources[i].patches - number);
            if (auto patch = kept ? patch_of(scene, river, ledge, number) : std::nullopt) {
                add_quad(water.spray, *patch, (ledge.random(9, number) - 0.5) * (patch->height > 0 ? 0.3 : 1));
                patch->at = patch->at + lifted(scene.solution->origin, 0);
                water.patches.push_back(std::move(*patch));
            }
        }
    }
}

} // namespace headwater
