#pragma once

#include <string>

#include "headwater/error.hpp"

namespace headwater::test {

/// The message of the `InputError` that a job throws, or a note that it threw none.
template <typename Job> std::string refusal(const Job& job) {
    try {
        job();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(accepted)";
}

} // namespace headwater::test
