#pragma once

#include <vector>

#include "network/overview.hpp"
#include "solve/brief.hpp"
#include "solve/line.hpp"

// Which depressions hold a lake.
namespace headwater {

/// A hollow with no way out under its level, large, deep and closed enough to hold a lake.
struct Depression {
    double level = 0;
    std::vector<Cell> cells; ///< The lowest first.
};

/// The depressions that are left when some cells and waters drain the overview, and the flow that reaches each cell.
struct Hollows {
    struct Given {
        std::vector<Cell> drains;
        std::vector<std::pair<Cell, double>> springs;
        std::vector<Body> closed;

        friend bool operator==(const Given&, const Given&) = default;
    };

    Given given;
    Drainage drainage;
    std::vector<Depression> depressions;
    Heightmap flows;
};

/// The highest first. `spills` are the `spill_levels`.
[[nodiscard]] std::vector<Depression> depressions_of(const Heightmap& heights, const Drainage& drainage,
                                                     Heightmap spills, const Land& land);

/// Throws `InputError` for one that the ground does not hold.
void add_declared_lakes(Land& land);

/// Fills the depressions that a line runs through, for the line to be found across them. Returns their lakes.
[[nodiscard]] std::vector<Waters::Id> fill_crossed(Land& land, const Overview& overview,
                                                   const std::vector<Depression>& depressions, const Polyline& line);

/// Of those lakes, removes the ones that the river misses or cuts through, and lowers any that would stand above
/// its water upstream, or lose more than its `discharge` to evaporation. Returns whether that changed the ground under
/// the line.
bool settle_crossed(Land& land, const Line& line, const std::vector<Waters::Id>& lakes, double discharge);

/// Makes a lake of every other depression, closed where evaporation takes all that flows in.
/// `drains` are the cells of the sketched rivers, and `springs` pairs a cell with the flow that it adds.
void fill_depressions(Land& land, const Overview& overview, const std::vector<Cell>& drains,
                      const std::vector<std::pair<Cell, double>>& springs, const Context& context);

} // namespace headwater
