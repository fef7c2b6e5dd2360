#include <algorithm>
#include <cmath>

#include "water/clearance.hpp"
#include "water/surface/sheet.hpp"

namespace headwater {
namespace {

/// Metres under the ground. An engine's terrain triangles differ a little from the bilinear surface.
constexpr double tucked = 0.05;
/// Metres under a sea that the engine draws.
constexpr double sunk = 0.1;

/// How far a line must sink for all of it to be hidden.
double excess_of(const Scene& scene, Vec3 from, Vec3 to) {
    double excess = height_over_ground(*scene.ground, from, to) + tucked;
    if (const auto sea = scene.solution->sea_level;
        sea && !scene.settings.sea && std::min(from.z, to.z) > *sea - 2 * sunk) {
        excess = std::min(excess, std::max(from.z, to.z) - (*sea - sunk));
    }
    return std::max(0.0, excess);
}

/// A river's rim beside lower water takes that level, so that no film climbs from it over the bank.
void level_rims(Sheet& sheet) {
    for (const Triangle corners : sheet.triangles) {
        for (const std::uint32_t i : corners) {
            for (const std::uint32_t other : corners) {
                Peg& peg = sheet.pegs[i];
                if (peg.rim && !sheet.pegs[other].rim && peg.owner != Peg::still &&
                    sheet.pegs[other].owner != peg.owner) {
                    peg.at.z = std::min(peg.at.z, sheet.pegs[other].at.z);
                }
            }
        }
    }
}

} // namespace

void tuck_in(Sheet& sheet, const Scene& scene) {
    level_rims(sheet);
    std::vector<std::array<double, 2>> heights(sheet.border.size());
    for (std::size_t i = 0; i < heights.size(); ++i) {
        Vec3 from = sheet.pegs[sheet.border[i][0]].at;
        Vec3 to = sheet.pegs[sheet.border[i][1]].at;
        double excess = excess_of(scene, from, to);
        if (excess > 0) {
            // Each end first sinks for its own sake, so that one in the air does not drag the other down.
            from.z -= excess_of(scene, from, from);
            to.z -= excess_of(scene, to, to);
            // Down a fall, the upper end alone sinks as far as it can, which leaves the pool level.
            Vec3& upper = from.z > to.z ? from : to;
            upper.z -= std::min(std::abs(from.z - to.z), 3 * excess_of(scene, from, to));
            excess = excess_of(scene, from, to);
        }
        heights[i] = {from.z - excess, to.z - excess};
    }
    for (std::size_t i = 0; i < heights.size(); ++i) {
        for (const std::size_t end : {0U, 1U}) {
            double& z = sheet.pegs[sheet.border[i].at(end)].at.z;
            z = std::min(z, heights[i].at(end));
        }
    }
}

} // namespace headwater
