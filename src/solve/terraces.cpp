#include "solve/terraces.hpp"

#include <limits>

#include "headwater/geometry.hpp"

namespace headwater {

std::vector<double> pulled_taut(std::span<const double> lowest, std::span<const double> highest,
                                std::span<const double> along) {
    struct Bound {
        double slope = 0;
        std::size_t point = 0;
        double level = 0;
    };
    const std::size_t last = along.size() - 1;
    std::vector<double> levels(highest.begin(), highest.end());
    for (std::size_t from = 0; from < last;) {
        const auto bound = [&](std::size_t i, double level) {
            return Bound{(level - levels[from]) / (along[i] - along[from]), i, level};
        };
        // The fan of straight lines from here narrows until it closes; the string bends on the side that closed it.
        Bound under{.slope = -std::numeric_limits<double>::infinity()};
        Bound over{.slope = std::numeric_limits<double>::infinity()};
        bool bends_under = false;
        for (std::size_t i = from + 1; i <= last; ++i) {
            const Bound low = bound(i, i == last ? highest[i] : lowest[i]);
            const Bound high = bound(i, highest[i]);
            bends_under = high.slope < under.slope;
            if (bends_under || low.slope > over.slope) {
                break;
            }
            under = low.slope >= under.slope ? low : under;
            over = high.slope <= over.slope ? high : over;
        }
        const Bound bend = bends_under ? under : over;
        levels[bend.point] = bend.level;
        for (std::size_t i = from + 1; i < bend.point; ++i) {
            levels[i] = mix(levels[from], bend.level, (along[i] - along[from]) / (along[bend.point] - along[from]));
        }
        from = bend.point;
    }
    return levels;
}

} // namespace headwater
