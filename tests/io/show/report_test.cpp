#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string>

#include "headwater/show.hpp"
#include "io/show/markup.hpp"
#include "io/show/page.hpp"
#include "io/show/worlds.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

std::size_t count_of(const std::string& page, const std::string& piece) {
    std::size_t count = 0;
    for (std::size_t at = page.find(piece); at != std::string::npos; at = page.find(piece, at + 1)) {
        ++count;
    }
    return count;
}

Report report_with(int faults, const std::string& text = "brook") {
    Report report{.checks = {{.name = text, .rule = text, .looked_at = 1200}},
                  .figures = {.rivers = {{.name = text, .length = 144, .length_by_kind = {128, 0, 0, 0, 0, 0, 16}}},
                              .cut = 1234.5},
                  .notices = {text}};
    for (int i = 1; i <= faults; ++i) {
        report.checks[0].faults.push_back({.river = text,
                                           .distance = i % 100 + 8.0,
                                           .at = {i % 100 + 0.0, 32},
                                           .size = i + 0.0,
                                           .unit = "m",
                                           .what = text + " is off by " + std::to_string(i) + "."});
    }
    return report;
}

TEST(ReportHtml, HoldsEveryPartAndNeedsNoOtherFile) {
    const std::string page = report_html(channel_world(), report_with(0));
    for (const char* part : {"Every check passed", "Notices", "class=\"sketch\"", "Long profile", "Velocity",
                             "Largest cut", "Map of cut and fill", "1,200 places"}) {
        EXPECT_GT(count_of(page, part), 0U) << part;
    }
    EXPECT_EQ(count_of(page, "href="), count_of(page, "href=\"#") + count_of(page, "href=\"data:"));
    for (const char* banned : {"<script", " src=", "url(", "@import", "nan ", "nan\"", "inf ", "inf\""}) {
        EXPECT_EQ(count_of(page, banned), 0U) << banned;
    }
}

TEST(ReportHtml, KeepsTheUsersTextAsText) {
    const std::string text = "<script>\"a\" & 'b' {}</svg>";
    World world = channel_world();
    world.solution.rivers[0].name = text;
    world.solution.rivers[0].mouth = {.into = Mouth::Into::river, .name = text};
    const std::string page = report_html(world, report_with(1, text));
    const std::size_t safe = count_of(page, "&#60;script&#62;&#34;a&#34; &#38; &#39;b&#39; {}&#60;/svg&#62;");
    EXPECT_GT(safe, 8U);
    EXPECT_EQ(count_of(page, " {}"), safe);
}

TEST(ReportHtml, MarksAFaultOnTheMapAndTheProfile) {
    const std::string page = report_html(channel_world(), report_with(2));
    EXPECT_EQ(count_of(page, "Failed, with 2 faults</h1>"), 1U);
    EXPECT_EQ(count_of(page, "href=\"#fault-2\""), 2U);
    EXPECT_EQ(count_of(page, "id=\"fault-2\""), 1U);
}

TEST(ReportHtml, MarksAFaultOffTheMapAtItsEdge) {
    Report report = report_with(1);
    report.checks[0].faults[0].at = {-50, 500};
    EXPECT_EQ(count_of(report_html(channel_world(), report), R"(<circle cx="11.0" cy="11.0")"), 1U);
}

TEST(ReportHtml, StaysSmallWithManyRiversAndFaults) {
    std::vector<River> rivers;
    rivers.reserve(300);
    for (int i = 0; i < 300; ++i) {
        rivers.push_back(river_along(i * 8.0, 0, 400 - i, 2, "river " + std::to_string(i)));
    }
    const World world = carved_plain(Grid::plain(101, 601, 4), [](Vec2) { return 10; }, rivers);
    Report report = report_with(5000, "river 299");
    report.notices.resize(5000, "a notice");
    const std::string page = report_html(world, report);
    EXPECT_LT(page.size(), 1'500'000U);
    EXPECT_EQ(count_of(page, "aria-label=\"Long profile\""), 300U);
    // The shortest river is shown in full because it has the faults, of which the largest are listed.
    EXPECT_EQ(count_of(page, "<h2>river 299</h2>"), 1U);
    EXPECT_EQ(count_of(page, "off by 4901."), 1U);
    EXPECT_EQ(count_of(page, "off by 4900."), 0U);
}

Report report_of_network(const World& world, const std::string& lake = "tarn") {
    return {.figures = {.lakes = {{lake, 9, 707, 6, 1414, 2, 2}}, .network = measure_network(world.solution)}};
}

TEST(NetworkFigures, MeasureEachJunctionAndMouth) {
    const NetworkFigures network = measure_network(lake_and_sea_world().solution);
    EXPECT_NEAR(network.length, 112 + 15 * std::sqrt(2.0), 1e-8);
    EXPECT_EQ(network.outflow, 2.5);
    EXPECT_THAT(network.junctions,
                testing::ElementsAre(testing::FieldsAre("brook", "trunk", Vec2{80, 32}, 80, 9.25, 9, 45, 2, 0.5, 2.5)));
    EXPECT_THAT(network.mouths,
                testing::ElementsAre(testing::FieldsAre("trunk", Mouth{Mouth::Into::sea}, Vec2{112, 32}, 9, 0.5, 2.5)));
}

