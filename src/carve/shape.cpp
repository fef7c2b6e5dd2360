#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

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
/// Where the way from a station leads less to one side than this, as round the end of a river, its two halves merge.
constexpr double merging_share = 0.4;

/// What one river would make of one sample.
struct Proposal {
    double height = 0;
    double beyond = 0; ///< Metres from its water's edge.
    double room = 0;
};

/// One river, narrowed down to the parts that matter to one block.
class NearRiver {
  public:
    NearRiver(const Centreline& river, std::span<const Section> sections, const Ledges& ledges,
              const CorridorBlock& block, std::span<const std::size_t> covering, const Heightmap& ground)
        : river_(&river), sections_(sections), ledges_(&ledges), covering_(covering), ground_(&ground) {
        const double farthest = river.line().nearest(block.centre).distance + block.radius;
        segments_ = may_be_nearest(river.line(), block);
        double step = 0;
        for (const std::size_t i : segments_) {
            step = std::max({step, sections[i][0].step, sections[i + 1][0].step});
        }
        const double span = averaged_steps * step + averaged_share * farthest;
        for (const std::size_t i :
             river.line().segments_within(block.centre, length(Vec2{farthest, span}) + block.radius)) {
            for (const std::size_t station : {i, i + 1}) {
                if (stations_.empty() || stations_.back().index < station) {
                    stations_.push_back({station, river.line().points()[station], river.heading(station)});
                }
            }
        }
    }

    /// `to_kept` is the metres to the nearest kept ground, which tightens the blend as the corridor's edge does.
    [[nodiscard]] std::optional<Proposal> propose(Vec2 point, double old_height, double to_kept) const {
        const Place place = river_->line().nearest(point, segments_).place;
        const double room = river_->room(point, covering_, place.segment);
        if (room <= 0) {
            return std::nullopt;
        }
        const CarveSettings& settings = river_->river().carve;
        const double cell = ground_->grid().cell();
        const Vec2 foot = river_->line().point(place);
        const double offset = distance(foot, point);
        const double leftward = dot(unit(point - foot), river_->left(place));
        HalfSection half = mix(facing(place.segment, leftward), facing(place.segment + 1, leftward), place.t);
        const double beyond = offset - half.half_width;
        // A heightmap cannot hold a sheer step, so the bed takes it just before the lip, and the bank just after.
        const auto& stations = river_->river().stations;
        const auto stepped = [&](Ledges::Ramp ramp) {
            return mix(stations[place.segment].surface, stations[place.segment + 1].surface, place.t) +
                   ledges_->rise(river_->line(), place, leftward * offset / half.half_width, ramp);
        };
        const Ledges::Ramp early{-1.3 * cell, -0.1 * cell};
        if (beyond < 0) {
            half.level = stepped(early);
            return Proposal{bed_height(half, offset, old_height, settings, cell), beyond, room};
        }
        if (const double near = smoothstep(2 * bank_reach(cell), bank_reach(cell), beyond); near > 0) {
            half.level += near * std::max(0.0, stepped({0, 1.2 * cell}) - half.level);
        }
        // The average may lie under the water that is right here, and no cut may let that out.
        const double least = std::min(old_height, half.level);
        if (beyond > 1.5 * cell) {
            const HalfSection average = averaged(point, offset, averaged_steps * half.step + averaged_share * beyond);
            half = mix(half, average, smoothstep(0, std::max(2 * cell, half.bank_width), beyond - 1.5 * cell));
            // The blend starts from the change at this very bank, and only then turns to the average.
            const double own = smoothstep(2 * half.bank_width + cell, half.bank_width, beyond);
            if (own > 0 && beyond > half.bank_width) {
                half.meet(ground_->at_local(mix(point, foot, (beyond - half.bank_width) / offset)), settings.style);
            }
            half.cut = mix(average.cut, half.cut, own);
            half.fill = mix(average.fill, half.fill, own);
        }
        double height = std::max(least, bank_height(half, beyond, std::min(room, to_kept), old_height, settings, cell));
        if (std::max(stations[place.segment].kind, stations[place.segment + 1].kind) == Kind::fall) {
            // The banks above a cliff must not be heaped up from its foot.
            const double pool = std::min(stepped(early), stations[place.segment + 1].surface);
            height = std::min(height, std::max(old_height, pool + half.freeboard + waterfall_height / 2));
        }
        return Proposal{height, beyond, room};
    }

  private:
    struct NearStation {
        std::size_t index = 0;
        Vec2 at;
        Vec2 heading;
    };

    [[nodiscard]] HalfSection facing(std::size_t station, double leftward) const {
        return mix(sections_[station][1], sections_[station][0], smoothstep(-merging_share, merging_share, leftward));
    }

