#include "studio/background_bake.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "io/output_folder.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

namespace fs = std::filesystem;

fs::path chosen_folder(const fs::path& base, std::string typed) {
    if (typed.empty() || std::ranges::any_of(typed, [](unsigned char letter) { return letter < ' '; })) {
        throw InputError("Name the folder to write, as in out/valley.");
    }
    if (const char* home = std::getenv("HOME"); home != nullptr && (typed == "~" || typed.starts_with("~/"))) {
        typed.replace(0, 1, home);
    }
    // A ".." after a part that is not there yet would hide the real folder from the test below, so it is resolved
    // twice.
    fs::path folder = fs::weakly_canonical(fs::weakly_canonical(base / typed));
    if (!OutputFolder::is_free_or_ours(folder)) {
        throw InputError(
            fmt::format("{}: it is in use, and is not a bake. Choose a new folder, an empty one or an earlier bake.",
                        folder.string()));
    }
    return folder;
}

std::string outcome_of(const Report& report, const fs::path& folder) {
    const auto failed = std::ranges::count_if(report.checks, [](const Check& check) { return !check.faults.empty(); });
    std::string words = fmt::format("Wrote {}. ", folder.string());
    words += failed == 0 ? "All checks passed." : fmt::format("{} of {} checks failed.", failed, report.checks.size());
    return words;
}

} // namespace

ExportOptions export_asked(const JsonValue& body) {
    const auto index = std::ranges::find(engine_names, body.value("engine", "")) - engine_names.begin();
    if (index == std::ssize(engine_names)) {
        throw InputError("Choose an engine: unreal, unity, godot, beamng or gis.");
    }
    return {.engine = static_cast<Engine>(index), .carve = body.value("carve", false)};
}

BackgroundBake::~BackgroundBake() {
    cancel();
    if (thread_.joinable()) {
        thread_.join();
    }
}

void BackgroundBake::start(const char* job, const fs::path& base, const std::string& folder, Task task) {
    if (running_) {
        throw Refusal(Refusal::Status::conflict, "A bake or an export is running. Wait for it, or cancel it.");
    }
    const fs::path chosen = chosen_folder(base, folder);
    if (thread_.joinable()) {
        thread_.join();
    }
    job_ = job;
    cancel_ = false;
    running_ = true;
    tell("running", chosen, progress_json("Starting", 0), {});
    thread_ = std::thread([this, task = std::move(task), chosen] { run(task, chosen); });
}

void BackgroundBake::tell(const char* status, const fs::path& folder, JsonValue progress, const std::string& message) {
    progress.update({{"job", job_}, {"status", status}, {"folder", folder.string()}, {"message", message}});
    board_->post({{"bake", std::move(progress)}});
}

void BackgroundBake::run(const Task& task, const fs::path& folder) {
    std::vector<std::string> notices;
    const Context context{.on_progress = [&](std::string_view stage,
                                             double done) { tell("running", folder, progress_json(stage, done), {}); },
                          .on_notice = [&](const std::string& text) { notices.push_back(text); },
                          .cancel = &cancel_};
    const char* status = "done";
    std::string message;
    try {
        const Report report = task(folder, context);
        message = outcome_of(report, folder);
        // A bake's own notices are on the page already. Those after them tell of files that were kept.
        const std::size_t shown = std::string_view(job_) == "bake" ? report.notices.size() : 0;
        for (std::size_t i = shown; i < notices.size(); ++i) {
            message += ' ' + notices[i];
        }
    } catch (const Cancelled&) {
        status = "cancelled";
        message = "Cancelled. The folder is as it was.";
    } catch (const std::exception&) {
        status = "failed";
        message = current_problem();
    }
    running_ = false;
    tell(status, folder, progress_json({}, 1), message);
}

} // namespace headwater::studio
