#include "io/hexes/paper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "io/show/frame.hpp"
#include "io/show/image.hpp"
#include "io/show/markup.hpp"
#include "io/show/svg.hpp"
#include "water/shores.hpp"

namespace headwater::paper {
namespace {

constexpr std::string_view sheet_style = R"(<style>
path { fill: none; fill-rule: evenodd; stroke-linecap: round; stroke-linejoin: round }
text { font: 26px "Source Sans 3", "Segoe UI", "Helvetica Neue", Arial, sans-serif; fill: #26221c }
.title { font: bold 78px Palatino, "Palatino Linotype", Georgia, serif }
.subtitle { font-size: 30px; fill: #57503f }
.heading { font-size: 22px; font-weight: bold; fill: #57503f }
.mid, .side, .code, .spot, .level, .name, .node { text-anchor: middle }
.end { text-anchor: end }
.small { font-size: 22px }
.side { font-size: 32px }
.level, .name, .spot { stroke: #fff; stroke-opacity: 0.7; stroke-width: 5; stroke-linejoin: round; paint-order: stroke }
.code { font-size: inherit; fill: #4a453c }
.spot { font-size: inherit; font-weight: bold }
.level { font-size: 19px; font-style: italic; fill: #6f4a1e }
.name { font: italic 32px Palatino, "Palatino Linotype", Georgia, serif; fill: #123f6e }
.node { font-size: 22px; font-weight: bold; fill: #123f6e }
.disc { fill: #fff; stroke: #123f6e; stroke-width: 2.5 }
.shadow { fill: #3b2f1a; fill-opacity: 0.09 }
.contour { stroke: #8a6431; stroke-width: 1; stroke-opacity: 0.65 }
.index { stroke: #8a6431; stroke-width: 2.2; stroke-opacity: 0.85 }
.grid { stroke: #26221c; stroke-width: 1.5; stroke-opacity: 0.45 }
.rim { stroke: #26221c; stroke-width: 6 }
.rule { stroke: #26221c; stroke-width: 2 }
.ink { fill: #26221c }
.river { stroke: #1b5c9e }
.arrow { fill: #1b5c9e }
.fall { stroke: #26221c; stroke-width: 5; stroke-linecap: butt }
.lake { fill: #b9dcf2 }
.sea { fill: #a9cfe8 }
.ripples { fill: url(#ripples); stroke: #1b5c9e; stroke-width: 3 }
.waves { fill: url(#waves); stroke: #123f6e; stroke-width: 3.5 }
</style>
<defs>
<pattern id="ripples" width="24" height="12" patternUnits="userSpaceOnUse"><path d="M0 6H24" stroke="#1b5c9e" stroke-opacity="0.4" stroke-width="1.3"/></pattern>
<pattern id="waves" width="72" height="48" patternUnits="userSpaceOnUse"><path d="M3 12q7-7 14 0t14 0M39 36q7-7 14 0t14 0" stroke="#123f6e" stroke-opacity="0.4" stroke-width="1.6"/></pattern>
</defs>
)";

double full_stroke(double discharge) { return 9 * power(std::max(discharge, 1e-6), 0.36); }

std::string box_path(Vec2 corner, Vec2 size) {
    return fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}h{:.1f}Z", corner.x, corner.y, size.x, size.y, -size.x);
}

/// In runs of one width.
std::string drawn_river(const River& river, const Placing& place, double reach, double boldness) {
    std::string markup;
    std::vector<Vec2> run;
    double stroke = 0;
    const auto finish = [&] {
        markup += run.size() > 1 ? river_line(place.line(run), stroke) : "";
        run.clear();
    };
    for (const Station& station : river.stations) {
        if (distance(station.at, place.middle) > reach) {
            finish();
            continue;
        }
        const double wanted =
            std::round(2 * std::max(river_stroke(station.discharge, boldness), station.width * place.scale)) / 2;
        run.push_back(station.at);
        if (wanted != stroke) {
            finish();
            run.push_back(station.at);
            stroke = wanted;
        }
    }
    finish();
    return markup;
}

std::string tint_key(const Legend& about, Vec2 at) {
    constexpr double width = 700;
    constexpr std::size_t most_labels = 7;
    const std::size_t bands = about.levels.size() - 1;
    const double step = width / static_cast<double>(bands);
    std::string markup = show::label("heading", at, about.heights_title);
    for (std::size_t i = 0; i <= bands; ++i) {
        const Vec2 corner = at + Vec2{step * static_cast<double>(i), 18};
        if (i < bands) {
            markup += fmt::format(R"(<path class="contour" style="fill:{}" d="{}"/>)",
                                  tint_of((about.levels[i] + about.levels[i + 1]) / 2, about.land),
                                  box_path(corner, {step, 36}));
        }
        if (i % (bands / most_labels + 1) == 0) {
            markup += show::label("mid small", corner + Vec2{0, 64}, show::number(about.levels[i]));
        }
    }
    return markup;
}

std::string water_key(const Legend& about, Vec2 at) {
    std::string markup = show::label("heading", at, "Rivers, m³/s");
    const double largest = show::round_step(std::max(about.most_discharge, 1.0));
    for (const double discharge : {largest / 100, largest / 10, largest}) {
        markup += river_line(fmt::format("M{} {}h80", at.x + 12, at.y + 36), river_stroke(discharge, about.boldness));
        markup += show::label("mid small", at + Vec2{52, 82}, fmt::format("{:g}", discharge));
        at.x += 130;
    }
    at.x += 30;
    markup += show::label("heading", at, "Lake") + lake_area(box_path(at + Vec2{0, 18}, {90, 50}));
    at.x += 130;
    markup += show::label("heading", at, "Sea") + sea_area(box_path(at + Vec2{0, 18}, {90, 50}));
    return markup;
}

std::string scale_key(double scale, Vec2 at) {
    constexpr double room = 700;
    constexpr int parts = 5;
    const double metres = show::round_step(room / scale);
    const double part = metres * scale / parts;
    std::string markup = show::path("rule", box_path(at, {parts * part, 12}));
    for (int i = 0; i < parts; i += 2) {
        markup += show::path("ink", box_path(at + Vec2{i * part, 0}, {part, 12}));
    }
    return markup + show::label("small", at + Vec2{parts * part + 16, 14},
                                fmt::format("{}. On A4, 1 : {}", metres_words(metres), show::number(10'000 / scale)));
}

} // namespace

std::string Placing::line(std::span<const Vec2> points) const {
    constexpr double within = 0.4;
    constexpr std::size_t longest_chord = 32;
    std::vector<Vec2> placed(points.size());
    std::ranges::transform(points, placed.begin(), *this);
    return show::trace(simplified(placed, within, longest_chord));
}

std::string page(std::string_view title, std::string_view subtitle, std::string_view content) {
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" viewBox="0 0 {} {}">
<title>{}</title>
{}<rect width="100%" height="100%" fill="#fff"/>
{}{}
{}
</svg>
)",
                       page_size.x, page_size.y, show::escaped(title), sheet_style,
                       show::label("title", {page_margin, 185}, title),
                       show::label("subtitle", {page_margin, 236}, subtitle), content);
}

std::string label_along(std::string_view style, Vec2 at, Vec2 direction, std::string_view text) {
    const Vec2 along = unit(direction.x < 0 ? direction * -1 : direction);
    return fmt::format(
        R"svg(<text class="{}" dy="0.35em" transform="matrix({:.3f} {:.3f} {:.3f} {:.3f} {:.1f} {:.1f})">{}</text>)svg",
        style, along.x, along.y, -along.y, along.x, at.x, at.y, show::escaped(text));
}

std::string hex_words(Hex hex, std::optional<HexOffset> offset, const HexLayout& layout) {
    if (!offset) {
        return fmt::format("{},{}", hex.q, hex.r);
    }
    const auto [column, row] = column_and_row(hex, *offset, layout);
    return fmt::format("{},{} (column {}, row {})", hex.q, hex.r, column, row);
}

std::string metres_words(double metres) {
    return metres < 1000 ? fmt::format("{:.3g} m", metres) : fmt::format("{:g} km", std::round(metres / 10) / 100);
}

std::string flow_words(double discharge) {
    return discharge < 99.5 ? fmt::format("{:.2g} m³/s", discharge) : show::number(discharge) + " m³/s";
}

std::string tint_of(double height, std::array<double, 2> land) {
    constexpr std::array<show::Colour, 5> stops{
        {{236, 248, 222}, {238, 241, 204}, {243, 229, 186}, {234, 208, 168}, {216, 188, 162}}};
    constexpr double least_range = 20;
    const double range = std::max(land[1] - land[0], least_range);
    // Valleys lie under the lowest hex, and hills over the highest.
    const show::Colour colour = show::ramp(stops, (height - land[0] + 0.1 * range) / (1.25 * range));
    return fmt::format("#{:02x}{:02x}{:02x}", std::lround(colour.red), std::lround(colour.green),
                       std::lround(colour.blue));
}

std::string lake_area(std::string_view data) { return show::path("lake", data) + show::path("ripples", data); }
std::string sea_area(std::string_view data) { return show::path("sea", data) + show::path("waves", data); }

double river_stroke(double discharge, double boldness) {
    return std::clamp(boldness * full_stroke(discharge), 2.5 * std::sqrt(boldness), 40.0);
}

double boldness_for(double discharge, double stroke) { return std::min(1.0, stroke / full_stroke(discharge)); }

std::string river_line(std::string_view data, double stroke) {
    return fmt::format("<path class=\"river\" stroke-width=\"{:.1f}\" d=\"{}\"/>\n", stroke, data);
}

std::string inland_water(const Solution& water, const Placing& place, double reach, double boldness) {
    std::string markup;
    for (const River& river : water.rivers) {
        markup += drawn_river(river, place, reach, boldness);
    }
    for (const Lake& lake : water.lakes) {
        std::string data = place.ring(lake.outline);
        for (const Ring& island : lake.islands) {
            data += place.ring(island);
        }
        markup += lake_area(data);
    }
    return markup;
}

std::string legend(const Legend& about, double top) {
    const Vec2 north{page_size.x - page_margin - 30, 120};
    return tint_key(about, {page_margin, top + 22}) + water_key(about, {page_margin + 810, top + 22}) +
           scale_key(about.scale, {page_margin, top + 145}) +
           show::path("rule", fmt::format("M{} {}l22 84l-22-18l-22 18Z", north.x, north.y + 40)) +
           show::path("ink", fmt::format("M{} {}v66l-22 18Z", north.x, north.y + 40)) +
           show::label("side", north + Vec2{0, 28}, "N");
}

} // namespace headwater::paper
