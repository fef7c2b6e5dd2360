#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "bake/folder.hpp"
#include "bake/window_bake.hpp"
#include "core/random.hpp"
#include "headwater/ground_squares.hpp"
#include "io/geotiff.hpp"
#include "io/solution_file.hpp"
#include "io/water/glb_file.hpp"
#include "support/baked.hpp"
#include "support/folder_contents.hpp"
#include "support/random_world.hpp"
#include "support/refusal.hpp"
#include "verify/water/welded.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

struct Parts : testing::Test {
    static MadePart made_of(const Baked& baked, const Part& part, const WaterSettings& water = {}) {
        WindowSource source = window_source(baked.uncarved, baked.world.solution, part.window);
        return make_part(std::move(source.ground), source.around, part, water, {});
    }

    /// Writes it to the folder `name`, and gives a line for each fault.
    [[nodiscard]] std::string written(MadePart made, const Part& part, const std::string& name = "part") const {
        OutputFolder out(scratch / name, {});
        stage_part(out, std::move(made), part, {}, {});
        out.commit();
        return lines_for(verify_folder(scratch / name));
    }

    static std::string lines_for(const Report& report) {
        std::string lines;
        for (const Check& check : report.checks) {
            for (const Fault& fault : check.faults) {
                lines += check.name + ": " + describe(fault) + "\n";
            }
        }
        return lines;
    }

    /// The samples that are nearer to one of the sites than to any other.
    static Part nearest_to(const std::vector<Vec2>& sites, std::size_t site, const Grid& grid) {
        const auto holds = [sites, site](int column, int row) {
            const auto gap = [&](Vec2 other) { return distance(other, {1.0 * column, 1.0 * row}); };
            return std::ranges::min_element(sites, {}, gap) == sites.begin() + static_cast<std::ptrdiff_t>(site);
        };
        Box box;
        for_each_sample(grid.whole(), [&](int column, int row) {
            if (holds(column, row)) {
                box.include(grid.local(column, row));
            }
        });
        return {grid.samples_in(box.grown(grid.cell() / 4)), holds};
    }

    static double area_under(const Mesh& mesh) {
        double twice = 0;
        for (const auto [a, b, c] : mesh.triangles) {
            twice += cross(mesh.vertices[b].at - mesh.vertices[a].at, mesh.vertices[c].at - mesh.vertices[a].at).z;
        }
        return twice / 2;
    }

    /// A river that falls over a cliff, passes under a ridge and runs through a lake.
    static const Baked& eventful() {
        static const Baked baked(valley([](Vec2 p) {
                                     return (p.x < 60 ? 8 : 0) + std::max(0.0, 9 - 0.3 * std::abs(p.x - 110)) -
                                            std::max(0.0, 4 - distance(p, {190, 128}) / 10);
                                 }),
                                 {{.name = "brook", .points = {{10, 128}, {256, 128}}, .corridor = 0, .width = {8, 8}}},
                                 {.declared_lakes = {{"tarn", {190, 128}, 47.5}}});
        return baked;
    }

    Scratch scratch;
};

TEST_F(Parts, ShareOutEveryTriangleAndRecordOnce) {
    const Baked& baked = eventful();
    const Water whole = baked.water();
    ASSERT_FALSE(whole.falls.empty() || whole.culverts.empty() || whole.patches.empty());
    const auto corners_of = [](const Water& water, std::vector<std::array<double, 9>>& all) {
        for (const Mesh* mesh : {&water.surface, &water.curtains, &water.spray}) {
            for (const auto [i, j, k] : mesh->triangles) {
                const auto [a, b, c] = std::array{mesh->vertices[i].at, mesh->vertices[j].at, mesh->vertices[k].at};
                all.push_back(std::min({std::array{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z},
                                        std::array{b.x, b.y, b.z, c.x, c.y, c.z, a.x, a.y, a.z},
                                        std::array{c.x, c.y, c.z, a.x, a.y, a.z, b.x, b.y, b.z}}));
            }
        }
        std::ranges::sort(all);
    };
    std::vector<std::array<double, 9>> expected;
    std::vector<std::array<double, 9>> found;
    corners_of(whole, expected);
    std::array<std::size_t, 3> records{};
    for (const Window window : {Window{0, 0, 60, 257}, {60, 0, 197, 128}, {60, 128, 130, 129}, {190, 128, 67, 129}}) {
        const Water water = made_of(baked, {window}).water.value_or(Water());
        corners_of(water, found);
        records = {records[0] + water.falls.size(), records[1] + water.culverts.size(),
                   records[2] + water.patches.size()};
    }
    EXPECT_TRUE(found == expected);
    EXPECT_EQ(records, (std::array{whole.falls.size(), whole.culverts.size(), whole.patches.size()}));
}

