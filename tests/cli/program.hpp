#pragma once

#include <array>
#include <bit>
#include <string>

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/folder_contents.hpp"

namespace headwater::test {

struct Outcome {
    int status = 0; ///< Minus the signal, if one ended the program.
    std::string out;
    std::string err;

    friend std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
        return stream << "status " << outcome.status << '\n' << outcome.out << outcome.err;
    }
};

/// Matches an exit status, and some text on standard error.
inline testing::Matcher<Outcome> exits(int status, const std::string& message = "") {
    return testing::FieldsAre(status, testing::_, testing::HasSubstr(message));
}

/// Runs the built program in a scratch folder.
struct Program : testing::Test {
    /// `arguments` are shell text, and `setup` is a shell command that runs first.
    [[nodiscard]] pid_t start(const std::string& arguments, const std::string& setup = "true") const {
        const std::string script =
            R"(cd "$1" && exec >"$2/out" 2>"$2/err" && )" + setup + R"( && exec "$0" )" + arguments;
        const pid_t process = fork();
        if (process == 0) {
            execl("/bin/sh", "sh", "-c", script.c_str(), HEADWATER_PROGRAM, scratch.path().c_str(), logs.path().c_str(),
                  nullptr);
            _exit(127);
        }
        return process;
    }
    [[nodiscard]] Outcome finish(pid_t process) const {
        int status = 0;
        waitpid(process, &status, 0);
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), bytes_of(logs / "out"),
                bytes_of(logs / "err")};
    }
    [[nodiscard]] Outcome run(const std::string& arguments, const std::string& setup = "true") const {
        return finish(start(arguments, setup));
    }

    /// A headerless map of 129 × 129 floats: a valley along y = 64 that falls to the east, with a recipe for it.
    void write_valley(const std::string& river_keys = "name = 'brook'") {
        write_heights("valley.r32", [](int x, int y) { return 50 - 0.01 * x + 0.05 * std::abs(y - 64); });
        scratch.write("valley.toml", "[terrain]\nfile = 'valley.r32'\ncell_size = 1\nheight_range = [0, 1]\n"
                                     "[[river]]\nsketch = [[10, 64], [128, 64]]\nwidth = 6\n" +
                                         river_keys);
    }
    void write_heights(const std::string& name, double (*height)(int x, int y)) {
        std::string bytes;
        for (int y = 128; y >= 0; --y) {
            for (int x = 0; x <= 128; ++x) {
                const auto sample = std::bit_cast<std::array<char, 4>>(static_cast<float>(height(x, y)));
                bytes.append(sample.begin(), sample.end());
            }
        }
        scratch.write(name, bytes);
    }

    Scratch scratch;
    Scratch logs;
};

} // namespace headwater::test
