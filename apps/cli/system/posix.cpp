#ifndef _WIN32

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "desktop.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace headwater::cli {

bool set_up_terminal() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void survive_failed_writes() {
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
        std::signal(signal, SIG_IGN);
    }
}

void stop_on_hang_up() {
    if (std::signal(SIGHUP, [](int /*signal*/) { std::raise(SIGTERM); }) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
}

BrowserStart::BrowserStart(std::string address) {
#ifdef __APPLE__
    std::string opener = "open";
#else
    std::string opener = "xdg-open";
#endif
    // In a group of its own, so that Ctrl-C does not close the browser; and silent.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    }
    const std::array<char*, 3> arguments{opener.data(), address.data(), nullptr};
    pid_t process = 0;
    failed_ = posix_spawnp(&process, opener.c_str(), &streams, &attributes, arguments.data(), environ) != 0;
    process_ = failed_ ? 0 : process;
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
}

bool BrowserStart::has_just_failed() {
    if (int status = 0; process_ != 0 && waitpid(process_, &status, WNOHANG) == process_) {
        process_ = 0;
        failed_ = status != 0;
    }
    return std::exchange(failed_, false);
}

} // namespace headwater::cli

#endif
