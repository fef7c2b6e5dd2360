#include "io/sketch_file.hpp"

#include <cpl_string.h>
#include <fmt/core.h>
#include <gdal_utils.h>
#include <gmock/gmock.h>

#include "io/crs.hpp"
#include "io/gdal_access.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::vector<Vec2> brook() { return {{10.5, 200}, {30, 400.25}, {-50, 600}}; }

std::string line_feature(std::string_view name, std::string_view coordinates) {
    return fmt::format(R"({{"type": "Feature", "properties": {{"name": "{}"}},
                           "geometry": {{"type": "LineString", "coordinates": {}}}}})",
                       name, coordinates);
}

class SketchFiles : public testing::Test {
  public:
    Scratch folder;

    SketchFile csv(std::string_view text) { return {folder.write("river.CSV", text)}; }
    SketchFile geojson(const std::string& features, std::string_view crs = "") {
        return {folder.write("river.geojson",
                             fmt::format(R"({{"type": "FeatureCollection", {} "features": [{}]}})", crs, features))};
    }
    [[nodiscard]] SketchFile converted(const SketchFile& source, const std::string& name,
                                       const std::string& arguments) const {
        const GdalScope gdal;
        const Dataset input(GDALOpenEx(gdal_path(source.file).c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr));
        CPLStringList words(CSLTokenizeString(arguments.c_str()));
        auto* options = GDALVectorTranslateOptionsNew(words.List(), nullptr);
        GDALDatasetH handle = input.get();
        GDALClose(GDALVectorTranslate(gdal_path(folder / name).c_str(), nullptr, 1, &handle, options, nullptr));
        GDALVectorTranslateOptionsFree(options);
        return {folder / name};
    }
};

std::string refusal_of(const SketchFile& settings) {
    return refusal([&] { return read_sketch(settings); });
}

TEST_F(SketchFiles, TablesReadTheSameHoweverTheyAreSaved) {
    for (const char* text : {
             "x,y\n10.5,200\n30,400.25\n-50,600\n",
             "\xEF\xBB\xBFX,Y\r\n10.5,200\r\n30,400.25\r\n-50,600",
             "x,y\r10.5,200\r30,400.25\r-50,600\r",
             "sep=;\nBrook, draft;;\n;;\nid;Northing (m);East\n1;200;10,5\n\n2;400,25;30\n3;600;-50\n;;\n",
             "\"x\",\"y\",\"note\"\n\"10,5\",200,\"two\nlines\"\n30,\"400,25\",\n-50,600,\n",
             "name\tx\ty\nspring\t10.5\t200\n\t30\t400.25\nmouth\t-50\t600\n",
             "10.5, 200\n30, 400.25\n-50, 600\n",
             "My brook\n10,5;200;7\n30;400,25;6\n-50;600;5\n",
             "# x and y, in metres\n 10.5   200\n+30 4.0025e2\n-50 600\n",
             "WKT\n\"LINESTRING (10.5 200, 30 400.25, -50 600)\"\n",
             "name;wkt\nbrook;LineStringZ (10.5 200 1, 30 400.25 1, -50 600 1)\n",
             "WKT,id\nPOINT (10.5 200),1\nPOINT (30 400.25),2\nPOINT (-50 600),3\n",
         }) {
        SCOPED_TRACE(text);
        const DrawnLine line = read_sketch(csv(text));
        EXPECT_EQ(line.points, brook());
        EXPECT_EQ(line.crs, "");
    }
}

TEST_F(SketchFiles, ReadsUtf16) {
    std::string bytes = "\xFF\xFE";
    for (const char letter : std::string_view("x\ty\r\n10.5\t200\r\n30\t400.25\r\n-50\t600\r\n")) {
        bytes += {letter, '\0'};
    }
    EXPECT_EQ(read_sketch(csv(bytes)).points, brook());
}

TEST_F(SketchFiles, LatitudeMayComeFirst) {
    const DrawnLine line = read_sketch(csv("Latitude,Longitude\n50,7\n51,8\n"));
    EXPECT_EQ(line.points, (std::vector<Vec2>{{7, 50}, {8, 51}}));
    EXPECT_TRUE(facts_of(line.crs).geographic);
}

