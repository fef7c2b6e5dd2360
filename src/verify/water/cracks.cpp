#include "verify/water/rules.hpp"

namespace headwater::water_checks {

Check check_cracks(const Inspection& inspection, const Welded& surface, const OpenEdges& open) {
    Check check{"cracks", "Triangles that lie side by side share their corners exactly, and no edge has three.",
                surface.edges};
    tell(check, inspection, surface.broken,
         {.wording = "a corner is missing or has no position in {:.0f} of the triangles",
          .unit = "triangles",
          .summed = true});
    tell(check, inspection, surface.near_misses, {.wording = "vertices that should be one are {:.2g} m apart"});
    tell(check, inspection, open.by_water, {.wording = "the surface is split, over water {:.2f} m deep"});
    tell(check, inspection, surface.crowded,
         {.wording = "three or more triangles share {:.2f} m of edge", .summed = true});
    return check;
}

} // namespace headwater::water_checks