    [[nodiscard]] HalfSection averaged(Vec2 point, double offset, double span) const {
        HalfSection sum;
        double total = 0;
        const double per_square = 1 / square(span);
        for (const NearStation& station : stations_) {
            const Vec2 gap = point - station.at;
            const double nearness = 1 - (dot(gap, gap) - square(offset)) * per_square;
            if (nearness <= 0) {
                continue;
            }
            const Section& section = sections_[station.index];
            const double weight = nearness * nearness * nearness * section[0].step;
            const double aside = cross(station.heading, gap);
            if (square(aside) > square(merging_share) * dot(gap, gap)) {
                sum.add(section[aside > 0 ? 0 : 1], weight);
            } else {
                sum.add(facing(station.index, aside / length(gap)), weight);
            }
            total += weight;
        }
        HalfSection average;
        average.add(sum, 1 / total);
        return average;
    }

    const Centreline* river_;
    std::span<const Section> sections_;
    const Ledges* ledges_;
    std::span<const std::size_t> covering_;
    const Heightmap* ground_;
    std::vector<std::size_t> segments_; ///< Those that can be nearest to a sample of the block.
    std::vector<NearStation> stations_; ///< Those that a sample of the block can average.
};

/// Beds outrank banks, and the deepest bed wins. On land, the nearer river has the greater say.
void shape_sample(Draft& draft, int column, int row, std::span<const NearRiver> rivers,
                  const KeptGround::Nearby& kept) {
    const double old_height = draft.ground->at(column, row);
    const Vec2 point = draft.ground->grid().local(column, row);
    const double to_kept = kept.gap(point);
    if (std::isnan(old_height) || to_kept == 0) {
        return;
    }
    double bed = std::numeric_limits<double>::infinity();
    double beyond = bed;
    double change = 0;
    double total = 0;
    for (const NearRiver& river : rivers) {
        const auto proposal = river.propose(point, old_height, to_kept);
        if (!proposal) {
            continue;
        }
        beyond = std::min(beyond, proposal->beyond);
        if (proposal->beyond < 0) {
            bed = std::min(bed, proposal->height);
        } else {
            const double weight =
                square(proposal->room / (proposal->room + proposal->beyond) / (proposal->beyond + 1e-3));
            change += weight * (proposal->height - old_height);
            total += weight;
        }
    }
    if (!std::isinf(beyond)) {
        draft.heights(column, row) = static_cast<float>(beyond < 0 ? bed : old_height + change / total);
        draft.beyond_edge(column, row) = static_cast<float>(beyond);
    }
}

void shape_tiles(Draft& draft, std::span<const CorridorTile> tiles, std::span<const Centreline> rivers,
                 std::span<const std::vector<Section>> sections, std::span<const Ledges> ledges, const KeptGround& kept,
                 const Context& context) {
    const Heightmap& ground = *draft.ground;
    for_each_corridor_block(rivers, tiles, ground.grid(), ground.window(), context, [&](const CorridorBlock& block) {
        std::vector<NearRiver> near;
        near.reserve(block.covers.size());
        double corridor = 0;
        for (const auto& cover : block.covers) {
            near.emplace_back(rivers[cover.river], sections[cover.river], ledges[cover.river], block, cover.segments,
                              ground);
            corridor = std::max(corridor, rivers[cover.river].widest_corridor());
        }
        const KeptGround::Nearby near_kept = kept.around(block.centre, block.radius, corridor);
        for_each_sample(block.window, [&](int column, int row) { shape_sample(draft, column, row, near, near_kept); });
    });
}

} // namespace

double shaping_reach(double corridor, double step, double cell) {
    return length(Vec2{corridor, averaged_steps * step + averaged_share * corridor}) + step + 2 * cell;
}

Draft shape_corridors(std::span<const Centreline> rivers, const Heightmap& ground, WorldFacts world,
                      const KeptGround& kept, CarveMemory* memory, const Context& context) {
    std::vector<std::vector<Section>> sections(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) {
        const River& river = rivers[i].river();
        const auto work = [&] { return sections_of(rivers[i], ground, world); };
        sections[i] = memory != nullptr ? memory->sections.recall(river.name, {world, river}, work) : work();
    });
    const std::vector<Ledges> ledges = ledges_of(rivers, world.seed);
    Draft draft(ground);
    std::vector<CorridorTile> tiles = corridor_tiles(rivers, ground.grid(), ground.window());
    TileKeys keys;
    if (memory != nullptr) {
        keys = tile_keys(rivers, sections, ledges, kept, tiles, ground.grid());
        std::erase_if(tiles, [&](const CorridorTile& tile) { return memory->restore(tile.window, keys, draft); });
    }
    shape_tiles(draft, tiles, rivers, sections, ledges, kept, context);
    if (memory != nullptr) {
        memory->keep(std::move(keys), tiles, draft);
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
    shape_tiles(draft, tiles, rivers, sections, ledges_of(rivers, world.seed), kept, {});
    return draft;
}

} // namespace headwater
