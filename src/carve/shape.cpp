#include <algorithm>
#include <cmath>
#include <limits>

#include "carve/averages.hpp"
#include "carve/memory.hpp"
#include "carve/profile.hpp"
#include "core/corridors.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "headwater/water.hpp"
#include "water/ledges.hpp"

namespace headwater {
namespace {

/// A sample averages the stations up and down the line from it, over these steps plus this share of its
/// distance from the water. So the land is smoother the farther out it is, and two arms' banks merge.
constexpr double averaged_steps = 2.2;
constexpr double averaged_share = 1.5;

/// What one river would make of one sample.
struct Proposal {
    double height = 0;
    double beyond = 0; ///< Metres from its water's edge.
    double room = 0;
};

/// One river, as the samples of one block see it.
class NearRiver {
  public:
    NearRiver(const Centreline& river, std::span<const Section> sections, const Ledges& ledges,
              const CorridorBlock& block, const BlockPoints& points, const BlockOf<double>& rooms,
              const Heightmap& ground)
        : river_(&river), sections_(sections), ledges_(&ledges), rooms_(&rooms), ground_(&ground),
          nearest_(river.line(), may_be_nearest(river.line(), block), points), averages_(averaged(block, points)) {}

    /// For a sample that has room. `to_kept` is the metres to the nearest kept ground, which tightens the blend as the
    /// corridor's edge does.
    [[nodiscard]] Proposal propose(std::size_t slot, Vec2 point, double old_height, double to_kept) const {
        const auto [place, offset] = nearest_[slot];
        const double room = (*rooms_)[slot];
        const double beyond = offset - alike(&HalfSection::half_width, place);
        const auto& stations = river_->river().stations;
        const bool at_fall = std::max(stations[place.segment].kind, stations[place.segment + 1].kind) == Kind::fall;
        if (!at_fall && is_past_banks(place, beyond)) {
            const HalfSection average = averages_[slot];
            if (beyond >= 2 * average.bank_width + cell()) {
                const double least = std::min(old_height, alike(&HalfSection::level, place));
                return {std::max(least, bank_height(average, beyond, std::min(room, to_kept), old_height,
                                                    river_->river().carve, cell())),
                        beyond, room};
            }
        }
        return {height_near(slot, point, beyond, old_height, std::min(room, to_kept), at_fall), beyond, room};
    }

  private:
    [[nodiscard]] double cell() const { return ground_->grid().cell(); }

    /// A figure that both halves of a section share.
    [[nodiscard]] double alike(double HalfSection::* figure, Place place) const {
        return mix(sections_[place.segment][0].*figure, sections_[place.segment + 1][0].*figure, place.t);
    }

    /// Whether the nearest section has no say of its own.
    [[nodiscard]] bool is_past_banks(Place place, double beyond) const {
        const auto widest = [&](std::size_t i) {
            return std::max(sections_[i][0].bank_width, sections_[i][1].bank_width);
        };
        return beyond >= 2 * bank_reach(cell()) &&
               beyond >= 1.5 * cell() + std::max(widest(place.segment), widest(place.segment + 1));
    }

