#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "headwater/error.hpp"

namespace headwater::test {

/// Expects an `InputError` whose message holds each of `parts`.
inline void expect_refusal(const std::function<void()>& action, std::initializer_list<std::string_view> parts) {
    std::string message = "(nothing was refused)";
    try {
        action();
    } catch (const InputError& error) {
        message = error.what();
    }
    for (const std::string_view part : parts) {
        EXPECT_THAT(message, testing::HasSubstr(std::string(part)));
    }
}

} // namespace headwater::test
