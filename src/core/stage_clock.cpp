#include "core/stage_clock.hpp"

#include <algorithm>
#include <utility>

namespace headwater {

Context StageClock::watching(Context context) {
    context.on_progress = [this, onward = std::move(context.on_progress)](std::string_view stage, double done) {
        if (stage != times_[current_].stage) {
            settle();
            current_ = static_cast<std::size_t>(std::ranges::find(times_, stage, &StageTime::stage) - times_.begin());
            if (current_ == times_.size()) {
                times_.push_back({.stage = std::string(stage)});
            }
        }
        if (onward) {
            onward(stage, done);
        }
    };
    return context;
}

const std::vector<StageTime>& StageClock::times() {
    settle();
    return times_;
}

void StageClock::settle() {
    const auto before = std::exchange(settled_, std::chrono::steady_clock::now());
    const std::clock_t processor_before = std::exchange(processor_settled_, std::clock());
    times_[current_].seconds += std::chrono::duration<double>(settled_ - before).count();
    times_[current_].processor_seconds += static_cast<double>(processor_settled_ - processor_before) / CLOCKS_PER_SEC;
}

} // namespace headwater
