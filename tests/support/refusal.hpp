#pragma once

#include <initializer_list>
#include <string>

#include <gmock/gmock.h>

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

/// Expects an `InputError` whose message holds each of `parts`.
template <typename Job> void expect_refusal(const Job& job, std::initializer_list<std::string_view> parts) {
    const std::string message = refusal(job);
    EXPECT_NE(message, "(accepted)");
    for (const std::string_view part : parts) {
        EXPECT_THAT(message, testing::HasSubstr(std::string(part)));
    }
}

} // namespace headwater::test
