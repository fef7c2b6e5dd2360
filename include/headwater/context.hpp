#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>

#include "headwater/error.hpp"

namespace headwater {

/// How a long job talks to its caller. Every member is optional.
struct Context {
    /// The stage's name and its share done, 0 to 1. Calls may come from any thread, one at a time.
    std::function<void(std::string_view stage, double done)> on_progress;
    /// A decision taken on the user's behalf. Called on the caller's thread, in a repeatable order.
    std::function<void(const std::string& text)> on_notice;
    /// Set it from any thread or a signal handler, and the job throws `Cancelled`.
    const std::atomic<bool>* cancel = nullptr;

    void check_cancel() const {
        if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) {
            throw Cancelled();
        }
    }
    void progress(std::string_view stage, double done) const {
        check_cancel();
        if (on_progress) {
            on_progress(stage, done);
        }
    }
    void notice(const std::string& text) const {
        if (on_notice) {
            on_notice(text);
        }
    }
};

} // namespace headwater
