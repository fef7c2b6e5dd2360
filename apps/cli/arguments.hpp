#pragma once

#include <optional>

#include "commands.hpp"

namespace headwater::cli {

struct Invocation {
    Exit (*command)(const Request&, const Context&) = nullptr;
    Request request;
};

/// Nothing if the line asked for help or the version, which this prints. Throws `InputError` for bad usage.
[[nodiscard]] std::optional<Invocation> parse_arguments(int count, const char* const* arguments);

} // namespace headwater::cli
