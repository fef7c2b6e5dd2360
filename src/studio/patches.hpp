#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "headwater/live.hpp"
#include "studio/board.hpp"

namespace headwater::studio {

class Site;

/// A checked world that never changes.
[[nodiscard]] std::shared_ptr<Site> patch_site(const std::string& name, LiveState state, const Context& context);

/// The latest patches that pages have asked of a planet or a hex map, each a site of its own, held in memory. One is
/// made at a time, and tells its progress as the board's `patch`. Any thread may use it.
class Patches {
  public:
    using Make = std::function<std::shared_ptr<Site>(const Context&)>;

    explicit Patches(Board& board) : board_(&board) {}
    Patches(const Patches&) = delete;
    Patches(Patches&&) = delete;
    Patches& operator=(const Patches&) = delete;
    Patches& operator=(Patches&&) = delete;
    ~Patches() { close(); }

    /// Drops any that is under way, and returns the new one's number.
    std::uint64_t start(Make make);
    /// Throws `Refusal` unless it is finished and still held.
    [[nodiscard]] std::shared_ptr<Site> site(std::uint64_t number) const;
    /// From now on no page waits on any of them.
    void close();

  private:
    void stop();
    void run(std::uint64_t number, const Make& make);

    Board* board_;
    std::mutex starting_mutex_;
    std::uint64_t started_ = 0;
    std::atomic<bool> cancel_ = false;
    std::thread thread_;

    mutable std::mutex held_mutex_;
    std::map<std::uint64_t, std::shared_ptr<Site>> held_;
};

} // namespace headwater::studio
