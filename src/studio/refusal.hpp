#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace headwater::studio {

/// A call that is turned down for another reason than a bad value, which is an `InputError`.
class Refusal : public std::runtime_error {
  public:
    /// As in HTTP.
    enum class Status : std::uint16_t {
        malformed = 400,
        no_token = 401,
        foreign = 403,
        missing = 404,
        conflict = 409,
        no_length = 411,
        too_large = 413,
    };

    Refusal(Status status, const std::string& words) : std::runtime_error(words), status_(status) {}

    [[nodiscard]] Status status() const { return status_; }

  private:
    Status status_;
};

/// The exception that is being handled, in words for the user.
[[nodiscard]] std::string current_problem();

} // namespace headwater::studio
