#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "io/edit/json.hpp"

namespace headwater::studio {

/// The state that pages wait on. Any thread may use it.
class Board {
  public:
    Board(const std::string& mode, const std::string& name);

    /// Sets these keys together, and wakes the waiting pages if that changes any.
    void post(const JsonValue& keys);
    /// The whole state, once its serial differs from `after` or some time has passed.
    [[nodiscard]] JsonValue state(std::optional<std::uint64_t> after = {}) const;
    /// From now on nothing waits.
    void close();

  private:
    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    JsonValue state_;
    std::uint64_t serial_ = 1;
    bool closed_ = false;
};

/// `stage` and `done`, rounded so that a job does not wake the pages at every call.
[[nodiscard]] JsonValue progress_json(std::string_view stage, double done);

} // namespace headwater::studio
