#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "headwater/live.hpp"
#include "studio/water_pieces.hpp"

namespace headwater::studio {

/// One revision of a world as pages get it, less the heights. It shares with the last one all that has not changed.
class Edition {
  public:
    /// Revision 0, with no world.
    Edition() = default;

    [[nodiscard]] Edition next(const LiveState& state, const LiveChange& change) const;
    /// The only revision of a finished bake. `glb` is empty if it has no water.
    [[nodiscard]] static Edition of_bake(const World& world, std::string glb, std::string records);

    struct BakedMesh {
        std::string name;
        std::string glb;
        Vec2 shift; ///< Its own origin, less the world's.
    };
    /// The same for a world that is put together from several bakes.
    [[nodiscard]] static Edition of_bakes(const World& world, std::vector<BakedMesh> meshes, std::string records);

    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// The JSON of what a page lacks that has an earlier revision, or 0 for none.
    [[nodiscard]] std::string changes_since(std::uint64_t since) const;
    /// Throws `Refusal` if there is none of that name.
    [[nodiscard]] const std::string& chunk(const std::string& name) const;

  private:
    template <typename Item> struct Kept {
        std::uint64_t revision = 0;
        Item item;
        std::string json;
    };
    template <typename Item> using KeptItems = std::vector<std::shared_ptr<const Kept<Item>>>;

    template <typename Item> void keep(KeptItems<Item>& kept, const std::vector<Item>& items) const;
    template <typename Item>
    [[nodiscard]] static std::string items_json(const KeptItems<Item>& kept, std::uint64_t since);
    void take_world(const World& world, const LiveChange& change);
    void take_records(std::string records);

    std::uint64_t revision_ = 0;
    Grid grid_;
    std::array<float, 2> height_range_{};
    std::optional<double> sea_level_;
    /// What changed in each of the latest revisions, oldest first. Before those, anything may have.
    std::vector<std::shared_ptr<const std::vector<Window>>> windows_;
    Pieces chunks_;
    std::string shifts_; ///< Members of a JSON object.
    Piece records_;
    KeptItems<River> rivers_;
    KeptItems<Lake> lakes_;
};

} // namespace headwater::studio
