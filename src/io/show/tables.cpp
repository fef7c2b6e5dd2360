#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "io/show/markup.hpp"
#include "io/show/page.hpp"

namespace headwater::show {
namespace {

constexpr std::size_t most_rivers = 500;
constexpr std::size_t most_rows = 100;

struct Table {
    std::string_view noun;
    std::string_view largest; ///< What comes first: "longest".
    std::size_t most = most_rows;
    std::string headings;
    std::string_view whole_list = "report.json";
};

/// The largest items by `size`, each as the `row` that it gives.
template <typename Items, typename Size, typename Row>
std::string table_of(const Table& table, const Items& items, const Size& size, const Row& row) {
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return std::invoke(size, items[i]); });
    std::string note;
    if (order.size() > table.most) {
        note = fmt::format("<p>These are the {} {}. {} has all {}.</p>", table.most, table.largest, table.whole_list,
                           counted(order.size(), table.noun));
        order.resize(table.most);
    }
    std::string rows = table.headings;
    for (const std::size_t i : order) {
        rows += row(items[i]);
    }
    return fmt::format(R"({}<div class="scroll long" tabindex="0"><table>{}</table></div>)", note, rows);
}

std::string total_text(const Series& volumes) {
    return volume_text(std::accumulate(volumes.begin(), volumes.end(), 0.0));
}

std::string ending_of(const Mouth& mouth) {
    if (mouth.into == Mouth::Into::sea) {
        return "in the sea";
    }
    if (!mouth.name.empty()) {
        return "in " + escaped(mouth.name);
    }
    return mouth.into == Mouth::Into::edge ? "at the edge" : "on the map";
}

std::string lake_table(const std::vector<LakeFigures>& lakes) {
    const Table table{.noun = "lake",
                      .largest = "largest",
                      .headings =
                          row_of({"Lake", "Level", "Area", "Deepest", "Volume", "Rivers bring", "Outflow"}, "th")};
    return table_of(table, lakes, &LakeFigures::area, [](const LakeFigures& lake) {
        return row_of({escaped(lake.name), metres_text(lake.level, 2), area_text(lake.area),
                       metres_text(lake.max_depth, 1), volume_text(lake.volume), flow_text(lake.inflow),
                       lake.outflow > 0 ? flow_text(lake.outflow) : "none"});
    });
}

std::string junction_table(const std::vector<JunctionFigures>& junctions) {
    const Table table{.noun = "junction",
                      .largest = "largest tributaries",
                      .headings = row_of({"Tributary", "Trunk", "Along it", "Tributary's level", "Trunk's level",
                                          "Angle", "Flow above", "Tributary's flow", "Flow below"},
                                         "th")};
    return table_of(table, junctions, &JunctionFigures::tributary_flow, [](const JunctionFigures& junction) {
        return row_of({escaped(junction.tributary), escaped(junction.trunk), length_text(junction.distance),
                       metres_text(junction.tributary_level, 2), metres_text(junction.trunk_level, 2),
                       number(junction.angle) + "°", flow_text(junction.flow_above), flow_text(junction.tributary_flow),
                       flow_text(junction.flow_below)});
    });
}

std::string mouth_table(const std::vector<MouthFigures>& mouths) {
    const Table table{.noun = "mouth",
                      .largest = "largest",
                      .headings = row_of({"River", "Ends", "x", "y", "Level", "Width", "Flow"}, "th")};
    return table_of(table, mouths, &MouthFigures::discharge, [](const MouthFigures& mouth) {
        return row_of({escaped(mouth.river), ending_of(mouth.into), number(mouth.at.x), number(mouth.at.y),
                       metres_text(mouth.level, 2), metres_text(mouth.width, 1), flow_text(mouth.discharge)});
    });
}

} // namespace

std::string rivers_part(std::span<const Centreline> rivers, std::span<const Earthworks> earthworks,
                        std::span<const Study> studies) {
    if (rivers.empty()) {
        return "<p>This world has no river.</p>";
    }
    const auto row = [&](const Centreline& line) {
        const River& river = line.river();
        const Earthworks& moved = earthworks[static_cast<std::size_t>(&line - rivers.data())];
        const auto study = std::ranges::find(studies, &line, &Study::line);
        const std::string name = study == studies.end() ? escaped(river.name)
                                                        : fmt::format(R"(<a href="#river-{}">{}</a>)",
                                                                      study - studies.begin() + 1, escaped(river.name));
        return row_of({name, length_text(line.line().length()),
                       metres_text(river.stations.front().surface - river.stations.back().surface, 1),
                       metres_text(line.widest(), 1), flow_text(river.stations.back().discharge), total_text(moved.cut),
                       total_text(moved.fill), ending_of(river.mouth), thumbnail_profile(line)});
    };
    const std::string cut_short =
        studies.size() < rivers.size()
            ? fmt::format("<p>{} are shown in full: first those with faults, then the longest.</p>", studies.size())
            : "";
    const Table table{
        .noun = "river",
        .largest = "longest",
        .most = most_rivers,
        .headings = row_of({"River", "Length", "Fall", "Widest", "Flow", "Cut", "Fill", "Ends", "Long profile"}, "th")};
    return cut_short + table_of(table, rivers, [](const Centreline& line) { return line.line().length(); }, row);
}

std::string crossings_part(const Solution& solution) {
    const Table table{.noun = "crossing",
                      .largest = "longest",
                      .headings =
                          row_of({"Road", "Over", "Kind", "x", "y", "Span", "Water", "Deck", "Clearance"}, "th"),
                      .whole_list = "rivers.json"};
    return table_of(table, solution.crossings, &RoadCrossing::span, [](const RoadCrossing& crossing) {
        return row_of({escaped(crossing.road), crossing.water.empty() ? "the sea" : escaped(crossing.water),
                       name_of(crossing.kind), number(crossing.at.x), number(crossing.at.y),
                       metres_text(crossing.span, 1), metres_text(crossing.at.z, 2), metres_text(crossing.deck, 2),
                       metres_text(crossing.clearance, 2)});
    });
}

std::string network_part(const Solution& solution, const Figures& figures) {
    const NetworkFigures& network = figures.network;
    std::string summary = tile(length_text(network.length), "in " + counted(solution.rivers.size(), "river")) +
                          tile(flow_text(network.outflow), "leaves by rivers");
    std::string tables;
    if (!figures.lakes.empty()) {
        summary += tile(area_text(figures.lake_area()), "in " + counted(figures.lakes.size(), "lake"));
        tables += "<h3>Lakes</h3>" + lake_table(figures.lakes);
    }
    if (!network.junctions.empty()) {
        summary += tile(number(static_cast<double>(network.junctions.size())),
                        network.junctions.size() == 1 ? "junction" : "junctions");
        tables += "<h3>Junctions</h3>" + junction_table(network.junctions);
    }
    if (!network.mouths.empty()) {
        tables += "<h3>Mouths</h3>" + mouth_table(network.mouths);
    }
    if (solution.sea_level) {
        summary += tile(metres_text(*solution.sea_level, 2), "sea level");
    }
    return tiles(summary) + tables;
}

} // namespace headwater::show