TEST(ReportHtml, ListsLakesJunctionsAndMouths) {
    const World world = lake_and_sea_world();
    const std::string page = report_html(world, report_of_network(world, "<tarn>"));
    for (const char* part : {"<td>&#60;tarn&#62;</td><td>9.00&nbsp;m</td><td>707&nbsp;m²</td>",
                             "<td>45°</td><td>2.00&nbsp;m³/s</td><td>0.500&nbsp;m³/s</td><td>2.50&nbsp;m³/s</td>",
                             "<td>trunk</td><td>in the sea</td>", "sea level", "reach lake"}) {
        EXPECT_GT(count_of(page, part), 0U) << part;
    }
}

TEST(ReportHtml, ListsOnlyTheLargestOfManyLakes) {
    Report report;
    for (int i = 1; i <= 3000; ++i) {
        report.figures.lakes.push_back({.name = "pond " + std::to_string(i), .area = 1.0 * i});
    }
    const std::string page = report_html(channel_world(), report);
    EXPECT_EQ(count_of(page, "<td>pond "), 100U);
    EXPECT_EQ(count_of(page, "<td>pond 2901<"), 1U);
    EXPECT_EQ(count_of(page, "report.json has all 3,000 lakes"), 1U);
}

TEST(ReportJson, HoldsTheNetwork) {
    const auto figures = nlohmann::json::parse(report_json(report_of_network(lake_and_sea_world())))["figures"];
    EXPECT_EQ(figures["network"]["lake_area"], 707);
    EXPECT_EQ(figures["lakes"][0]["max_depth"], 6);
    EXPECT_EQ(figures["junctions"][0]["flow_below"], 2.5);
    EXPECT_EQ(figures["mouths"][0]["into"], nlohmann::json::parse(R"({"kind": "sea"})"));
}

TEST(ReportHtml, DescribesAWorldWithNoRiver) {
    const std::string page = report_html(carved_plain(Grid::plain(40, 3, 1), [](Vec2) { return 10; }, {}), {});
    EXPECT_EQ(count_of(page, "This world has no river."), 1U);
    EXPECT_EQ(count_of(page, "No ground was changed."), 1U);
}

TEST(Earthworks, GivesEachChangeToTheNearestStation) {
    World world = carved_plain(Grid::plain(33, 33, 2), [](Vec2 p) { return p.y == 20 ? 8.5 : 10; },
                               {river_along(20, 0, 64, 4), river_along(40, 0, 64, 4)});
    world.before(10, 11) = 8;
    const auto rivers = centrelines_of(world.solution);
    const auto works = show::earthworks_of(world, rivers);
    EXPECT_DOUBLE_EQ(std::accumulate(works[0].cut.begin(), works[0].cut.end(), 0.0), 33 * 4 * 1.5);
    EXPECT_THAT(works[0].fill, testing::Each(0));
    EXPECT_THAT(works[1].cut, testing::Each(0));
    EXPECT_DOUBLE_EQ(works[1].fill[5], 4 * 2);
    EXPECT_THAT(show::choose_sections(world, rivers[1], works[1]),
                testing::Contains(testing::FieldsAre(5, "Largest fill", testing::_)));
}

TEST(Chart, KeepsALoneSpikeOfALongSeriesInLittleMarkup) {
    show::Series positions(100'000);
    std::iota(positions.begin(), positions.end(), 0);
    show::Series values(positions.size());
    values[54'321] = 7;
    show::Chart chart({1000, 200}, positions, "", {.low = 0, .high = 7});
    chart.line("bed", values);
    const Vec2 spike = chart.place({54'321, 7});
    EXPECT_THAT(chart.markup(), HasSubstr("L" + show::number(spike.x, 1) + " " + show::number(spike.y, 1)));
    EXPECT_LT(chart.markup().size(), 15'000U);
}

TEST(Markup, GroupsDigits) {
    EXPECT_EQ(show::number(-1234567.89, 1), "−1,234,567.9");
    EXPECT_EQ(show::number(999.6), "1,000");
    EXPECT_EQ(show::number(-0.001, 1), "0.0");
}

TEST(ReportJson, HoldsChecksFaultsFiguresAndNotices) {
    const auto json = nlohmann::json::parse(report_json(report_with(1, "\"Å\"")));
    EXPECT_EQ(json["passed"], false);
    EXPECT_EQ(json["checks"][0]["looked_at"], 1200);
    EXPECT_EQ(json["checks"][0]["faults"], nlohmann::json::parse(R"([{"river": "\"Å\"", "distance": 9, "x": 1,
        "y": 32, "size": 1, "unit": "m", "what": "\"Å\" is off by 1."}])"));
    EXPECT_EQ(json["figures"]["cut"], 1234.5);
    EXPECT_EQ(json["figures"]["rivers"][0]["length_by_kind"]["overrun"], 16);
    EXPECT_TRUE(json["figures"]["rivers"][0]["median_freeboard"].is_null());
    EXPECT_EQ(json["notices"][0], "\"Å\"");
}

TEST(ReportJson, IsValidWhenEmptyOrGivenTextThatIsNotUtf8) {
    const auto json = nlohmann::json::parse(report_json({.notices = {"caf\xE9"}}));
    EXPECT_EQ(json["passed"], true);
    EXPECT_EQ(json["checks"], nlohmann::json::array());
    EXPECT_EQ(json["notices"][0], "caf\uFFFD");
}

} // namespace
} // namespace headwater::test