TEST_F(Parts, OfAnyShapeWeldIntoTheWholeSurfaceWhenTrimmed) {
    const Baked& baked = eventful();
    const Grid& grid = baked.uncarved.grid();
    const Water whole = baked.water();
    // Three meet in the lake, and others along the river.
    const std::vector<Vec2> sites{{30, 100}, {85, 150}, {165, 110}, {190, 160}, {220, 112}};
    std::vector<Mesh> chunks;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        Part part = nearest_to(sites, i, grid);
        part.trims_water = true;
        EXPECT_EQ(written(made_of(baked, part), part), "");
        const Vec3 origin = lifted(solution_in(scratch / "part").origin, 0);
        for (Mesh& chunk : read_water_glb(scratch / "part/water.glb").chunks) {
            for (Vertex& vertex : chunk.vertices) {
                vertex.at = vertex.at + origin;
            }
            chunks.push_back(std::move(chunk));
        }
    }
    EXPECT_EQ(lines_for({verify_water(baked.world, chunks, {})}), "");
    double area = 0;
    std::ranges::for_each(chunks, [&](const Mesh& chunk) { area += area_under(chunk); });
    EXPECT_NEAR(area, area_under(whole.surface), 0.01);
    const auto rim_length = [](const water_checks::Welded& surface) {
        double metres = 0;
        for (const auto [from, to] : surface.rim) {
            metres += length(surface.points[to] - surface.points[from]);
        }
        return metres;
    };
    EXPECT_NEAR(rim_length(water_checks::Welded(chunks)), rim_length(water_checks::Welded({&whole.surface, 1})), 0.01);
}

TEST_F(Parts, FindAFaultAtTheirVerySide) {
    Sketch straight = valley_sketch();
    straight.width = {40, 40};
    straight.corridor = 0;
    straight.variation = 0;
    const Baked baked(valley(), {straight});
    // It has the left quarter of the channel and that bank. The river's line is past its rim.
    const Part part{{100, 0, 60, 120}};
    const auto faults_after = [&](const std::function<void(MadePart&)>& spoil) {
        MadePart made = made_of(baked, part);
        spoil(made);
        return written(std::move(made), part);
    };
    const auto raising = [](Window samples, float metres) {
        return [=](MadePart& made) {
            for_each_sample(samples, [&](int column, int row) { made.world.ground(column, row) += metres; });
        };
    };
    EXPECT_EQ(faults_after([](MadePart&) {}), "");
    EXPECT_THAT(faults_after(raising({0, 100, 2, 12}, -4)), HasSubstr("over its left bank"));
    EXPECT_THAT(faults_after(raising({58, 116, 2, 4}, 5)), HasSubstr("the channel is filled"));
    EXPECT_THAT(faults_after(raising({0, 0, 1, 1}, 0.01F)), HasSubstr("untouched"));
    EXPECT_THAT(faults_after([](MadePart& made) { made.water.emplace(); }), HasSubstr("an edge of the water stands"));
    EXPECT_THAT(faults_after([](MadePart& made) { made.rim_water = made.water.emplace().surface; }),
                HasSubstr("has no surface"));
    // Within itself this part is sound, but it no longer meets its neighbours.
    EXPECT_THAT(faults_after([](MadePart& made) {
                    for (Vertex& vertex : made.rim_water.vertices) {
                        vertex.at.z += 0.01;
                    }
                }),
                HasSubstr("the surface is split"));
    const std::string uphill = faults_after([](MadePart& made) {
        for (Station& station : made.world.solution.rivers.at(0).stations) {
            station.surface += station.at.x > 130 && station.at.x < 150 ? 1.5 : 0;
        }
    });
    EXPECT_THAT(uphill, testing::ContainsRegex("river 'brook', 1[1-4][0-9] m from its source"));
}