TEST_F(SketchFiles, UnclearTablesNameTheCause) {
    EXPECT_THAT(refusal_of(csv("x,y\n1,2\n\n3,four\n")), AllOf(HasSubstr("river.CSV"), HasSubstr("row 4, column 2")));
    EXPECT_THAT(refusal_of(csv("x,y\n1,2\n#N/A,3\n4,5\n")), HasSubstr("row 3"));
    EXPECT_THAT(refusal_of(csv("x,y\n1,5,2,5\n")), HasSubstr("semicolons"));
    EXPECT_THAT(refusal_of(csv("x,y\n\"1,200\",5\n7,8\n")), HasSubstr("thousands"));
    EXPECT_THAT(refusal_of(csv("row,col\n1,2\n3,4\n")), HasSubstr("header"));
    EXPECT_THAT(refusal_of(csv("1,10,20\n2,30,40\n")), HasSubstr("header"));
    EXPECT_THAT(refusal_of(csv("lon,lat\n40,120\n41,121\n")), HasSubstr("latitude"));
    EXPECT_THAT(refusal_of(csv("x,y\n1,2\n")), HasSubstr("two or more"));
    EXPECT_THAT(refusal_of(csv("")), HasSubstr("empty"));
    EXPECT_THAT(refusal_of({folder / "missing.csv"}), HasSubstr("no such file"));
}

TEST_F(SketchFiles, AStrayQuoteSwallowsNoRows) {
    for (const char* text : {
             "x,y,note\n1,2,6\" pipe\n3,4,\n5,6,4\" pipe\n7,8,\n",
             "x,y,note\n1,2,\"Mill\n3,4,Pond\"\n5,6,\n",
             "note;x;y\r\n\"Mill;1;2\r\nPond\";3;4\r\n;5;6\r\n",
             "x,y,note\n1,2,\"Mill\n",
             "wkt;note\nPOINT (1 2);6\" pipe\nPOINT (3 4);4\" pipe\nPOINT (5 6);\n",
         }) {
        EXPECT_THAT(refusal_of(csv(text)), HasSubstr("row 2: a quotation mark")) << text;
    }
    EXPECT_EQ(read_sketch(csv("x,y,note\n1,2,\"a 6\"\" pipe,\nat no. 12\"\n3,4,the \"Mill\"\n")).points.size(), 2U);
}

TEST_F(SketchFiles, AMisspeltNameJoinsNoRivers) {
    EXPECT_THAT(refusal_of(csv("river,x,y\nbeck,0,0\nbeck,1,1\nbekc,2,2\nburn,5,5\nburn,6,7\n")),
                HasSubstr("\"bekc\" has only one point"));
}

TEST_F(SketchFiles, ATotalIsNoPoint) {
    EXPECT_THAT(refusal_of(csv("name,x,y\na,1,2\nb,3,4\nTotal,4,6\n")), HasSubstr("row 4 is the total"));
    EXPECT_EQ(read_sketch(csv("name,x,y\na,1,2\nb,3,4\nTotal garage,5,6\n")).points.size(), 3U);
}

TEST_F(SketchFiles, ANoBreakSpaceIsASpace) {
    SketchFile file = csv("river,x,y\nold\u00A0beck,0,0\u00A0\nold beck,1,1\nburn,5,5\nburn,6,7\n");
    file.feature = "old beck";
    EXPECT_EQ(read_sketch(file).points, (std::vector<Vec2>{{0, 0}, {1, 1}}));
}

