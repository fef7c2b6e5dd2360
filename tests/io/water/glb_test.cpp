#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "io/water/chunks.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/samples.hpp"
#include "io/water/simplify.hpp"

namespace headwater::test {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;

/// A GLB taken apart with no glTF library.
struct Glb {
    explicit Glb(const std::string& bytes) {
        std::uint32_t length = 0;
        std::memcpy(&length, &bytes.at(12), 4);
        json = Json::parse(bytes.substr(20, length));
        binary = bytes.substr(20 + length);
    }
    [[nodiscard]] std::string bytes() const {
        std::string text = json.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto word = [](std::size_t value) {
            const auto parts = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
            return std::string(parts.begin(), parts.end());
        };
        return "glTF" + word(2) + word(20 + text.size() + binary.size()) + word(text.size()) + "JSON" + text + binary;
    }
    [[nodiscard]] const Json& item(const char* list, const Json& index) const {
        return json.at(list).at(index.get<std::size_t>());
    }
    [[nodiscard]] std::vector<std::string> names_in(int scene) const {
        std::vector<std::string> names;
        for (const Json& node : item("scenes", scene).at("nodes")) {
            names.push_back(item("nodes", node).at("name"));
        }
        return names;
    }
    [[nodiscard]] const Json& primitives_of(int node) const {
        return item("meshes", item("nodes", node).at("mesh")).at("primitives");
    }
    [[nodiscard]] std::string view(const Json& owner) const {
        const Json& found = item("bufferViews", owner.at("bufferView"));
        return binary.substr(8 + found.value("byteOffset", 0U), found.at("byteLength"));
    }
    /// An attribute of a node's first vertex.
    template <std::size_t Width> [[nodiscard]] std::array<float, Width> first(int node, const char* attribute) const {
        std::array<float, Width> values{};
        std::memcpy(values.data(),
                    view(item("accessors", primitives_of(node).at(0).at("attributes").at(attribute))).data(),
                    sizeof values);
        return values;
    }

    Json json;
    std::string binary; ///< With the header of its chunk.
};

/// An uneven sheet whose positions use every bit that a float has at 16 km.
Mesh rough_sheet(int cells, double spacing, Vec2 corner = {}) {
    return sheet(cells, [&](int c, int r) {
        const auto snapped = [&](double metres, std::uint64_t seed, double jitter) {
            return std::round((metres + jitter * random_at(seed, c, r)) * 1024) / 1024;
        };
        return Vertex{.at = {snapped(corner.x + c * spacing, 1, spacing / 5),
                             snapped(corner.y + r * spacing, 2, spacing / 5),
                             snapped(3000 + 0.5 * noise(3, Vec2{c * spacing, r * spacing}, 15), 4, 0.002)}};
    });
}

double plan_area(const Mesh& mesh, const Triangle& triangle) {
    const auto at = [&](std::size_t corner) { return mesh.vertices.at(triangle.at(corner)).at.plan(); };
    return cross(at(1) - at(0), at(2) - at(0)) / 2;
}

struct WaterGlb : testing::Test {
    void write(const Water& water, const WaterSettings& settings = {}) const {
        write_water_glb(file, water, grid, settings);
    }
    [[nodiscard]] Glb written(const Water& water, const WaterSettings& settings = {}) const {
        write(water, settings);
        return Glb(bytes_of(file));
    }

