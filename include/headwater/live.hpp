#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/disk.hpp"
#include "headwater/recipe.hpp"
#include "headwater/water.hpp"
#include "headwater/world.hpp"

namespace headwater {

/// What `bake` makes of a recipe, in memory.
struct LiveState {
    World world;
    Water water;
    WaterSettings water_settings;
    std::vector<Sketch> sketches; ///< In map points, in the recipe's order. The disks' are not among them.
    SolveSettings settings;       ///< In map points.
    std::vector<std::string> notices;
    std::vector<std::filesystem::path> files; ///< All that it was made from, the recipe first.
    std::vector<FoundPlace> places;           ///< Those of the disks. The solution's named places hold them too.
    std::vector<ForcedOutline> forced;        ///< The disks' patches and hills.
    bool draft = false;                       ///< It is only a likeness. See `LiveBake::draft`.
};

/// Where a state's ground may differ from that of the one before it.
struct LiveChange {
    bool all_ground = false;    ///< Any sample may have changed, and so may the grid.
    std::vector<Window> ground; ///< Otherwise these hold each sample whose old or carved height changed.
};

/// A bake that follows a recipe while it is edited.
class LiveBake {
  public:
    LiveBake();
    LiveBake(const LiveBake&) = delete;
    LiveBake(LiveBake&&) = delete;
    LiveBake& operator=(const LiveBake&) = delete;
    LiveBake& operator=(LiveBake&&) = delete;
    ~LiveBake();

    /// Makes the state what a full bake of `recipe` would give. Call it from one thread at a time, and not inside
    /// `read`. If it throws, as with `InputError` or `Cancelled`, the last good state is untouched.
    LiveChange update(const Recipe& recipe, const Context& context = {});

    /// A quick likeness of `update`, to show while a point is dragged. If `recipe` differs from the last update's only
    /// in the points of one sketch, that stretch of its river is solved, carved and meshed again; tributaries, flows
    /// and crossings wait for the next update. Otherwise, or if the stretch meets a lake, it does nothing.
    std::optional<LiveChange> draft(const Recipe& recipe, const Context& context = {});
    /// Goes back from a draft to the last update's state. Otherwise it does nothing.
    std::optional<LiveChange> drop_draft();

    /// Calls `reader` with the last good state, unless there is none yet. Any threads may read at once, also during
    /// an update, which shuts them out only while it commits.
    void read(const std::function<void(const LiveState&)>& reader) const;

  private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace headwater
