#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/show/markup.hpp"
#include "io/show/page.hpp"

namespace headwater::show {
namespace {

constexpr std::size_t most_listed = 100;

std::string fault_table(const Check& check, std::span<const Listed> listed) {
    std::string rows;
    std::size_t shown = 0;
    for (const Listed& item : listed) {
        if (item.check == &check) {
            const Fault& fault = *item.fault;
            rows += row_of({fmt::format(R"(<span class="disc" id="fault-{0}">{0}</span>)", item.number),
                            escaped(fault.river), fault.river.empty() ? "" : number(fault.distance) + "&nbsp;m",
                            fmt::format("{:.1f},&nbsp;{:.1f}", fault.at.x, fault.at.y), escaped(fault.what)});
            ++shown;
        }
    }
    if (shown == 0) {
        return "";
    }
    const std::string cut_short =
        shown < check.faults.size() ? fmt::format("<p>These are the {} largest. report.json has all.</p>", shown) : "";
    return fmt::format(R"({}<div class="scroll"><table>{}{}</table></div>)", cut_short,
                       row_of({"No.", "River", "From source", "At (x, y)", "Fault"}, "th"), rows);
}

} // namespace

std::vector<Listed> listed_faults(const Report& report) {
    std::vector<Listed> listed;
    for (const Check& check : report.checks) {
        std::vector<std::size_t> order(check.faults.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return std::abs(check.faults[i].size); });
        order.resize(std::min(order.size(), most_listed));
        std::ranges::sort(order);
        for (const std::size_t i : order) {
            listed.push_back({.number = listed.size() + 1, .check = &check, .fault = &check.faults[i]});
        }
    }
    return listed;
}

std::string checks_part(const Report& report, std::span<const Listed> listed) {
    std::string part;
    std::size_t place = 0;
    for (const Check& check : report.checks) {
        const bool passed = check.faults.empty();
        part += fmt::format(R"(<div class="check" id="check-{}"><span class="verdict {}">{}</span><h3>{}</h3>)"
                            "<small>{} measured</small><p>{}</p>{}</div>\n",
                            ++place, passed ? "passed" : "failed",
                            passed ? "passed" : counted(check.faults.size(), "fault"), escaped(check.name),
                            counted(check.looked_at, "place"), escaped(check.rule), fault_table(check, listed));
    }
    return part;
}

} // namespace headwater::show