    [[nodiscard]] double height_near(std::size_t slot, Vec2 point, double beyond, double old_height, double room,
                                     bool at_fall) const {
        const Polyline::Nearest nearest = nearest_[slot];
        const Place place = nearest.place;
        const double offset = nearest.distance;
        const CarveSettings& settings = river_->river().carve;
        const double cell = this->cell();
        const Vec2 foot = river_->line().point(place);
        const double leftward = offset > 0 ? dot(point - foot, river_->left(place)) / offset : 0;
        HalfSection half = mix(facing(place.segment, leftward), facing(place.segment + 1, leftward), place.t);
        // A heightmap cannot hold a sheer step, so the bed takes it just before the lip, and the bank just after.
        const auto& stations = river_->river().stations;
        const auto stepped = [&](Ledges::Ramp ramp) {
            return mix(stations[place.segment].surface, stations[place.segment + 1].surface, place.t) +
                   ledges_->rise(river_->line(), place, leftward * offset / half.half_width, ramp);
        };
        const Ledges::Ramp early{-1.3 * cell, -0.1 * cell};
        if (beyond < 0) {
            half.level = stepped(early);
            return bed_height(half, offset, old_height, settings, cell);
        }
        if (const double near = smoothstep(2 * bank_reach(cell), bank_reach(cell), beyond); near > 0) {
            half.level += near * std::max(0.0, stepped({0, 1.2 * cell}) - half.level);
        }
        // The average may lie under the water that is right here, and no cut may let that out.
        const double least = std::min(old_height, half.level);
        if (beyond > 1.5 * cell) {
            const HalfSection average = averages_[slot];
            half = mix(half, average, smoothstep(0, std::max(2 * cell, half.bank_width), beyond - 1.5 * cell));
            // The blend starts from the change at this very bank, and only then turns to the average.
            const double own = smoothstep(2 * half.bank_width + cell, half.bank_width, beyond);
            if (own > 0 && beyond > half.bank_width) {
                half.meet(ground_->at_local(mix(point, foot, (beyond - half.bank_width) / offset)), settings.style);
            }
            half.cut = mix(average.cut, half.cut, own);
            half.fill = mix(average.fill, half.fill, own);
        }
        const double height = std::max(least, bank_height(half, beyond, room, old_height, settings, cell));
        if (!at_fall) {
            return height;
        }
        // The banks above a cliff must not be heaped up from its foot.
        const double pool = std::min(stepped(early), stations[place.segment + 1].surface);
        return std::min(height, std::max(old_height, pool + half.freeboard + waterfall_height / 2));
    }

    [[nodiscard]] HalfSection facing(std::size_t station, double leftward) const {
        if (std::abs(leftward) >= merging_share) {
            return sections_[station][leftward > 0 ? 0 : 1];
        }
        return mix(sections_[station][1], sections_[station][0], smoothstep(-merging_share, merging_share, leftward));
    }

    [[nodiscard]] BlockAverages averaged(const CorridorBlock& block, const BlockPoints& points) const {
        BlockAverages::Reach reach;
        double farthest = 0; // Squared.
        for (std::size_t slot = 0; slot < reach.span.size(); ++slot) {
            const auto [place, offset] = nearest_[slot];
            if (const double beyond = offset - alike(&HalfSection::half_width, place);
                (*rooms_)[slot] > 0 && beyond > 1.5 * cell()) {
                const double span = averaged_steps * alike(&HalfSection::step, place) + averaged_share * beyond;
                reach.offset[slot] = static_cast<float>(offset);
                reach.span[slot] = static_cast<float>(span);
                reach.level[slot] = static_cast<float>(sections_[place.segment][0].level);
                farthest = std::max(farthest, square(offset) + square(span));
            }
        }
        std::vector<std::size_t> stations;
        if (farthest > 0) {
            // With room for the rounding of floats.
            stations = river_->line().points_within(block.centre, std::sqrt(farthest) + block.radius + cell() / 10);
        }
        return {*river_, sections_, stations, points, reach};
    }

    const Centreline* river_;
    std::span<const Section> sections_;
    const Ledges* ledges_;
    const BlockOf<double>* rooms_;
    const Heightmap* ground_;
    BlockNearest nearest_;
    BlockAverages averages_;
};

/// What all the rivers make of one sample. Beds outrank banks, and the deepest bed wins. On land, the nearer river has
/// the greater say.
struct Verdict {
    double bed = std::numeric_limits<double>::infinity();
    double beyond = bed;
    double change = 0;
    double total = 0;

