#include "io/show/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace headwater::show {

std::string escaped(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    std::string markup;
    for (const char character : text) {
        if (special.find(character) == std::string_view::npos) {
            markup += character;
        } else {
            markup += fmt::format("&#{};", static_cast<int>(character));
        }
    }
    return markup;
}

std::string number(double value, int decimals) {
    std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
    for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return value < 0 && digits.find_first_not_of("0.") != std::string::npos ? "−" + digits : digits;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", number(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

std::string length_text(double metres) {
    return metres < 999.5 ? number(metres) + "&nbsp;m" : number(metres / 1000, 2) + "&nbsp;km";
}

std::string section(std::string_view id, std::string_view heading, std::string_view content) {
    return fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, heading, content);
}

std::string tiles(std::string_view content) { return fmt::format(R"(<div class="tiles">{}</div>)", content); }

std::string volume_text(double volume) { return number(volume) + "&nbsp;m³"; }

std::string metres_text(double metres, int decimals) { return number(metres, decimals) + "&nbsp;m"; }

std::string area_text(double area) {
    return area < 1e5 ? number(area) + "&nbsp;m²" : number(area / 1e6, 2) + "&nbsp;km²";
}

std::string flow_text(double discharge) {
    // Three figures, since a network's flows span many powers of ten.
    int decimals = 0;
    for (const double limit : {100.0, 10.0, 1.0, 0.1}) {
        decimals += discharge > 0 && discharge < limit ? 1 : 0;
    }
    return number(discharge, decimals) + "&nbsp;m³/s";
}

std::string row_of(std::initializer_list<std::string_view> cells, std::string_view cell) {
    std::string row = "<tr>";
    for (const std::string_view content : cells) {
        row += fmt::format("<{0}>{1}</{0}>", cell, content);
    }
    return row + "</tr>\n";
}

std::string tile(std::string_view value, std::string_view label) {
    return fmt::format("<div><b>{}</b>{}</div>", value, label);
}

std::string key(std::string_view style, std::string_view label) {
    // The box's outline lies outside the swatch, so a line's style shows as a line and an area's as a block.
    return fmt::format(R"(<span><svg viewBox="0 0 22 10"><path class="{}" d="M-9-9H31V19H-9ZM0 5H22"/></svg>{}</span>)",
                       style, label);
}

std::string figure(std::string_view content, std::string_view legend) {
    return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", content, legend);
}

} // namespace headwater::show
