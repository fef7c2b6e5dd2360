#pragma once

#include <cstdint>
#include <filesystem>

#include "headwater/bake.hpp"
#include "headwater/diff.hpp"
#include "headwater/show.hpp"

namespace headwater::cli {

enum class Exit : std::uint8_t { done = 0, check_failed = 1, bad_input = 2, internal_error = 3, cancelled = 130 };

/// What the command line asks for. Each command reads its own part.
struct Request {
    std::filesystem::path input; ///< The recipe or the baked folder.
    std::filesystem::path out;
    BakeOptions bake;
    bool timings = false;
    TerrainFile terrain;
    View view;

    std::filesystem::path second; ///< The folder that `input` is compared with.
    DiffOptions diff;
    bool json = false;
    bool all = false;
    bool strict = false;

    int port = 0; ///< 0 for any free one.
    bool no_browser = false;
};

Exit run_bake(const Request& request, const Context& context);
Exit run_solve(const Request& request, const Context& context);
Exit run_verify(const Request& request, const Context& context);
Exit run_diff(const Request& request, const Context& context);
Exit run_preview(const Request& request, const Context& context);
Exit run_drainage(const Request& request, const Context& context);
Exit run_studio(const Request& request, const Context& context);
Exit run_view(const Request& request, const Context& context);
Exit run_init(const Request& request, const Context& context);

} // namespace headwater::cli
