// Bakes seeded random worlds. See docs/guarantees.md.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>

#include "ground.hpp"
#include "io/gdal_access.hpp"
#include "trial.hpp"

namespace headwater::soak {
namespace {

namespace fs = std::filesystem;

struct Plan {
    std::uint64_t first = 1;
    std::uint64_t count = 200;
    std::vector<std::uint64_t> seeds;
    fs::path out = "out/soak";
    bool keep = false;
    bool whole = false;
};

/// The smallest draft that it finds with the same kind of failure.
Draft shrunk(Draft draft, Verdict& verdict, const Heightmap& ground, const fs::path& work) {
    for (std::size_t next = 0; next < draft.smaller().size();) {
        Draft smaller = draft.smaller()[next];
        if (Verdict found = try_world(work, ground, smaller, verdict.kind == "moved"); found.kind == verdict.kind) {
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
        Verdict verdict = try_world(work, ground, draft, seed % moved_one_in == 0);
        ++counts[verdict.kind];
        failed += verdict.failed() ? 1 : 0;
        if (verdict.failed() && verdict.kind != "hang" && !plan.whole) {
            draft = shrunk(std::move(draft), verdict, ground, work);
        }
        const fs::path folder = plan.out / std::to_string(seed);
        if (verdict.kind != "passed" || plan.keep) {
            (void)try_world(folder, ground, draft, false);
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

int main(int count, char** arguments) {
    headwater::soak::Plan plan;
    CLI::App app("Bakes seeded random worlds. A failure is shrunk, saved and printed as a recipe.");
    app.add_option("SEEDS", plan.seeds, "These worlds, instead of a run of them");
    app.add_option("--first", plan.first, "The first seed");
    app.add_option("--count", plan.count, "How many worlds")->check(CLI::PositiveNumber);
    app.add_option("--out", plan.out, "Where failed and refused worlds are saved");
    app.add_flag("--keep", plan.keep, "Save the others too");
    app.add_flag("--whole", plan.whole, "Do not shrink failures");
    CLI11_PARSE(app, count, arguments);
    return headwater::soak::run(plan);
}
