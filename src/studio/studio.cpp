#include "studio/studio.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/parallel.hpp"
#include "headwater/bake.hpp"
#include "studio/globe.hpp"
#include "studio/hex_atlas.hpp"
#include "studio/live_checks.hpp"
#include "studio/place_records.hpp"
#include "studio/refusal.hpp"
#include "studio/riverbeds.hpp"

namespace headwater::studio {
namespace {

constexpr std::chrono::milliseconds pause_before_checks{500};
constexpr std::chrono::milliseconds pause_between_looks{150};
constexpr int most_watched_in_a_disk = 256;

Recipe bare_ground_of(const Recipe& recipe) {
    return {.file = recipe.file,
            .terrain = recipe.terrain,
            .weathering = recipe.weathering,
            .solve = {.seed = recipe.solve.seed}};
}

BackgroundBake::Task baking(const Recipe& recipe) {
    return [recipe](const std::filesystem::path& folder, const Context& context) {
        return bake(recipe, {.out = folder}, context);
    };
}

BackgroundBake::Task exporting(const Recipe& recipe, ExportOptions options) {
    return [recipe, options](const std::filesystem::path& folder, const Context& context) mutable {
        options.out = folder;
        return export_recipe(recipe, options, context).report;
    };
}

} // namespace

Studio::Studio(const std::filesystem::path& file)
    : Site("studio", file.filename().string()), recipe_(file), bake_(board()) {
    follow_recipe();
    for (const auto work : {&Studio::keep_updating, &Studio::keep_checking, &Studio::keep_watching}) {
        threads_.emplace_back(work, this);
    }
}

Studio::~Studio() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
        cancel_update_ = true;
        cancel_checks_ = true;
        bake_.cancel();
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void Studio::read(const std::function<void(const World&)>& reader) const {
    live_.read([&](const LiveState& state) { reader(state.world); });
}

JsonValue Studio::digest() const {
    JsonValue digest;
    live_.read([&](const LiveState& state) { digest = digest_of(state); });
    return digest;
}

JsonValue Studio::disks() const {
    JsonValue records = Site::disks();
    live_.read([&](const LiveState& state) {
        std::vector<const River*> from_disks;
        for (const River& river : state.world.solution.rivers) {
            if (!river.sketch.empty() && std::ranges::count(state.sketches, river.name, &Sketch::name) == 0) {
                from_disks.push_back(&river);
            }
        }
        records = disk_records(state.places, state.forced, from_disks);
    });
    return records;
}

JsonValue Studio::recipe() const {
    const std::scoped_lock lock(mutex_);
    return describe();
}

std::optional<std::filesystem::path> Studio::keep_unsaved() const {
    const std::scoped_lock lock(mutex_);
    return recipe_.keep_unsaved();
}

JsonValue Studio::describe() const {
    const auto& parsed = recipe_.parsed();
    const auto& outside = recipe_.outside();
    JsonValue answer = parsed
                           ? parsed->description()
                           : JsonValue{{"values", nullptr}, {"rivers", JsonValue::array()}, {"min_catchment", nullptr}};
    answer.update({{"revision", recipe_.revision()},
                   {"text", recipe_.text()},
                   {"outside_text", outside ? JsonValue(*outside) : JsonValue()},
                   {"bake_folder", ("out" / recipe_.file().stem()).string()}});
    return answer;
}

JsonValue Studio::perform(const std::string& command, const JsonValue& body) {
    std::unique_lock lock(mutex_);
    try {
        JsonValue answer = command == "terraform" || command == "revert" ? edit_heightmap(command, body, lock)
                                                                         : carry_out(command, body);
        follow_recipe(command == "edit" && !body.value("gesture", JsonValue()).is_null());
        return answer;
    } catch (const std::exception&) {
        follow_recipe(); // A save may have found a conflict.
        throw;
    }
}

JsonValue Studio::carry_out(const std::string& command, const JsonValue& body) {
    JsonValue answer = JsonValue::object();
    if (command == "bake" || command == "export") {
        const auto& parsed = recipe_.parsed();
        if (!parsed) {
            throw Refusal(Refusal::Status::conflict, recipe_.problem());
        }
        bake_.start(command == "bake" ? "bake" : "export", std::filesystem::absolute(recipe_.file()).parent_path(),
                    body.value("folder", ""),
                    command == "bake" ? baking(parsed->recipe()) : exporting(parsed->recipe(), export_asked(body)));
        return answer;
    }
    if (command == "cancel-bake") {
        bake_.cancel();
        return answer;
    }
    if (command == "edit") {
        if (body.value("base", recipe_.revision()) != recipe_.revision()) {
            throw Refusal(Refusal::Status::conflict, "The recipe changed before the edit arrived. Try it again.");
        }
        const JsonValue gesture = body.value("gesture", JsonValue());
        recipe_.edit(body.value("operations", JsonValue()), gesture.is_null() ? "" : json_text(gesture));
    } else if (command == "undo") {
        recipe_.undo();
    } else if (command == "redo") {
        recipe_.redo();
    } else if (command == "save") {
        recipe_.save();
    } else if (command != "resolve") {
        throw Refusal(Refusal::Status::missing, "There is no such call.");
    } else if (body.value("keep", "") == "mine") {
        answer["kept"] = recipe_.keep_mine().filename().string();
    } else if (body.value("keep", "") == "theirs") {
        if (const auto kept = recipe_.keep_theirs()) {
            answer["kept"] = kept->filename().string();
        }
    } else {
        throw InputError(R"(Say which to keep: "mine" or "theirs".)");
    }
    answer.update(describe());
    return answer;
}

TerrainFile Studio::heightmap() const {
    const auto& parsed = recipe_.parsed();
    if (!parsed) {
        throw Refusal(Refusal::Status::conflict, recipe_.problem());
    }
    const auto* file = std::get_if<TerrainFile>(&parsed->recipe().terrain);
    if (file == nullptr) {
        throw Refusal(Refusal::Status::conflict,
                      "This recipe's ground is generated, so it has no heightmap to terraform.");
    }
    return *file;
}

JsonValue Studio::beds() const {
    std::unique_lock lock(mutex_);
    const TerrainFile file = heightmap();
    lock.unlock();
    return describe_beds(file);
}

JsonValue Studio::edit_heightmap(const std::string& command, const JsonValue& body,
                                 std::unique_lock<std::mutex>& lock) {
    const TerrainFile file = heightmap();
    const bool apply = body.value("apply", false);
    const std::uint64_t base = recipe_.revision();
    // A change to the heightmap raises the revision too, so what is applied is what was reported.
    if (apply && (terraforming_ || body.value("base", std::uint64_t{0}) != base)) {
        throw Refusal(Refusal::Status::conflict,
                      "The recipe or its heightmap has changed since the report, so nothing was written. Look again.");
    }
    terraforming_ = terraforming_ || apply;
    JsonValue report;
    std::exception_ptr failure;
    lock.unlock();
    try {
        with_threads(0, [&] { report = edit_beds(file, command, body, apply ? EditMode::apply : EditMode::report); });
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    lock.lock();
    terraforming_ = terraforming_ && !apply;
    if (failure) {
        std::rethrow_exception(failure);
    }
    if (!apply) {
        report["base"] = base;
        return report;
    }
    for (auto& [watched, stamp] : stamps_) {
        stamp = stamp_of(watched);
    }
    recipe_.read_again();
    JsonValue answer = describe();
    answer["report"] = std::move(report);
    return answer;
}

void Studio::follow_recipe(bool dragged) {
    JsonValue news{{"recipe", recipe_.revision()},
                   {"unsaved", recipe_.unsaved()},
                   {"can_undo", recipe_.can_undo()},
                   {"can_redo", recipe_.can_redo()},
                   {"conflict", recipe_.outside().has_value()}};
    if (std::exchange(followed_, recipe_.revision()) != recipe_.revision()) {
        if (const auto& parsed = recipe_.parsed()) {
            next_job_ = Job{parsed->recipe(), followed_, dragged};
            cancel_update_ = true;
            cancel_checks_ = true;
            set_changing(true);
            news.update({{"working", progress_json("Starting", 0)},
                         {"error", nullptr},
                         {"planet", parsed->recipe().planet.has_value()},
                         {"hexes", parsed->recipe().hexes != nullptr}});
            wake_.notify_all();
        } else {
            news["error"] = recipe_.problem();
        }
    }
    board().post(news);
}

void Studio::keep_updating() {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        if (!next_job_) {
            wake_.wait(lock);
            continue;
        }
        const Job job = *std::move(next_job_);
        next_job_.reset();
        cancel_update_ = false;
        updating_ = true;
        lock.unlock();
        JsonValue news = JsonValue::object();
        // In an arena of its own, so that this thread never takes on a long task of the checks or a bake.
        with_threads(0, [&] { news = update(job); });
        lock.lock();
        updating_ = false;
        world_revision_ = drafted_ ? world_revision_ : latest_.revision(); // A draft is not for checking.
        if (job.revision != followed_) {
            news.erase("error");
        }
        if (!next_job_) {
            news["working"] = nullptr;
            set_changing(false);
        }
        board().post(news);
        wake_.notify_all();
    }
}

JsonValue Studio::update(const Job& job) {
    const Context context{
        .on_progress = [this](std::string_view stage,
                              double done) { board().post({{"working", progress_json(stage, done)}}); },
        .cancel = &cancel_update_};
    JsonValue news = JsonValue::object();
    const auto bring_about = [&](const Recipe& recipe) {
        try {
            if (recipe.hexes) {
                news.update(publish_hexes(recipe, context));
            } else {
                news.update(recipe.planet ? publish_planet(recipe, context) : publish(live_.update(recipe, context)));
            }
            return true;
        } catch (const Cancelled&) {
            return false;
        } catch (const std::exception&) {
            news.emplace("error", current_problem());
            return false;
        }
    };
    if (job.dragged && !job.recipe.planet && !job.recipe.hexes) {
        // The next edit does not cancel it, or nothing would show while the pointer keeps moving.
        show_at_once([&] { return live_.draft(job.recipe); });
    }
    if (bring_about(job.recipe)) {
        news["world_recipe"] = job.revision;
    } else if (drafted_ && news.contains("error")) {
        show_at_once([&] { return live_.drop_draft(); });
    } else if (!job.recipe.planet && !job.recipe.hexes && latest_.revision() == 0 && news.contains("error")) {
        bring_about(bare_ground_of(job.recipe)); // There must be something to mend the sketch on.
    }
    return news;
}

void Studio::show_at_once(const std::function<std::optional<LiveChange>()>& step) {
    try {
        if (const std::optional<LiveChange> change = step()) {
            board().post(publish(*change));
        }
    } catch (const std::exception&) {
        return; // The whole update meets the same fault, and tells of it.
    }
}

JsonValue Studio::publish(const LiveChange& change) {
    const bool missed_one = std::exchange(unpublished_, true);
    JsonValue news;
    live_.read([&](const LiveState& state) {
        latest_ = latest_.next(state, missed_one ? LiveChange{.all_ground = true} : change);
        drafted_ = state.draft;
        news = {{"world", latest_.revision()}, {"notices", state.notices}};
    });
    show(latest_);
    unpublished_ = false;
    return news;
}

JsonValue Studio::publish_planet(const Recipe& recipe, const Context& context) {
    std::vector<std::string> notices;
    Context noting = context;
    noting.on_notice = [&](const std::string& text) { notices.push_back(text); };
    show(Globe::of_recipe(recipe, globes_ + 1, noting));
    return {{"globe", ++globes_}, {"notices", notices}};
}

JsonValue Studio::publish_hexes(const Recipe& recipe, const Context& context) {
    std::vector<std::string> notices;
    Context noting = context;
    noting.on_notice = [&](const std::string& text) { notices.push_back(text); };
    show(std::make_shared<HexAtlas>(recipe, atlases_ + 1, noting));
    return {{"hex_map", ++atlases_}, {"notices", notices}};
}

void Studio::keep_checking() {
    std::uint64_t checked = 0;
    std::unique_lock lock(mutex_);
    while (!closing_) {
        if (updating_ || next_job_ || checked == world_revision_) {
            wake_.wait(lock);
            continue;
        }
        cancel_checks_ = false;
        if (wake_.wait_for(lock, pause_before_checks, [this] { return cancel_checks_.load(); })) {
            continue;
        }
        const std::uint64_t revision = world_revision_;
        board().post({{"checking", true}});
        lock.unlock();
        Report report;
        std::string problem;
        try {
            with_threads(0, [&] {
                live_.read([&](const LiveState& state) { report = check_live(state, {.cancel = &cancel_checks_}); });
            });
        } catch (const std::exception&) {
            problem = current_problem();
        }
        lock.lock();
        if (cancel_checks_) {
            board().post({{"checking", false}});
        } else if (checked = revision; problem.empty()) {
            show(report, revision);
        } else {
            board().post({{"checking", false}, {"error", "The checks could not run. " + problem}});
        }
    }
}

std::vector<std::filesystem::path> Studio::watched_files() const {
    std::vector<std::filesystem::path> files;
    live_.read([&](const LiveState& state) { files.assign(state.files.begin() + 1, state.files.end()); });
    const auto& parsed = recipe_.parsed();
    if (!parsed) {
        return files;
    }
    const Recipe& recipe = parsed->recipe();
    if (recipe.planet && recipe.planet->file) {
        files.push_back(*recipe.planet->file);
    }
    if (const HexFile* heights = recipe.hexes ? recipe.hexes->file() : nullptr) {
        files.push_back(heights->file);
    }
    // A disk that cannot be satisfied is in no state's files, and it is the one that the user will mend.
    for (const std::filesystem::path& disk : recipe.disks) {
        std::error_code failed;
        std::filesystem::recursive_directory_iterator entry(disk, failed);
        for (int seen = 0; !failed && entry != end(entry) && seen < most_watched_in_a_disk;
             entry.increment(failed), ++seen) {
            if (entry->path().filename().string().starts_with('.')) {
                entry.disable_recursion_pending(); // An editor's or git's own files.
            } else if (std::error_code gone; entry->is_regular_file(gone)) {
                files.push_back(entry->path());
            }
        }
    }
    return files;
}

void Studio::keep_watching() {
    bool rewritten = false;
    std::unique_lock lock(mutex_);
    while (!wake_.wait_for(lock, pause_between_looks, [this] { return closing_; })) {
        if (terraforming_) {
            continue;
        }
        recipe_.look_at_file();
        bool changing = false;
        for (const auto& file : watched_files()) {
            const FileStamp now = stamp_of(file);
            changing = std::exchange(stamps_.try_emplace(file, now).first->second, now) != now || changing;
        }
        // A file that the recipe names is read again once its writer has paused.
        if (std::exchange(rewritten, changing) && !changing) {
            recipe_.read_again();
        }
        follow_recipe();
    }
}

} // namespace headwater::studio
