#include "bake/part_water.hpp"

#include "io/water/chunks.hpp"
#include "verify/sites.hpp"

namespace headwater {
namespace {

void share_surface(SharedWater& shared, const Mesh& surface, const PartShape& shape) {
    std::vector<Triangle> own;
    std::vector<Triangle> rim;
    for (const Triangle& triangle : surface.triangles) {
        Vec2 sum;
        Box box;
        for (const std::uint32_t corner : triangle) {
            sum += surface.vertices[corner].at.plan();
            box.include(surface.vertices[corner].at.plan());
        }
        if (shape.owns(sum / 3)) {
            own.push_back(triangle);
        } else if (shape.is_near(box)) {
            rim.push_back(triangle);
        }
    }
    shared.own.surface = part_of(surface.vertices, std::move(own));
    shared.rim = part_of(surface.vertices, std::move(rim));
}

Mesh own_curtains(const Mesh& curtains, const PartShape& shape) {
    Groups sheets(curtains.vertices.size());
    for (const auto [a, b, c] : curtains.triangles) {
        sheets.join(a, b);
        sheets.join(a, c);
    }
    std::vector<Triangle> own;
    std::ranges::copy_if(curtains.triangles, std::back_inserter(own), [&](const Triangle& triangle) {
        return shape.owns(curtains.vertices[sheets.of(triangle[0])].at.plan());
    });
    return part_of(curtains.vertices, std::move(own));
}

} // namespace

SharedWater share_water(Water water, const PartShape& shape) {
    const auto owns = [&](Vec3 at) { return shape.owns(at.plan() - shape.map().origin()); };
    SharedWater shared;
    Water& own = shared.own;
    share_surface(shared, water.surface, shape);
    own.curtains = own_curtains(water.curtains, shape);

    constexpr std::uint32_t corners_a_patch = 4;
    std::erase_if(water.spray.triangles,
                  [&](const Triangle& triangle) { return !owns(water.patches[triangle[0] / corners_a_patch].at); });
    own.spray = part_of(water.spray.vertices, std::move(water.spray.triangles));
    std::ranges::copy_if(water.patches, std::back_inserter(own.patches), owns, &Patch::at);
    std::ranges::copy_if(water.falls, std::back_inserter(own.falls), owns, &Waterfall::lip);
    std::ranges::copy_if(water.culverts, std::back_inserter(own.culverts), owns, &Culvert::at);
    for (Culvert& culvert : own.culverts) {
        for (auto& [column, row] : culvert.hole) {
            column -= shape.window().column;
            row -= shape.window().row;
        }
    }
    return shared;
}

} // namespace headwater
