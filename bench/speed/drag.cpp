#include <stdexcept>
#include <vector>

#include "core/stage_clock.hpp"
#include "headwater/bake.hpp"
#include "headwater/live.hpp"
#include "jobs.hpp"
#include "studio/edition.hpp"

namespace headwater::bench {

nlohmann::json time_drags(const std::filesystem::path& recipe_file, const std::filesystem::path& folder) {
    Recipe recipe = read_recipe(recipe_file);
    std::get<ReliefSettings>(recipe.terrain).cell_size = 1;
    RiverRecipe& river = recipe.rivers.at(0);
    river.valley = river.sketch.points; // As the studio sets it.
    LiveBake live;
    studio::Edition edition;
    const auto publish = [&](const LiveChange& change, const Context& context) {
        context.progress("Encoding the chunks", 0);
        live.read([&](const LiveState& state) { edition = edition.next(state, change); });
    };
    publish(live.update(recipe), {});
    StageClock clock;
    const Context watched = clock.watching({});
    std::vector<double> drafts;
    std::vector<double> updates;
    for (std::size_t i = 0; i < river.sketch.points.size(); ++i) {
        river.sketch.points[i].x += i % 2 == 0 ? 100 : -100;
        bool drafted = false;
        const double draft = seconds_for([&] {
            if (const std::optional<LiveChange> change = live.draft(recipe, watched)) {
                publish(*change, watched);
                drafted = true;
            }
        });
        watched.progress("The whole update after it", 0);
        updates.push_back(draft + seconds_for([&] { publish(live.update(recipe), {}); }));
        drafts.push_back(drafted ? draft : updates.back());
        watched.progress("Opening the inputs", 0);
    }
    nlohmann::json stages;
    for (const StageTime& time : clock.times()) {
        stages.push_back({time.stage, time.seconds, time.processor_seconds});
    }
    const double full = seconds_for([&] { (void)bake(recipe, {.out = folder}); });
    const World baked = open_world(folder);
    live.read([&](const LiveState& state) {
        if (hash_of(state.world.ground) != hash_of(baked.ground) || state.world.solution != baked.solution ||
            state.water != build_water(baked.ground, baked.solution, recipe.water)) {
            throw std::runtime_error("the drags end with another world than the full bake's");
        }
    });
    return {{"drafts", drafts}, {"updates", updates}, {"stages", stages}, {"bake", full}};
}

} // namespace headwater::bench
