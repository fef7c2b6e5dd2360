#include "headwater/verify_water.hpp"

#include <algorithm>
#include <cmath>

#include "verify/water/rules.hpp"

namespace headwater {
namespace water_checks {

bool shows(const Inspection& inspection, Vec3 local) {
    return local.z - inspection.ground->at_local(local.plan()) > film + inspection.slack;
}

bool by_void(const Inspection& inspection, Vec2 local) {
    const double step = 1.5 * inspection.grid->cell();
    return std::ranges::any_of(std::array<Vec2, 5>{{{0, 0}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}},
                               [&](Vec2 way) { return std::isnan(inspection.ground->at_local(local + way * step)); });
}

bool at_sea(const Inspection& inspection, double level) {
    return inspection.sea_level && std::abs(level - *inspection.sea_level) <= same_level;
}

std::vector<std::optional<Hit>> nearest_hits(const Welded& surface, std::span<const Vec3> points) {
    std::vector<Vec2> plan(points.size());
    std::ranges::transform(points, plan.begin(), &Vec3::plan);
    std::vector<std::optional<Hit>> nearest(points.size());
    for (const Hit& hit : probe(surface, plan)) {
        const double level = points[hit.point].z;
        std::optional<Hit>& best = nearest[hit.point];
        if (!best || std::abs(hit.height - level) < std::abs(best->height - level)) {
            best = hit;
        }
    }
    return nearest;
}

StillPoints points_on(const Lake& lake, const Inspection& inspection) {
    constexpr double most_points = 10'000;
    const Grid& grid = *inspection.grid;
    const double cells = std::min(std::abs(signed_area(lake.outline)) / (grid.cell_x * grid.cell_y),
                                  static_cast<double>(grid.whole().size()));
    const int stride = 1 + static_cast<int>(std::min<double>(std::sqrt(cells / most_points), grid.columns));
    StillPoints found{.spacing = stride * grid.cell()};
    for (const Window run : runs_inside(lake.outline, lake.islands, grid, grid.whole())) {
        for (int column = (run.column + stride - 1) / stride * stride;
             run.row % stride == 0 && column < run.end_column(); column += stride) {
            const Vec3 point = lifted(grid.local(column, run.row), lake.level);
            if (shows(inspection, point) && !by_void(inspection, point.plan())) {
                found.points.push_back(point);
            }
        }
    }
    return found;
}

} // namespace water_checks

std::vector<Check> verify_water(const World& world, std::span<const Mesh> chunks, std::span<const Patch> patches,
                                const EditedGround* edited, const Context& context) {
    return verify_water_within(nullptr, world, chunks, patches, edited, context);
}

std::vector<Check> verify_water_within(const Scope* scope, const World& world, std::span<const Mesh> chunks,
                                       std::span<const Patch> patches, const EditedGround* edited,
                                       const Context& context) {
    using namespace water_checks;
    constexpr std::string_view stage = "Verifying the water";
    context.progress(stage, 0);
    const Welded surface(chunks);
    const Inspector inspector(world, edited, scope);
    const OpenEdges open = open_edges(inspector.inspection(), surface);
    const std::array<Rule, 6> rules{[&](const Inspection& same) { return check_seams(same, surface, open); },
                                    [&](const Inspection& same) { return check_cracks(same, surface, open); },
                                    [&](const Inspection& same) { return check_folds(same, surface); },
                                    [&](const Inspection& same) { return check_layers(same, surface); },
                                    [&](const Inspection& same) { return check_cover(same, surface); },
                                    [&](const Inspection& same) { return check_spray(same, patches); }};
    return apply_rules(rules, inspector.inspection(), context, stage);
}

} // namespace headwater
