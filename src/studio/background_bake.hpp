#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>
#include <thread>

#include "headwater/export.hpp"
#include "studio/board.hpp"

namespace headwater::studio {

/// The engine that the body of a call names. Throws `InputError`.
[[nodiscard]] ExportOptions export_asked(const JsonValue& body);

/// One bake or export at a time, which tells its progress as the board's `bake`. For one thread at a time.
class BackgroundBake {
  public:
    explicit BackgroundBake(Board& board) : board_(&board) {}
    BackgroundBake(const BackgroundBake&) = delete;
    BackgroundBake(BackgroundBake&&) = delete;
    BackgroundBake& operator=(const BackgroundBake&) = delete;
    BackgroundBake& operator=(BackgroundBake&&) = delete;
    ~BackgroundBake();

    using Task = std::function<Report(const std::filesystem::path& folder, const Context& context)>;

    /// `job` is "bake" or "export". `folder` is as the user typed it, from `base`. Throws `InputError` or `Refusal`.
    void start(const char* job, const std::filesystem::path& base, const std::string& folder, Task task);
    void cancel() { cancel_ = true; }

  private:
    void run(const Task& task, const std::filesystem::path& folder);
    void tell(const char* status, const std::filesystem::path& folder, JsonValue progress, const std::string& message);

    Board* board_;
    const char* job_ = "";
    std::atomic<bool> cancel_ = false;
    std::atomic<bool> running_ = false;
    std::thread thread_;
};

} // namespace headwater::studio
