#include <fmt/core.h>

#include "headwater/show.hpp"
#include "io/show/frame.hpp"
#include "io/show/markup.hpp"
#include "io/show/picture.hpp"

namespace headwater {

std::string report_html(const World& world, const Report& report, const Context& context) {
    const Grid frame = show::frame_over(show::extent_of(world.ground.grid(), world.ground.window()), 1400);
    std::string page =
        fmt::format(R"(<!DOCTYPE html><meta charset="utf-8"><h1>{}</h1><img alt="Map" src="{}">)",
                    report.passed() ? "Passed" : "Failed", show::picture_of(world, frame, context).data_uri());
    for (const Check& check : report.checks) {
        page += fmt::format("<h2>{}</h2><p>{}</p>", show::escaped(check.name), show::escaped(check.rule));
        for (const Fault& fault : check.faults) {
            page += fmt::format("<p>{}</p>", show::escaped(describe(fault)));
        }
    }
    return page;
}

} // namespace headwater
