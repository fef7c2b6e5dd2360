#include <cstdlib>

#include "cli/program.hpp"

namespace headwater::test {
namespace {

struct Completion : Program {
    /// Saves the shell's script under that name, beside a recipe.
    void save_script(const std::string& shell, const std::string& name) {
        const Outcome outcome = run("completion " + shell);
        ASSERT_THAT(outcome, exits(0));
        scratch.write(name, outcome.out);
        scratch.write("valley.toml", "");
    }

    [[nodiscard]] bool succeeds(const std::string& command) const {
        const std::string all = "cd '" + scratch.path().string() + "' && HOME=$PWD " + command;
        return std::system(all.c_str()) == 0; // NOLINT(bugprone-command-processor)
    }

    /// Types lines with tabs into a shell on a terminal, and checks what the program would then have been given.
    void expect_tabs_complete(const std::string& shell, const std::string& set_up) {
        scratch.write("keys", set_up + "\nheadwater() { echo \"$@\" >>typed; }\n"
                                       "headwater bak\tval\t--dry\t--only gr\t\n"
                                       "headwater query --js\t--at val\t\n"
                                       "headwater flood --out val\t\n"
                                       "headwater bake --only=hei\t\n"
                                       "headwater compl\tfi\t\n"
                                       "headwater --vers\t\n"
                                       "exit\n");
        scratch.write("type.zsh", "zmodload zsh/zpty; zpty shell " + shell +
                                      "; zpty -w -n shell \"$(<keys)\"$'\\n'; zpty -r shell >screen; true");
        ASSERT_TRUE(succeeds("TERM=xterm zsh -f type.zsh"));
        EXPECT_EQ(bytes_of(scratch / "typed"), "bake valley.toml --dry-run --only ground\n"
                                               "query --json --at val\n"
                                               "flood --out valley.toml\n"
                                               "bake --only=height\n"
                                               "completion fish\n"
                                               "--version\n")
            << bytes_of(scratch / "screen");
    }
};

TEST_F(Completion, WorksInBash) {
    save_script("bash", "script");
    expect_tabs_complete("bash --norc -i", ". ./script");
}

TEST_F(Completion, WorksInZshFromTheFunctionPathOrSourced) {
    save_script("zsh", "_headwater");
    expect_tabs_complete("zsh -f -i", "fpath=($PWD $fpath); autoload compinit; compinit -u");
    std::filesystem::remove(scratch / "typed");
    std::filesystem::remove(scratch / ".zcompdump");
    expect_tabs_complete("zsh -f -i", "autoload compinit; compinit -u; . ./_headwater");
}

TEST_F(Completion, WorksInFish) {
    save_script("fish", "script");
    scratch.write("ask.fish", "source script; function headwater; end\n"
                              "for line in bak 'bake val' 'bake --dry' 'bake --only ' 'query --at val' 'completion f'\n"
                              "    echo (complete -C \"headwater $line\" | cut -f1 | sort)\n"
                              "end\n");
    ASSERT_TRUE(succeeds("fish --no-config ask.fish >offers 2>&1"));
    EXPECT_EQ(bytes_of(scratch / "offers"), "bake\nvalley.toml\n--dry-run\nground height\n\nfish\n");
}

TEST_F(Completion, RefusesAnotherShell) { EXPECT_THAT(run("completion csh"), exits(2, "bash,zsh,fish")); }

} // namespace
} // namespace headwater::test