TEST_F(Parts, FindEachDentAndMoundThatTheWholeFinds) {
    const Baked& baked = eventful();
    std::size_t found = 0;
    for (const Window window : {Window{40, 100, 75, 29}, {170, 131, 45, 40}}) {
        ASSERT_EQ(written(made_of(baked, {window}), {window}), "");
        for (int i = 0; i < 12; ++i) {
            // Each lies against the side of the part that is towards the river.
            const Window spot{window.column + i * (window.columns - 4) / 11,
                              window.row > 128 ? window.row : window.end_row() - 9, 4, 9};
            EditedGround edited{baked.world.ground.copy()};
            for_each_sample(spot, [&](int c, int r) { edited.heights(c, r) += i % 2 == 0 ? -12.0F : 12.0F; });
            write_heights(scratch / "edited.tif", edited.heights.copy(window));
            const std::string own = lines_for(verify_folder(scratch / "part", TerrainFile{scratch / "edited.tif"}));
            for (const Check& check : verify(baked.world, baked.fingerprints, &edited)) {
                found += check.faults.size();
                EXPECT_EQ(own.find(check.name + ":") != std::string::npos, !check.faults.empty())
                    << check.name << " at column " << spot.column << "\n"
                    << own;
            }
        }
    }
    EXPECT_GT(found, 12U);
}

std::size_t differing_samples(const MadePart& made, const Part& part, const Baked& baked) {
    std::size_t others = 0;
    for_each_sample(part.window, [&](int c, int r) {
        const float own = made.world.ground.at(c - part.window.column, r - part.window.row);
        const float whole = !part.holds || part.holds(c, r) ? baked.world.ground.at(c, r) : no_data;
        others += own == whole || (std::isnan(own) && std::isnan(whole)) ? 0 : 1;
    });
    return others;
}

/// HEADWATER_WORLDS=1000 tries more of them.
TEST_F(Parts, OfRandomWorldsVerify) {
    const char* asked = std::getenv("HEADWATER_WORLDS"); // NOLINT(concurrency-mt-unsafe)
    const std::uint64_t count = asked != nullptr ? std::stoull(asked) : 18;
    std::uint64_t tried = 0;
    for (std::uint64_t seed = 1; seed <= count; ++seed) {
        RandomWorld world = seed % 2 == 0 ? random_settled_world(seed) : random_world(seed);
        std::optional<Baked> baked;
        const WaterSettings water{.sea = seed % 4 != 0};
        if (refusal([&] { baked.emplace(std::move(world.ground), world.sketches, world.settings); }) != "(accepted)" ||
            !baked || baked->world.solution.rivers.empty() || !baked->faults().empty()) {
            continue;
        }
        ++tried;
        const Grid& grid = baked->uncarved.grid();
        for (int turn = 0; turn < 3; ++turn) {
            const auto below = [&](std::size_t limit, int which) { return stir(stir(seed, turn), which) % limit; };
            // A corner lies in or beside some river.
            const std::vector<Station>& stations = baked->stations(below(baked->world.solution.rivers.size(), 0));
            const Window at =
                nearest_samples(grid, Box::around(stations[below(stations.size(), 1)].at - grid.origin(), 0));
            const int columns = 1 + static_cast<int>(below(below(8, 2) == 0 ? 2 : 150, 3));
            const int rows = 1 + static_cast<int>(below(below(8, 2) == 0 ? 2 : 150, 4));
            Part part{Window{at.column - (columns - 1) * static_cast<int>(below(2, 5)),
                             at.row - (rows - 1) * static_cast<int>(below(2, 6)), columns, rows}
                          .clipped(grid.whole())};
            if (turn == 2) {
                const Vec2 site{at.column + 3.0, at.row + 1.0};
                part = nearest_to({site, site + Vec2{60, 30}, site + Vec2{-9, 5}, site + Vec2{4, -80}}, 0, grid);
            }
            part.trims_water = turn > 0;
            MadePart made = made_of(*baked, part, water);
            EXPECT_EQ(differing_samples(made, part, *baked), 0U) << "seed " << seed << ", turn " << turn;
            EXPECT_EQ(written(std::move(made), part), "") << "seed " << seed << ", turn " << turn;
        }
    }
    EXPECT_GT(tried, count * 3 / 4);
}

