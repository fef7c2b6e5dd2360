#include "verify/water/flaws.hpp"

#include <fmt/core.h>

#include "verify/sites.hpp"

namespace headwater::water_checks {

void tell(Check& check, const Inspection& inspection, std::span<const Flaw> flaws, const Telling& telling) {
    constexpr double least_gap = 10;
    std::vector<Vec2> points(flaws.size());
    std::ranges::transform(flaws, points.begin(), &Flaw::at);
    for (const auto& site : sites_of(points, std::max({least_gap, 2 * inspection.grid->cell(), telling.spacing}))) {
        Flaw worst = flaws[site.front()];
        double sum = 0;
        Box box;
        for (const std::size_t i : site) {
            worst = flaws[i].size > worst.size ? flaws[i] : worst;
            sum += flaws[i].size;
            box.include(flaws[i].at);
        }
        const double size = telling.summed ? sum : worst.size;
        std::string what = fmt::format(fmt::runtime(telling.wording), size);
        if (const double across = distance(box.low, box.high); across >= 1) {
            what += fmt::format(", over {:.0f} m", across);
        }
        check.faults.push_back(fault_at(worst.at, inspection, size, std::string(telling.unit), what));
    }
}

} // namespace headwater::water_checks
