#include "ground/noise.hpp"

#include <hwy/targets.h>

#include <vector>

#include "jobs.hpp"

namespace headwater::bench {

nlohmann::json time_noise() {
    constexpr int side = 8193;
    constexpr int rows = 1024;
    std::vector<Vec2> points(side);
    std::vector<float> values(side);
    nlohmann::json targets;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        const double seconds = seconds_for([&] {
            for (int row = 0; row < rows; ++row) {
                for (std::size_t i = 0; i < points.size(); ++i) {
                    points[i] = {static_cast<double>(i), static_cast<double>(row)};
                }
                sample_noise({.seed = 1, .size = 2048, .octaves = 8}, points, values);
            }
        });
        targets.push_back({{"name", hwy::TargetName(target)}, {"samples_a_second", side * rows / seconds}});
    }
    return targets;
}

} // namespace headwater::bench