/// A long valley, which notes the samples that are read.
class CountingValley final : public Ground {
  public:
    explicit CountingValley(Window raised = {}) : raised_(raised) {}

    [[nodiscard]] const Grid& grid() const override { return grid_; }
    [[nodiscard]] Heightmap read(Window window, const Context& /*context*/) const override {
        samples_read += window.size();
        Heightmap map(grid_, window);
        for_each_sample(window, [&](int column, int row) {
            map(column, row) =
                static_cast<float>(valley_height(grid_.local(column, row)) + (raised_.contains(column, row) ? 1 : 0));
        });
        return map;
    }

    mutable std::size_t samples_read = 0;

  private:
    Grid grid_ = Grid::plain(3000, 257, 1);
    Window raised_;
};

TEST_F(Parts, FromASavedSolutionReadAndDependOnOnlyWhatIsNear) {
    const CountingValley ground;
    const Baked baked(ground.read(ground.grid().whole(), {}), {sketch_of({{10, 128}, {2999, 128}}, 8)});
    Solution solution = baked.world.solution;
    EXPECT_EQ(ground_squares_of(ground), solution.ground_squares);
    const auto file = scratch / "rivers.json";
    const Part part{{1100, 100, 64, 64}};
    const auto bake_on = [&](const Ground& heights, const std::string& name) {
        write_solution_json(file, solution);
        WindowSource source = saved_window_source(heights, file, part.window, {});
        EXPECT_EQ(written(make_part(std::move(source.ground), source.around, part, WaterSettings(), {}), part, name),
                  "");
        return contents_of(scratch / name);
    };
    ground.samples_read = 0;
    const Contents first = bake_on(ground, "first");
    EXPECT_LE(ground.samples_read, 3U * ground_square_size * 257);

    // Far downstream, a hill is raised and the river is deepened.
    const CountingValley far_edit({2900, 10, 5, 5});
    solution.ground_squares = ground_squares_of(far_edit);
    solution.ground_hash = hash_of_squares(solution.ground_squares, ground.grid());
    solution.rivers[0].stations.back().depth += 0.1;
    EXPECT_TRUE(bake_on(far_edit, "second") == first);

    expect_refusal([&] { bake_on(CountingValley({1090, 10, 1, 1}), "third"); },
                   {"other ground", "columns 1024 to 1279 and rows 0 to 255"});
    for (Station& station : solution.rivers[0].stations) {
        station.depth += 0.1;
    }
    bake_on(ground, "fourth");
    EXPECT_NE(solution_in(scratch / "fourth").world, solution_in(scratch / "first").world);
}

TEST_F(Parts, SeeEachPassOfARiverAsARiverOfItsOwn) {
    Sketch hairpin = sketch_of({{20, 10}, {60, 10}, {60, 235}, {190, 235}, {190, 0}}, 4);
    hairpin.corridor = 0;
    const Baked baked(terrain_of(Grid::plain(257, 257, 1), [](Vec2 p) { return 50 - 0.002 * p.x; }), {hairpin});
    const Part part{{40, 180, 170, 20}};
    EXPECT_EQ(written(made_of(baked, part), part), "");
    const SavedSolution saved = read_saved_solution(scratch / "part/rivers.json");
    EXPECT_EQ(saved.part.value_or(PartRecord()).window, part.window);
    const std::vector<River>& rivers = saved.solution.rivers;
    ASSERT_EQ(rivers.size(), 2U);
    EXPECT_EQ(rivers[1].name, "brook (2)");
    EXPECT_NEAR(rivers[1].fall_before, baked.stations()[0].surface - rivers[1].stations[0].surface, 1e-3);
    EXPECT_GT(rivers[1].run_before, 300);
    for (const River& river : rivers) {
        EXPECT_EQ(river.mouth.into, Mouth::Into::edge);
        for (const Station& station : river.stations) {
            EXPECT_EQ(station.kind == Kind::overrun, station.at.y > 76.5 || station.at.y <= 56.5);
        }
    }
}

} // namespace
} // namespace headwater::test
