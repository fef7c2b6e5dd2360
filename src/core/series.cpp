#include "core/series.hpp"

#include <algorithm>
#include <cmath>

#include "core/centreline.hpp"
#include "core/maths.hpp"

namespace headwater {
namespace {

Run within(std::span<const double> along, std::size_t i, double radius) {
    Run run{i, i};
    while (run.first > 0 && along[i] - along[run.first - 1] <= radius) {
        --run.first;
    }
    while (run.last + 1 < along.size() && along[run.last + 1] - along[i] <= radius) {
        ++run.last;
    }
    return run;
}

} // namespace

std::vector<double> smoothed(std::span<const double> values, std::span<const double> along,
                             std::span<const double> radius) {
    std::vector<double> result(values.begin(), values.end());
    for (std::size_t i = 1; i + 1 < values.size(); ++i) {
        const double reach = std::min({radius[i], along[i] - along.front(), along.back() - along[i]});
        const Run run = within(along, i, reach);
        double sum = 0;
        double total = 0;
        for (std::size_t j = std::max<std::size_t>(run.first, 1); j <= run.last && j + 1 < values.size(); ++j) {
            const double weight = square(1 - square((along[j] - along[i]) / reach)) * (along[j + 1] - along[j - 1]);
            sum += weight * (values[j] - values[i]);
            total += weight;
        }
        result[i] += total > 0 ? sum / total : 0;
    }
    return result;
}

std::vector<double> lowest_nearby(std::span<const double> values, std::span<const double> along,
                                  std::span<const double> radius) {
    std::vector<double> result(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Run run = within(along, i, radius[i]);
        result[i] = std::ranges::min(values.subspan(run.first, run.last - run.first + 1));
    }
    return result;
}

std::vector<double> without_dips(std::span<const double> values, std::span<const double> along,
                                 std::span<const double> radius) {
    std::vector<double> result(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Run run = within(along, i, radius[i]);
        double before = values[i];
        double after = values[i];
        for (std::size_t j = run.first; j <= run.last; ++j) {
            double& rim = j < i ? before : after;
            rim = values[j] > rim || std::isnan(rim) ? values[j] : rim;
        }
        result[i] = std::fmin(before, after);
    }
    return result;
}

std::vector<double> downward_slopes(std::span<const double> values, std::span<const double> along,
                                    std::span<const double> radius) {
    std::vector<double> result(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double from = std::max(along.front(), along[i] - radius[i]);
        const double to = std::min(along.back(), along[i] + radius[i]);
        result[i] = (interpolate(values, along, from) - interpolate(values, along, to)) / (to - from);
    }
    return result;
}

std::vector<double> scaled(std::span<const double> values, double factor) {
    std::vector<double> result(values.size());
    std::ranges::transform(values, result.begin(), [factor](double value) { return value * factor; });
    return result;
}

double interpolate(std::span<const double> values, std::span<const double> along, double metres) {
    const auto after = static_cast<std::size_t>(std::ranges::upper_bound(along, metres) - along.begin());
    if (after == 0 || after == along.size()) {
        return after == 0 ? values.front() : values.back();
    }
    return mix(values[after - 1], values[after], (metres - along[after - 1]) / (along[after] - along[after - 1]));
}

} // namespace headwater
