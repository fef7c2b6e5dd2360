#include "hexes/basin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.hpp"
#include "core/polyline.hpp"
#include "core/random.hpp"
#include "hexes/legs.hpp"

namespace headwater {
namespace {

class BasinDrawer {
  public:
    BasinDrawer(const HexLattice& lattice, const StreamTree& tree)
        : lattice_(&lattice), tree_(&tree), flows_(knot_flows(lattice, tree)), legs_(lattice, tree, flows_),
          names_(flows_.size()), basin_{.hex = tree.hex, .tarn = tree.tarn} {}

    [[nodiscard]] HexBasin draw() && {
        const std::vector<HexKnot>& knots = tree_->knots;
        if (tree_->tarn) {
            const auto middle = std::ranges::find(knots, lattice_->middle(tree_->hex), &HexKnot::node) - knots.begin();
            basin_.lake = {.name = fmt::format("lake_{}_{}", tree_->hex.q, tree_->hex.r),
                           .level = flows_[middle].level,
                           .outline = tree_->tarn->outline(settings().cell_size),
                           .outlet = river_name(lattice_->map(), tree_->hex)};
        }
        for (std::size_t i = 0; i < knots.size(); ++i) {
            if (knots[i].drowned) {
                add_drowned(i);
                continue;
            }
            if (!flows_[i].flowing) {
                add_valley(legs_.from(i), HexValley::Holds::nothing);
            } else if (!legs_.runs_on(i)) {
                add_reach(i);
            }
            if (const auto inflow = knots[i].inflow; inflow && lattice_->map().flow(*inflow).river == 0) {
                add_valley(legs_.into(i), HexValley::Holds::nothing);
            }
        }
        return std::move(basin_);
    }

  private:
    [[nodiscard]] const HexSettings& settings() const { return lattice_->map().settings; }

    void add_drowned(std::size_t i) {
        const HexKnot& knot = tree_->knots[i];
        const double spacing = lattice_->spacing();
        const auto bottom = [&](Vec2 at, double level) {
            const double bay = 1 + 0.8 * noise(stir(settings().seed, 52), at, 0.8 * spacing);
            return Thalweg{at, level, 2 * settings().cell_size + spacing * (knot.trunk ? 0.3 : 0.1) * bay};
        };
        HexValley valley{.holds = HexValley::Holds::sea};
        if (knot.inflow) {
            valley.points.push_back(bottom(lattice_->gate(*knot.inflow).crossing.at, flows_[i].level));
        }
        valley.points.push_back(bottom(flows_[i].at, flows_[i].level));
        const Thalweg end = i == 0 ? bottom(lattice_->gate(tree_->hex).crossing.at, flows_[i].level)
                                   : bottom(flows_[knot.below].at, flows_[knot.below].level);
        valley.points.push_back(bottom(mix(flows_[i].at, end.at, 0.5), mix(flows_[i].level, end.level, 0.5)));
        valley.points.push_back(end);
        // Open water needs no valley.
        const double highest =
            std::max(knot.upland.height, i == 0 ? knot.upland.height : tree_->knots[knot.below].upland.height);
        if (knot.trunk || highest > settings().sea_level.value_or(0) - 0.1 * lattice_->spacing()) {
            basin_.valleys.push_back(std::move(valley));
        }
    }

    /// A gentle river has a wider floor than its meanders need, with bays on one side or the other.
    [[nodiscard]] Thalweg flood_plain(const LegPoint& point) const {
        const double spacing = lattice_->spacing();
        const auto noise_of = [&](int purpose, double size) {
            return noise(stir(settings().seed, purpose), point.axis, size * spacing);
        };
        const double bay = std::min(0.45 * spacing, (2 * point.width + 5) * (1 + 0.9 * noise_of(40, 3))) *
                           smoothstep(0.05, 0.004, point.slope);
        const Vec2 centre = mix(point.at, point.axis, 0.6) + Vec2{noise_of(49, 1.2), noise_of(50, 1.2)} * (0.8 * bay);
        const double least = distance(centre, point.at) + point.width / 2 + 2 * settings().cell_size;
        return {centre, point.level, length(Vec2{least, bay * (1 + 0.5 * noise_of(51, 0.6))})};
    }

    void add_valley(std::span<const LegPoint> points, HexValley::Holds holds) {
        const double spacing = lattice_->spacing();
        const bool wet = holds == HexValley::Holds::river;
        HexValley& valley = basin_.valleys.emplace_back(HexValley{.holds = holds});
        for (std::size_t i = 0; i < points.size(); ++i) {
            const LegPoint& point = points[i];
            if (i > 0 && i + 1 < points.size() &&
                distance(point.at, valley.points.back().at) < spacing / (wet ? 12 : 4)) {
                continue;
            }
            valley.points.push_back(wet ? flood_plain(point) : Thalweg{point.at, point.level});
        }
    }