    Grid grid = Grid::plain(8193, 8193, 2);
    Scratch scratch;
    std::filesystem::path file = scratch / "water.glb";
};

TEST(Chunks, TakeEachTriangleOnceByItsCentroid) {
    const Mesh whole = rough_sheet(20, 5, {3, 3});
    const auto chunks = split_into_chunks(whole, Grid::plain(129, 129, 1), 32, Whole::triangles);
    EXPECT_EQ(chunks.size(), 16U);
    std::size_t triangles = 0;
    for (const Chunk& chunk : chunks) {
        triangles += chunk.mesh.triangles.size();
        const auto& vertices = chunk.mesh.vertices;
        for (const auto [a, b, c] : chunk.mesh.triangles) {
            const Vec2 centroid = (vertices[a].at + vertices[b].at + vertices[c].at).plan() / 3;
            EXPECT_TRUE((Box{chunk.corner, chunk.corner + Vec2{32, 32}}.contains(centroid)));
        }
    }
    EXPECT_EQ(triangles, whole.triangles.size());
}

TEST(Chunks, KeepAPieceWholeAndStayOnTheMap) {
    const Grid grid = Grid::plain(65, 65, 1);
    const Mesh across = rough_sheet(6, 5, {20, 20});
    EXPECT_THAT(split_into_chunks(across, grid, 32, Whole::pieces),
                ElementsAre(testing::FieldsAre(0, 0, Vec2{}, across)));
    EXPECT_THAT(split_into_chunks(square_at({-9, 70, 0}, 1), grid, 32, Whole::triangles),
                ElementsAre(testing::FieldsAre(0, 1, Vec2{0, 32}, testing::_)));
}

TEST_F(WaterGlb, ChunksWeldExactlyFarFromTheOrigin) {
    const Water water{.surface = rough_sheet(30, 7, {16'100, 16'100})};
    write(water, {.chunk_size = 33.3});
    const std::vector<Mesh> chunks = read_water_glb(file).chunks;
    EXPECT_GT(chunks.size(), 40U);
    EXPECT_EQ(open_edges(chunks), open_edges({&water.surface, 1}));
}

TEST_F(WaterGlb, UsesWideIndicesWhereNarrowOnesWouldEndInTheForbiddenValue) {
    const Water water{.surface = rough_sheet(255, 1, {1, 1})};
    ASSERT_EQ(water.surface.vertices.size(), 65'536U);
    const Glb glb = written(water);
    EXPECT_EQ(glb.item("accessors", glb.primitives_of(0)[0]["indices"])["componentType"], 5125);
    EXPECT_TRUE(read_water_glb(file).chunks.at(0).triangles == water.surface.triangles);
}

TEST_F(WaterGlb, PutsAVertexInGltfAxes) {
    Water water{.surface = square_at({520, 1030, 7}, 2)};
    water.surface.vertices[0] = {
        .at = {520, 1030, 7}, .normal = {0, 3, 4}, .uv = {1, 2}, .flow = {0.5, 1.5}, .depth = 3, .foam = 0.25};
    const Glb glb = written(water);
    EXPECT_THAT(glb.names_in(0), ElementsAre("water_1_2"));
    EXPECT_EQ(glb.json["nodes"][0]["translation"], Json({512, 0, -1024}));
    EXPECT_THAT(glb.first<3>(0, "POSITION"), ElementsAre(8, 7, -6));
    EXPECT_THAT(glb.first<3>(0, "NORMAL"), ElementsAre(0, 0.8F, -0.6F));
    EXPECT_THAT(glb.first<2>(0, "TEXCOORD_0"), ElementsAre(1, 2));
    EXPECT_THAT(glb.first<2>(0, "TEXCOORD_1"), ElementsAre(0.5, -1.5));
    EXPECT_THAT(glb.first<2>(0, "TEXCOORD_2"), ElementsAre(3, 0.25));
    const Json& positions = glb.item("accessors", glb.primitives_of(0)[0]["attributes"]["POSITION"]);
    EXPECT_EQ(positions["min"], Json({8, 7, -8}));
    EXPECT_EQ(positions["max"], Json({10, 7, -6}));
}

Water water_with_every_part() {
    Water water{.surface = rough_sheet(12, 2, {10, 10}),
                .curtains = square_at({20, 20, 5}, 1),
                .spray = square_at({600, 9, 5}, 1)};
    water.spray.vertices[0].opacity = 0.5;
    const Mesh face = square_at({30, 30, 5}, 1);
    water.culverts = {
        {.at = {30.2, 30.4, 5}, .masonry = face, .paving = face, .bars = face, .darkness = face, .blocker = face}};
    return water;
}

TEST_F(WaterGlb, NamesItsNodesAndMaterialsAndEmbedsItsPictures) {
    const Glb glb = written(water_with_every_part(), {.lods = 2});
    EXPECT_THAT(glb.names_in(glb.json["scene"]),
                ElementsAre("water_0_0", "curtain_0_0", "spray_1_0", "culvert_0", "blocker_0-colonly"));
    EXPECT_THAT(glb.names_in(1), ElementsAre("lod1_0_0"));
    EXPECT_THAT(glb.names_in(2), ElementsAre("lod2_0_0"));
    std::vector<std::string> materials;
    for (int node = 0; node < 6; ++node) {
        for (const Json& primitive : glb.primitives_of(node)) {
            materials.push_back(glb.item("materials", primitive["material"])["name"]);
        }
    }
    EXPECT_THAT(materials,
                ElementsAre("water", "curtain", "spray", "masonry", "paving", "bars", "darkness", "blocker", "water"));
    EXPECT_EQ(glb.first<4>(2, "COLOR_0")[3], 0.5);
    ASSERT_EQ(glb.json["images"].size(), 2U);
    for (const Json& image : glb.json["images"]) {
        EXPECT_THAT(glb.view(image), testing::StartsWith("\x89PNG"));
    }
    EXPECT_FALSE(glb.json.contains("extensionsUsed"));
    EXPECT_THAT(read_water_glb(file), testing::FieldsAre(testing::SizeIs(1), 4));
}

TEST_F(WaterGlb, HoldsNoEmptyListWithNoWater) {
    const Glb glb = written({}, {.lods = 1});
    EXPECT_THAT(glb.json.dump(), testing::Not(testing::AnyOf(testing::HasSubstr("[]"), testing::HasSubstr("null"))));
    EXPECT_EQ(glb.binary, "");
    EXPECT_TRUE(read_water_glb(file).chunks.empty());
}

TEST_F(WaterGlb, HasTheSameBytesOnAnyNumberOfThreads) {
    std::set<std::string> files;
    for (const int threads : {1, 4}) {
        with_threads(threads, [&] { write({.surface = rough_sheet(40, 3)}, {.chunk_size = 16, .lods = 2}); });
        files.insert(bytes_of(file));
    }
    EXPECT_EQ(files.size(), 1U);
}

TEST_F(WaterGlb, RefusesToWriteWhatCannotBeRead) {
    EXPECT_THROW(write({.curtains = square_at({1, 1, std::nan("")}, 1)}), std::invalid_argument);
    expect_refusal([&] { write_water_glb(scratch / "none/water.glb", {}, grid, {}); },
                   {"water.glb", "could not be written"});
}

TEST_F(WaterGlb, RefusesADamagedFile) {
    const Glb sound = written({.surface = rough_sheet(3, 2)});
    const auto expect_refused = [&](const std::string& bytes) {
        expect_refusal([&] { return read_water_glb(scratch.write("bad.glb", bytes)); }, {"bad.glb", "Bake again"});
    };
    ASSERT_EQ(read_water_glb(scratch.write("bad.glb", sound.bytes())).chunks.size(), 1U);
    for (const std::size_t size : {std::size_t{0}, std::size_t{10}, std::size_t{100}, sound.bytes().size() - 4}) {
        expect_refused(sound.bytes().substr(0, size));
    }
    for (const auto& [place, value] :
         std::initializer_list<std::pair<const char*, Json>>{{"/nodes/0/mesh", 5},
                                                             {"/nodes/0/scale", {2, 2, 2}},
                                                             {"/nodes/0/translation", {1e30, 0, 0}},
                                                             {"/meshes/0/primitives/0/mode", 1},
                                                             {"/meshes/0/primitives/0/indices", 99},
                                                             {"/meshes/0/primitives/0/attributes/POSITION", 99},
                                                             {"/accessors/1/count", 3},
                                                             {"/accessors/1/count", 1'000'000},
                                                             {"/accessors/1/componentType", 5122},
                                                             {"/accessors/1/bufferView", 99},
                                                             {"/bufferViews/1/byteOffset", 1'000'000},
                                                             {"/buffers/0/uri", "other.bin"}}) {
        SCOPED_TRACE(place);
        Glb damaged = sound;
        damaged.json[Json::json_pointer(place)] = value;
        expect_refused(damaged.bytes());
    }
}

TEST(LevelsOfDetail, KeepEveryBorderAndNeverFold) {
    for (const Mesh& whole :
         {rough_sheet(48, 1), sheet(48, [](int c, int r) { return Vertex{.at = {1.0 * c, 1.0 * r, 5}}; })}) {
        for (const Chunk& chunk : split_into_chunks(whole, Grid::plain(49, 49, 1), 24, Whole::triangles)) {
            Mesh lower = chunk.mesh;
            for (int level = 1; level <= 4; ++level) {
                const std::size_t before = lower.triangles.size();
                lower = simplified(lower, level);
                EXPECT_LT(lower.triangles.size(), before * 4 / 5) << level;
                EXPECT_EQ(open_edges({&lower, 1}), open_edges({&chunk.mesh, 1}));
                EXPECT_TRUE(
                    std::ranges::all_of(lower.triangles, [&](const Triangle& t) { return plan_area(lower, t) > 0; }));
            }
        }
    }
}

TEST(LevelsOfDetail, KeepALedgeAndAChannelsDepth) {
    const Mesh lower =
        simplified(sheet(20,
                         [](int c, int r) {
                             return Vertex{.at = {1.0 * c, 1.0 * r, c <= 6 ? 1.0 : 0.0},
                                           .depth = std::max(0.0, 1 - distance({1.0 * c, 1.0 * r}, {14, 10}) / 4)};
                         }),
                   1);
    EXPECT_THAT(lower.vertices, testing::Contains(testing::Field(&Vertex::depth, testing::Gt(0.7))));
    double sloping_area = 0;
    for (const Triangle& triangle : lower.triangles) {
        const auto height = [&](std::size_t corner) { return lower.vertices[triangle.at(corner)].at.z; };
        sloping_area += height(0) != height(1) || height(1) != height(2) ? plan_area(lower, triangle) : 0;
    }
    EXPECT_DOUBLE_EQ(sloping_area, 20);
}

} // namespace
} // namespace headwater::test
