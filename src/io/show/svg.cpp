#include "io/show/svg.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/show/markup.hpp"

namespace headwater::show {

std::string trace(std::span<const Vec2> points) {
    std::string data;
    char command = 'M';
    for (const Vec2 point : points) {
        if (std::isfinite(point.x + point.y)) {
            data += fmt::format("{}{:.1f} {:.1f}", command, point.x, point.y);
            command = 'L';
        } else {
            command = 'M';
        }
    }
    return data;
}

std::string path(std::string_view style, std::string_view data) {
    return data.empty() ? "" : fmt::format("<path class=\"{}\" d=\"{}\"/>\n", style, data);
}

std::string label(std::string_view style, Vec2 at, std::string_view text) {
    return fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", style, at.x, at.y, escaped(text));
}

std::string fault_marker(Vec2 at, std::size_t number) {
    return fmt::format(R"(<a class="fault" href="#fault-{}"><circle cx="{:.1f}" cy="{:.1f}" r="10"/>{}</a>)", number,
                       at.x, at.y, label("middle", at, std::to_string(number)));
}

std::string svg(Vec2 size, std::string_view text, std::string_view content) {
    return fmt::format("<svg viewBox=\"0 0 {:.1f} {:.1f}\" aria-label=\"{}\">{}</svg>\n", size.x, size.y, escaped(text),
                       content);
}

} // namespace headwater::show
