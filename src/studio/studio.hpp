#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "bake/inputs.hpp"
#include "headwater/live.hpp"
#include "studio/background_bake.hpp"
#include "studio/open_recipe.hpp"
#include "studio/site.hpp"

namespace headwater::studio {

/// A recipe under edit, and the world that follows it. Three threads update the world, check it and watch the file.
class Studio final : public Site {
  public:
    /// Throws `InputError` unless the file is a valid recipe.
    explicit Studio(const std::filesystem::path& file);
    ~Studio() override;

    void read(const std::function<void(const World&)>& reader) const override;
    [[nodiscard]] JsonValue digest() const override;
    JsonValue perform(const std::string& command, const JsonValue& body) override;
    [[nodiscard]] JsonValue recipe() const override;
    [[nodiscard]] JsonValue beds() const override;
    [[nodiscard]] JsonValue disks() const override;

    /// The new file that holds the unsaved edits, if there are any.
    [[nodiscard]] std::optional<std::filesystem::path> keep_unsaved() const;

  private:
    struct Job {
        Recipe recipe;
        std::uint64_t revision = 0;
        bool dragged = false;
    };

    // These need `mutex_` held.
    [[nodiscard]] JsonValue describe() const;
    JsonValue carry_out(const std::string& command, const JsonValue& body);
    void follow_recipe(bool dragged = false);
    [[nodiscard]] std::vector<std::filesystem::path> watched_files() const;
    [[nodiscard]] TerrainFile heightmap() const;

    /// It lets go of `lock` while it works on the file.
    JsonValue edit_heightmap(const std::string& command, const JsonValue& body, std::unique_lock<std::mutex>& lock);

    void keep_updating();
    /// These return the keys to post on the board.
    JsonValue update(const Job& job);
    JsonValue publish(const LiveChange& change);
    JsonValue publish_planet(const Recipe& recipe, const Context& context);
    JsonValue publish_hexes(const Recipe& recipe, const Context& context);
    /// Publishes and posts what a step changes, if anything.
    void show_at_once(const std::function<std::optional<LiveChange>()>& step);
    void keep_checking();
    void keep_watching();

    mutable std::mutex mutex_;
    std::condition_variable wake_;
    OpenRecipe recipe_;
    std::uint64_t followed_ = 0; ///< The recipe's revision that was last acted on.
    std::optional<Job> next_job_;
    bool updating_ = false;
    bool closing_ = false;
    std::map<std::filesystem::path, FileStamp> stamps_; ///< Of the files that the recipe names.
    bool terraforming_ = false;                         ///< The heightmap is being written.
    std::uint64_t world_revision_ = 0;
    std::atomic<bool> cancel_update_ = false;
    std::atomic<bool> cancel_checks_ = false;

    LiveBake live_;
    Edition latest_; ///< Only the updating thread uses these five.
    std::uint64_t globes_ = 0;
    std::uint64_t atlases_ = 0;
    bool drafted_ = false;     ///< `latest_` is of a draft.
    bool unpublished_ = false; ///< The live state has changes that `latest_` lacks.
    BackgroundBake bake_;
    std::vector<std::thread> threads_;
};

} // namespace headwater::studio
