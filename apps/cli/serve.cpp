#include <chrono>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands.hpp"
#include "console.hpp"
#include "headwater/planet_folder.hpp"
#include "page.hpp"
#include "studio/studio.hpp"
#include "studio/viewer.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace headwater::cli {
namespace {

constexpr std::chrono::milliseconds pause_between_looks{50};

/// Returns the process, or 0 if it did not start.
pid_t open_browser(std::string address) {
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
    const int error = posix_spawnp(&process, opener.c_str(), &streams, &attributes, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
    return error == 0 ? process : 0;
}

void serve_until_stopped(studio::Site& site, const Request& request, const Context& context) {
    const studio::Server server(site, embedded_page(), request.port);
    // A terminal that closes stops it as Ctrl-C does, unless `nohup` has said otherwise.
    if (std::signal(SIGHUP, [](int /*signal*/) { std::raise(SIGTERM); }) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
    say("Open " + server.address());
    say("Ctrl-C stops it.");
    constexpr std::string_view no_browser = "No browser could be started. Open the address above yourself.";
    pid_t opener = request.no_browser ? 0 : open_browser(server.one_time_address());
    if (!request.no_browser && opener == 0) {
        warn(no_browser);
    }
    while (!context.cancel->load()) {
        std::this_thread::sleep_for(pause_between_looks);
        if (int status = 0; opener != 0 && waitpid(opener, &status, WNOHANG) == opener) {
            opener = 0;
            if (status != 0) {
                warn(no_browser);
            }
        }
    }
}

} // namespace

Exit run_studio(const Request& request, const Context& context) {
    studio::Studio site(request.input);
    serve_until_stopped(site, request, context);
    if (const auto kept = site.keep_unsaved()) {
        say(fmt::format("Your unsaved edits are in {}.", kept->string()));
    }
    return Exit::done;
}

Exit run_view(const Request& request, const Context& context) {
    if (holds_planet(request.input)) {
        studio::PlanetViewer site(request.input);
        serve_until_stopped(site, request, context);
    } else {
        studio::Viewer site(request.input, context);
        serve_until_stopped(site, request, context);
    }
    return Exit::done;
}

} // namespace headwater::cli
