// Bakes seeded random worlds. See docs/guarantees.md.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>

#include "draft.hpp"
#include "ground.hpp"
#include "io/gdal_access.hpp"
#include "io/whole_file.hpp"
#include "trial.hpp"

namespace headwater::soak {
namespace {

namespace fs = std::filesystem;

struct Plan {
    std::uint64_t first = 1;
    std::uint64_t count = 200;
    std::vector<std::uint64_t> seeds;
    std::vector<fs::path> recipes;
    fs::path out = "out/soak";
    bool keep = false;
    bool whole = false;
};

RecipeText text_of(const Draft& draft) {
    return [&draft](Vec2 origin) { return draft.text(origin); };
}

/// Each is a recipe that a soak printed, named for its seed.
int run_saved(const Plan& plan) {
    int status = 0;
    for (const fs::path& file : plan.recipes) {
        const std::uint64_t seed = std::stoull(file.stem().string());
        const auto text = [&](Vec2 /*origin*/) { return read_whole_file(file, 1); };
        if (const Verdict verdict = try_world(plan.out / file.stem(), random_ground(seed), text, false);
            verdict.kind != "passed") {
            fmt::print("{} {}: {}\n", seed, verdict.kind, verdict.words);
            status = 1;
        }
    }
    return status;
}

/// The smallest draft that it finds with the same kind of failure.
Draft shrunk(Draft draft, Verdict& verdict, const Heightmap& ground, const fs::path& work) {
    for (std::size_t next = 0; next < draft.smaller().size();) {
        Draft smaller = draft.smaller()[next];
        if (Verdict found = try_world(work, ground, text_of(smaller), verdict.kind == "moved");
            found.kind == verdict.kind) {
            draft = std::move(smaller);
            verdict = std::move(found);
        } else {
            ++next;
        }
    }
    return draft;
}

int run(Plan plan) {
    constexpr std::uint64_t moved_one_in = 10;
    for (std::uint64_t i = 0, count = plan.seeds.empty() ? plan.count : 0; i < count; ++i) {
        plan.seeds.push_back(plan.first + i);
    }
    {
        const GdalScope starts_once_for_all_worlds;
    }
    const fs::path work = plan.out / fmt::format("work-{}", plan.seeds.front());
    std::map<std::string, std::size_t> counts;
    std::size_t failed = 0;
    for (const std::uint64_t seed : plan.seeds) {
        const Heightmap ground = random_ground(seed);
        Draft draft = random_draft(seed, ground);
        Verdict verdict = try_world(work, ground, text_of(draft), seed % moved_one_in == 0);
        ++counts[verdict.kind];
        failed += verdict.failed() ? 1 : 0;
        if (verdict.failed() && verdict.kind != "hang" && !plan.whole) {
            draft = shrunk(std::move(draft), verdict, ground, work);
        }
        const fs::path folder = plan.out / std::to_string(seed);
        if (verdict.kind != "passed" || plan.keep) {
            (void)try_world(folder, ground, text_of(draft), false);
        }
        if (verdict.kind != "passed") {
            fmt::print("{} {}: {}\n", seed, verdict.kind, verdict.words);
        }
        if (verdict.failed() && !plan.whole) {
            fmt::print("\n# {}\n{}\n", (folder / "recipe.toml").string(), draft.text(ground.grid().origin()));
        }
        (void)std::fflush(stdout);
    }
    fs::remove_all(work);
    for (const auto& [kind, count] : counts) {
        fmt::print("{:8} {}\n", count, kind);
    }
    return failed == 0 ? 0 : 1;
}

} // namespace
} // namespace headwater::soak

int main(int count, char** arguments) try {
    headwater::soak::Plan plan;
    CLI::App app("Bakes seeded random worlds. A failure is shrunk, saved and printed as a recipe.");
    app.add_option("SEEDS", plan.seeds, "These worlds, instead of a run of them");
    app.add_option("--first", plan.first, "The first seed");
    app.add_option("--count", plan.count, "How many worlds")->check(CLI::PositiveNumber);
    app.add_option("--out", plan.out, "Where failed and refused worlds are saved");
    app.add_option("--recipes", plan.recipes, "Saved failures, each named SEED.toml, which must now pass");
    app.add_flag("--keep", plan.keep, "Save the others too");
    app.add_flag("--whole", plan.whole, "Do not shrink failures");
    CLI11_PARSE(app, count, arguments);
    return plan.recipes.empty() ? headwater::soak::run(plan) : headwater::soak::run_saved(plan);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