TEST_F(SketchFiles, RefusesAHugeRowOrShapeBeforeParsingIt) {
    EXPECT_THAT(refusal_of(csv("x,y\n" + std::string(500'001, ','))), HasSubstr("row 2 is over the limit"));
    std::string points = "[[0,0]";
    for (int i = 0; i < 250'000; ++i) {
        points += ",[1,1]";
    }
    EXPECT_THAT(refusal_of(geojson(line_feature("brook", points + "]"))), HasSubstr("limit of 250000 points"));
}

TEST_F(SketchFiles, ATableOfSeveralRiversNeedsAChoice) {
    SketchFile file = csv("river,x,y\nbeck,0,0\nbeck,1,1\nburn,5,5\nburn,6,7\n");
    EXPECT_THAT(refusal_of(file), AllOf(HasSubstr("\"beck\", \"burn\""), HasSubstr("sketch_feature")));
    file.feature = "Burn";
    EXPECT_EQ(read_sketch(file).points, (std::vector<Vec2>{{5, 5}, {6, 7}}));
}

TEST_F(SketchFiles, RefusesTooManyPoints) {
    std::string text = "x,y\n";
    for (int i = 0; i < 100'000; ++i) {
        text += fmt::format("{},0\n", i);
    }
    EXPECT_EQ(read_sketch(csv(text)).points.size(), 100'000U);
    EXPECT_THAT(refusal_of(csv(text + "0,1\n")), HasSubstr("limit of 100000"));
}

TEST_F(SketchFiles, PiecesChainInAnyOrderAndDirection) {
    const SketchFile file = geojson(
        line_feature("b", "[[100, 0], [200, 0]]") + "," + line_feature("d", "[[300, 0], [400, 0]]") + "," +
        line_feature("a", "[[100, 0], [0, 0]]") + "," + line_feature("c", "[[300, 0], [250, 9], [200.00001, 0]]"));
    EXPECT_EQ(read_sketch(file).points, (std::vector<Vec2>{{0, 0}, {100, 0}, {200, 0}, {250, 9}, {300, 0}, {400, 0}}));
}

TEST_F(SketchFiles, BranchesAreListedAndCanBeChosen) {
    SketchFile file = geojson(line_feature("trunk", "[[0, 0], [5, 0]]") + "," +
                              line_feature("trunk", "[[5, 0], [9, 0]]") + "," + line_feature("", "[[5, 4], [5, 0]]"));
    EXPECT_THAT(refusal_of(file), AllOf(HasSubstr("\"trunk\", \"#3\""), HasSubstr("sketch_feature")));
    file.feature = "trunk";
    EXPECT_EQ(read_sketch(file).points.size(), 3U);
    file.feature = "#3";
    EXPECT_EQ(read_sketch(file).points.front(), (Vec2{5, 4}));
    file.feature = "trnuk";
    EXPECT_THAT(refusal_of(file), HasSubstr("one of \"trunk\""));
}

TEST_F(SketchFiles, PlainGeoJsonIsInDegreesOnlyIfItCanBe) {
    EXPECT_TRUE(facts_of(read_sketch(geojson(line_feature("a", "[[7, 50], [7.1, 50]]"))).crs).geographic);
    EXPECT_EQ(read_sketch(geojson(line_feature("a", "[[560, 640], [600, 950]]"))).crs, "");
}

TEST_F(SketchFiles, ShapefilesAndGeoPackagesKeepTheirSystem) {
    const SketchFile source = geojson(line_feature("brook", "[[10.5, 200], [30, 400.25], [-50, 600]]"),
                                      R"("crs": {"type": "name", "properties": {"name": "EPSG:32632"}},)");
    for (const SketchFile& file : {source, converted(source, "a.shp", ""), converted(source, "a.gpkg", "")}) {
        const DrawnLine line = read_sketch(file);
        EXPECT_EQ(line.points, brook());
        EXPECT_THAT(line.crs, HasSubstr("UTM zone 32N"));
    }
    std::filesystem::resize_file(folder / "a.shp", 150);
    EXPECT_THAT(refusal_of({folder / "a.shp"}), HasSubstr("damaged"));
}

TEST_F(SketchFiles, SeveralLayersNeedAChoice) {
    SketchFile file = converted(geojson(line_feature("a", "[[0, 0], [1, 1]]")), "map.gpkg", "-nln roads");
    file = converted(geojson(line_feature("b", "[[2, 2], [3, 3]]")), "map.gpkg", "-update -nln rivers");
    EXPECT_THAT(refusal_of(file), AllOf(HasSubstr("\"roads\""), HasSubstr("sketch_layer")));
    file.layer = "rivers";
    EXPECT_EQ(read_sketch(file).points.front(), (Vec2{2, 2}));
    file.layer = "lakes";
    EXPECT_THAT(refusal_of(file), HasSubstr("no layer"));
}

TEST_F(SketchFiles, RefusesTruncatedGeoJson) {
    const SketchFile file =
        geojson(line_feature("a", "[[0, 0], [1, 1]]") + "," + line_feature("a", "[[1, 1], [2, 2]]"));
    std::filesystem::resize_file(file.file, file_size(file.file) - 20);
    EXPECT_THAT(refusal_of(file), AllOf(HasSubstr("river.geojson"), HasSubstr("damaged")));
}

} // namespace
} // namespace headwater::test