    /// Cuts an inflow short at the shore, and starts the outflow there. False if nothing is left.
    bool meet_lake(std::vector<LegPoint>& points, bool is_outflow, Mouth& mouth) const {
        const auto in_lake = [&](const LegPoint& point) {
            return tree_->tarn && tree_->tarn->ashore(point.at) < -settings().cell_size / 2;
        };
        if (is_outflow) {
            points.erase(points.begin(), std::ranges::find_if(std::views::reverse(points), in_lake).base() - 1);
            points.front().level = basin_.lake.level;
            points.front().kind = Kind::lake;
        } else if (const auto first = std::ranges::find_if(points, in_lake); first != points.end()) {
            points.erase(first + 1, points.end());
            points.back().level = basin_.lake.level;
            points.back().kind = Kind::lake;
            mouth = {Mouth::Into::lake, basin_.lake.name};
        }
        return points.size() > 2;
    }

    [[nodiscard]] Mouth mouth_below(std::size_t last) const {
        if (legs_.meets_sea(last)) {
            return {Mouth::Into::sea};
        }
        return last == 0 ? Mouth{Mouth::Into::edge} : Mouth{Mouth::Into::river, names_[tree_->knots[last].below]};
    }

    void add_reach(std::size_t last) {
        const HexMap& map = lattice_->map();
        std::vector<std::size_t> chain{last};
        while (flows_[chain.back()].main != no_knot && flows_[flows_[chain.back()].main].flowing) {
            chain.push_back(flows_[chain.back()].main);
        }
        const HexKnot& head = tree_->knots[chain.back()];
        HexReach reach{.river = {.mouth = mouth_below(last), .carve = settings().carve}};
        std::vector<LegPoint> points;
        if (head.inflow && map.flow(*head.inflow).river != 0) {
            reach.from = head.inflow;
            reach.river.name = river_name(map, *head.inflow);
            points = legs_.into(chain.back());
        } else {
            reach.river.name = last == 0 || tree_->knots[last].named
                                   ? river_name(map, tree_->hex)
                                   : fmt::format("stream_{}_{}", head.node.q, head.node.r);
        }
        for (const std::size_t knot : std::views::reverse(chain)) {
            names_[knot] = reach.river.name;
            std::ranges::copy(legs_.from(knot), std::back_inserter(points));
        }
        if (!meet_lake(points, tree_->tarn && head.node == lattice_->middle(tree_->hex), reach.river.mouth)) {
            return;
        }
        reach.runs_on =
            last == 0 && !legs_.meets_sea(0) && map.heights.has(tree_->hex.beyond(map.flow(tree_->hex).exit));
        add_valley(points, HexValley::Holds::river);
        for (const LegPoint& point : points) {
            reach.river.stations.push_back({.at = point.at,
                                            .surface = point.level,
                                            .width = point.width,
                                            .discharge = point.discharge,
                                            .kind = point.kind});
            reach.elbow_room.push_back(point.calm ? -1 : point.width / 2);
        }
        basin_.reaches.push_back(std::move(reach));
    }

    const HexLattice* lattice_;
    const StreamTree* tree_;
    std::vector<KnotFlow> flows_;
    Legs legs_;
    std::vector<std::string> names_; ///< Of the river at each knot.
    HexBasin basin_;
};

/// The hexes that touch a box, and their neighbours.
std::set<Hex> hexes_near(const HexMap& map, const Box& box) {
    const HexLayout& layout = map.settings.layout;
    Box axial;
    for (const Vec2 corner : {box.low, box.high, Vec2{box.low.x, box.high.y}, Vec2{box.high.x, box.low.y}}) {
        axial.include({1.0 * layout.hex_at(corner).q, 1.0 * layout.hex_at(corner).r});
    }
    const Window range{static_cast<int>(axial.low.x), static_cast<int>(axial.low.y),
                       static_cast<int>(axial.high.x - axial.low.x) + 1,
                       static_cast<int>(axial.high.y - axial.low.y) + 1};
    std::set<Hex> hexes;
    for_each_sample(range.grown(3).clipped(map.heights.range), [&](int q, int r) {
        const Vec2 centre = layout.centre({q, r});
        // The far corners of its neighbours, and a node's wander.
        constexpr double farthest = 1.6;
        if (map.heights.has({q, r}) && distance(centre, box.clamp(centre)) < farthest * layout.width) {
            hexes.insert({q, r});
        }
    });
    return hexes;
}

} // namespace

std::vector<HexBasin> basins_near(const HexLattice& lattice, const Box& box, const Context& context) {
    const std::vector<StreamTree> trees = stream_trees(lattice, hexes_near(lattice.map(), box), context);
    std::vector<HexBasin> basins(trees.size());
    parallel_for(trees.size(), context, "Laying the rivers", [&](std::size_t i) {
        const Box near = box.grown(lattice.spacing());
        const auto is_near = [&](const HexKnot& knot) { return near.contains(lattice.point(knot.node)); };
        const bool lake_near =
            trees[i].tarn && near.grown(trees[i].tarn->longest_radius()).contains(trees[i].tarn->middle());
        if (lake_near || std::ranges::any_of(trees[i].knots, is_near)) {
            basins[i] = BasinDrawer(lattice, trees[i]).draw();
        }
    });
    std::erase_if(basins, [](const HexBasin& basin) { return basin.valleys.empty(); });
    return basins;
}

Box box_of(const Grid& grid, Window window) {
    return {grid.origin() + grid.local(window.column, window.end_row() - 1),
            grid.origin() + grid.local(window.end_column() - 1, window.row)};
}

} // namespace headwater
