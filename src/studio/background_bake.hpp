#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <thread>

#include "headwater/recipe.hpp"
#include "studio/board.hpp"

namespace headwater::studio {

/// One bake at a time, which tells its progress as the board's `bake`. For one thread at a time.
class BackgroundBake {
  public:
    explicit BackgroundBake(Board& board) : board_(&board) {}
    BackgroundBake(const BackgroundBake&) = delete;
    BackgroundBake(BackgroundBake&&) = delete;
    BackgroundBake& operator=(const BackgroundBake&) = delete;
    BackgroundBake& operator=(BackgroundBake&&) = delete;
    ~BackgroundBake();

    /// `folder` is as the user typed it, relative to the recipe. Throws `InputError` or `Refusal`.
    void start(const Recipe& recipe, const std::string& folder);
    void cancel() { cancel_ = true; }

  private:
    void run(const Recipe& recipe, const std::filesystem::path& folder);
    void tell(const char* status, const std::filesystem::path& folder, JsonValue progress, const std::string& message);

    Board* board_;
    std::atomic<bool> cancel_ = false;
    std::atomic<bool> running_ = false;
    std::thread thread_;
};

} // namespace headwater::studio