    void hear(const Proposal& proposal, double old_height) {
        beyond = std::min(beyond, proposal.beyond);
        if (proposal.beyond < 0) {
            bed = std::min(bed, proposal.height);
        } else {
            const double weight =
                square(proposal.room / ((proposal.room + proposal.beyond) * (proposal.beyond + 1e-3)));
            change += weight * (proposal.height - old_height);
            total += weight;
        }
    }
};

struct Designs {
    std::span<const Centreline> rivers;
    std::span<const std::vector<Section>> sections;
    std::span<const Ledges> ledges;
};

void shape_block(Draft& draft, const CorridorBlock& block, const Designs& designs, const KeptGround& kept) {
    const Heightmap& ground = *draft.ground;
    const BlockPoints points(ground.grid(), block.window);
    double corridor = 0;
    for (const auto& cover : block.covers) {
        corridor = std::max(corridor, designs.rivers[cover.river].widest_corridor());
    }
    const KeptGround::Nearby near_kept = kept.around(block.centre, block.radius, corridor);
    BlockOf<Verdict> verdicts;
    for (const auto& [i, segments] : block.covers) {
        const BlockOf<double> rooms = rooms_in(designs.rivers[i], segments, points);
        if (std::ranges::max(rooms) <= 0) {
            continue;
        }
        const NearRiver river(designs.rivers[i], designs.sections[i], designs.ledges[i], block, points, rooms, ground);
        for_each_sample(block.window, [&](int column, int row) {
            const std::size_t slot = points.slot(column, row);
            const double old_height = ground.at(column, row);
            const Vec2 point{points.x[slot], points.y[slot]};
            if (const double to_kept = rooms[slot] > 0 ? near_kept.gap(point) : 0;
                to_kept != 0 && !std::isnan(old_height)) {
                verdicts[slot].hear(river.propose(slot, point, old_height, to_kept), old_height);
            }
        });
    }
    for_each_sample(block.window, [&](int column, int row) {
        if (const Verdict& verdict = verdicts[points.slot(column, row)]; !std::isinf(verdict.beyond)) {
            draft.heights(column, row) = static_cast<float>(
                verdict.beyond < 0 ? verdict.bed : ground.at(column, row) + verdict.change / verdict.total);
            draft.beyond_edge(column, row) = static_cast<float>(verdict.beyond);
        }
    });
}

void shape_tiles(Draft& draft, std::span<const CorridorTile> tiles, const Designs& designs, const KeptGround& kept,
                 const Context& context) {
    for_each_corridor_block(designs.rivers, tiles, draft.ground->grid(), draft.ground->window(), context,
                            [&](const CorridorBlock& block) { shape_block(draft, block, designs, kept); });
}

} // namespace

double shaping_reach(double corridor, double step, double cell) {
    return length(Vec2{corridor, averaged_steps * step + averaged_share * corridor}) + step + 2 * cell;
}

Draft shape_corridors(const Solution& solution, std::span<const Centreline> rivers, const Heightmap& ground,
                      Window shaped, const KeptGround& kept, CarveMemory* memory, const Context& context) {
    const WorldFacts world{solution.seed, solution.sea_level};
    std::vector<std::vector<Section>> sections(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) {
        const River& river = rivers[i].river();
        const auto work = [&] { return sections_of(rivers[i], ground, world); };
        sections[i] = memory != nullptr ? memory->sections.recall(river.name, {world, river}, work) : work();
    });
    const std::vector<Ledges> ledges = ledges_of(rivers, world.seed);
    Draft draft(ground);
    std::vector<CorridorTile> tiles = corridor_tiles(rivers, ground.grid(), shaped);
    if (memory != nullptr) {
        TileKeys keys = tile_keys(rivers, sections, ledges, kept, tiles, ground.grid());
        tiles = memory->begin(std::move(tiles), std::move(keys), solution, draft);
    }
    shape_tiles(draft, tiles, {rivers, sections, ledges}, kept, context);
    if (memory != nullptr) {
        memory->keep(tiles, draft);
    }
    return draft;
}

Draft shape_part(std::span<const Centreline> rivers, const Heightmap& ground, WorldFacts world, const KeptGround& kept,
                 const std::function<bool(Window)>& wanted) {
    std::vector<CorridorTile> tiles = corridor_tiles(rivers, ground.grid(), ground.window());
    std::erase_if(tiles, [&](const CorridorTile& tile) { return !wanted(tile.window); });
    std::vector<std::vector<Section>> sections(rivers.size());
    for (const CorridorTile& tile : tiles) {
        for (const std::size_t i : tile.rivers) {
            if (sections[i].empty()) {
                sections[i] = sections_of(rivers[i], ground, world);
            }
        }
    }
    Draft draft(ground);
    shape_tiles(draft, tiles, {rivers, sections, ledges_of(rivers, world.seed)}, kept, {});
    return draft;
}

} // namespace headwater
