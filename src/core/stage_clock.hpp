#pragma once

#include <chrono>
#include <ctime>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/context.hpp"

namespace headwater {

struct StageTime {
    std::string stage;
    double seconds = 0;
    double processor_seconds = 0; ///< Of the whole process, on all cores.
};

/// Times a job by its progress: a stage lasts until another is announced.
class StageClock {
  public:
    /// The clock must outlive the context.
    [[nodiscard]] Context watching(Context context);
    /// So far, in the order in which the stages first came.
    [[nodiscard]] const std::vector<StageTime>& times();

  private:
    void settle();

    std::vector<StageTime> times_{{.stage = "Opening the inputs"}};
    std::size_t current_ = 0;
    std::chrono::steady_clock::time_point settled_ = std::chrono::steady_clock::now();
    std::clock_t processor_settled_ = std::clock();
};

} // namespace headwater
