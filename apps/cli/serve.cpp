#include <chrono>
#include <optional>
#include <thread>

#include <fmt/core.h>

#include "commands.hpp"
#include "console.hpp"
#include "headwater/planet_folder.hpp"
#include "page.hpp"
#include "studio/studio.hpp"
#include "studio/viewer.hpp"
#include "system/desktop.hpp"

namespace headwater::cli {
namespace {

constexpr std::chrono::milliseconds pause_between_looks{50};

void serve_until_stopped(studio::Site& site, const Request& request, const Context& context) {
    const studio::Server server(site, embedded_page(), request.port);
    stop_on_hang_up();
    say("Open " + server.address());
    say("Ctrl-C stops it.");
    std::optional<BrowserStart> browser;
    if (!request.no_browser) {
        browser.emplace(server.one_time_address());
    }
    while (!context.cancel->load()) {
        if (browser && browser->has_just_failed()) {
            warn("No browser could be started. Open the address above yourself.");
        }
        std::this_thread::sleep_for(pause_between_looks);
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
