#include "io/solution_file.hpp"

#include <cmath>
#include <limits>

#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater {
namespace {

/// Version 1 as it is written, so that saved files keep opening.
const std::string saved = R"({
  "format": "headwater-rivers",
  "version": 1,
  "seed": 7,
  "ground_hash": "00000000000000ff",
  "origin": [500000.5, -20],
  "sea_level": null,
  "tunnel_cover": 4,
  "rivers": [{
    "name": "brook",
    "into": {"kind": "edge"},
    "carve": {"style": "embanked", "bank_slope": 3, "blend_slope": 12, "freeboard": 2, "berm": null},
    "stations": {
      "x": [0, 5],
      "y": [1, 2],
      "surface": [10, 9.9],
      "width": [6, 7],
      "depth": [0.5, 0.75],
      "velocity": [1.5, 2],
      "discharge": [3, 4],
      "corridor": [20, 21],
      "kind": ["open", "rapids"]
    },
    "spline": [[0, 1, 10], [5, 2, 9.9]],
    "sketch": [[0, 0], [5, 0]]
  }],
  "lakes": []
}
)";

Solution saved_solution() {
    const River brook{
        .name = "brook",
        .mouth = {.into = Mouth::Into::edge},
        .carve = {.style = BankStyle::embanked, .freeboard = 2},
        .stations = {{{0, 1}, 10, 6, 0.5, 1.5, 3, 20, Kind::open}, {{5, 2}, 9.9, 7, 0.75, 2, 4, 21, Kind::rapids}},
        .spline = {{{0, 1}, 10}, {{5, 2}, 9.9}},
        .sketch = {{0, 0}, {5, 0}}};
    return {.seed = 7, .origin = {500000.5, -20}, .ground_hash = 255, .tunnel_cover = 4, .rivers = {brook}};
}

std::string edited(std::string_view from, std::string_view to, std::string text = saved) {
    return text.replace(text.find(from), from.size(), to);
}

Solution read(const std::string& text) {
    test::Scratch scratch;
    return read_solution(scratch.write("rivers.json", text));
}

void refuses(const std::string& text, std::initializer_list<std::string_view> parts) {
    test::expect_refusal([&] { read(text); }, parts);
}

TEST(SolutionFile, WritesOneColumnALine) { EXPECT_EQ(solution_json(saved_solution()), saved); }

TEST(SolutionFile, ReadsVersionOneWithOrWithoutAByteOrderMarkAndCrlf) {
    EXPECT_EQ(read(saved), saved_solution());
    EXPECT_EQ(read("\xEF\xBB\xBF" + edited("\n", "\r\n")), saved_solution());
}

TEST(SolutionFile, KeepsEveryBitAndEveryName) {
    Solution solution = saved_solution();
    solution.seed = solution.ground_hash = std::numeric_limits<std::uint64_t>::max();
    solution.tunnel_cover.reset();
    River tributary{.name = "Björk \"<b>\" \\ \n", .mouth = {Mouth::Into::river, "brook"}};
    for (int i = 1; i < 500; ++i) {
        tributary.stations.push_back({.at = {4e6 + i / 7.0, -i / 3.0},
                                      .surface = std::nextafter(i * 0.1, 0),
                                      .width = 1e-7 / i,
                                      .depth = -0.0,
                                      .kind = static_cast<Kind>(i % kind_names.size())});
    }
    solution.rivers.push_back(tributary);
    const std::string text = solution_json(solution);
    EXPECT_EQ(read(text), solution);
    EXPECT_EQ(solution_json(read(text)), text);
    EXPECT_EQ(read(solution_json({})), Solution{});
}

TEST(SolutionFile, NeverWritesANumberThatJsonLacks) {
    Solution solution = saved_solution();
    solution.rivers[0].stations[0].surface = std::nan("");
    EXPECT_THROW(std::ignore = solution_json(solution), std::invalid_argument);
}

TEST(SolutionFile, FillsInWhatAHandWrittenFileLeavesOut) {
    const Solution solution = read(R"({"format": "headwater-rivers", "version": 1,
        "ground_hash": "0", "origin": [0, 0], "rivers": [{
        "name": "brook", "into": {"kind": "end"},
        "stations": {"x": [0, 5], "y": [0, 0], "surface": [2, 1], "width": [6, 6], "depth": [1, 1],
                     "velocity": [0.5, 2], "corridor": [9, 9], "kind": ["open", "Open"]}}]})");
    const River& first = solution.rivers.at(0);
    EXPECT_DOUBLE_EQ(first.stations.at(0).discharge, 2);
    EXPECT_DOUBLE_EQ(first.stations.at(1).discharge, 8);
    EXPECT_EQ(first.carve, CarveSettings{});
    EXPECT_TRUE(first.spline.empty());
    EXPECT_EQ(solution.tunnel_cover, 2.5);
}

TEST(SolutionFile, NamesTheRiverColumnAndIndexOfASlip) {
    refuses(edited("[6, 7]", "[6]"), {"rivers.json: river 'brook'.stations.width", "1 entries, but x has 2"});
    refuses(edited("[6, 7]", "[6, \"7\"]"), {"river 'brook'.stations.width[1]", "expected a number"});
    refuses(edited("[10, 9.9]", "[null, 9.9]"), {"river 'brook'.stations.surface[0]", "found null"});
    refuses(edited("\"rapids\"", "\"rapid\""), {"river 'brook'.stations.kind[1]", "Did you mean 'rapids'?"});
    refuses(edited("\"depth\"", "\"dpeth\""), {"river 'brook'.stations.dpeth", "Did you mean 'depth'?"});
    refuses(edited("\"depth\"", "\"width\""), {"river 'brook'.stations.width", "twice"});
    refuses(edited("\"y\": [1, 2],", ""), {"river 'brook'.stations", "'y' is missing"});
    refuses(edited("[0, 5]", "[0]"), {"river 'brook'.stations", "at least two"});
    refuses(edited("[0, 1, 10]", "[0, 1]"), {"river 'brook'.spline[0]", "[x, y, z]"});
    refuses(edited("\"bank_slope\": 3", "\"bank_slope\": 0"), {"river 'brook'.carve.bank_slope", "from 1 to 20"});
    refuses(edited("\"edge\"", "\"river\""), {"river 'brook'.into", "'name' is missing"});
}

Solution with_lakes() {
    Solution solution = saved_solution();
    solution.sea_level = 0.1;
    solution.rivers.push_back(solution.rivers[0]);
    solution.rivers[0].mouth = {Mouth::Into::lake, "tarn"};
    solution.rivers[0].stations[1].kind = Kind::lake;
    solution.rivers[1].name = "arm";
    solution.rivers[1].parent = "brook";
    solution.rivers[1].mouth = {Mouth::Into::sea};
    solution.lakes = {{"tarn", 1 / 3.0, {{0, 0}, {9, 0}, {0, 9}}, {{{1, 1}, {1, 2}, {2, 1}}}, "arm", 1 / 7.0},
                      {"pan", -4, {{20, 0}, {29.1, 0}, {20, 9}}, {}, "", 1}};
    return solution;
}

TEST(SolutionFile, KeepsLakesBranchesAndTheSea) {
    const std::string text = solution_json(with_lakes());
    EXPECT_EQ(read(text), with_lakes());
    EXPECT_THAT(text, testing::HasSubstr(R"("from": {"kind": "river", "name": "brook"})"));
    EXPECT_THAT(text, testing::HasSubstr(R"("outlet": null)"));
    // Closed, and the other way round.
    EXPECT_EQ(read(edited("[[0, 0], [9, 0], [0, 9]]", "[[0, 9], [9, 0], [0, 0], [0, 9]]", text)), with_lakes());
}

TEST(SolutionFile, NamesTheLakeOrLinkOfASlip) {
    const std::string text = solution_json(with_lakes());
    refuses(edited("[9, 0], ", "", text), {"lake 'tarn'.outline", "three points"});
    refuses(edited("[1, 2], [2, 1]", "[1, 2], [1, 1]", text), {"lake 'tarn'.islands[0]", "three points"});
    refuses(edited("\"pan\"", "\"tarn\"", text), {"lakes[1].name", "also called 'tarn'"});
    refuses(edited("\"tarn\"", "\"arm\"", text), {"river 'brook'.into", "no lake is called 'arm'"});
    refuses(edited("\"arm\"", "\"leg\"", text), {"lake 'tarn'.outlet", "no river is called 'arm'"});
    refuses(edited("\"brook\"", "\"beck\"", text), {"river 'arm'.from", "no river is called 'brook'"});
    refuses(edited(R"("kind": "river")", R"("kind": "lake")", text), {"river 'arm'.from.kind", "outlet"});
}

TEST(SolutionFile, RefusesARepeatedName) {
    Solution solution = saved_solution();
    solution.rivers.push_back(solution.rivers[0]);
    refuses(solution_json(solution), {"rivers[1].name", "also called 'brook'"});
}

TEST(SolutionFile, RefusesWhatItCannotHonour) {
    refuses(edited("\"version\": 1", R"("version": 2, "novelty": 1)"), {"version 2", "Update Headwater"});
    refuses(edited("00ff", "00fg"), {"ground_hash", "hexadecimal"});
    refuses(R"({"type": "FeatureCollection"})", {"not a solution"});
    refuses("[]", {"not a solution"});
}

TEST(SolutionFile, RefusesBrokenJson) {
    for (std::size_t size = 0; size < saved.size() - 1; size += 13) {
        refuses(saved.substr(0, size), {"rivers.json", "line"});
    }
    refuses(saved.substr(0, saved.find("\"spline\"")), {"cut short"});
    refuses(edited("[6, 7]", "[6, 7,]"), {"line 17"});
    refuses(edited("[6, 7]", "[6, 1e999]"), {"1e999"});
    refuses(std::string(100'000, '['), {"nested"});
}

} // namespace
} // namespace headwater
