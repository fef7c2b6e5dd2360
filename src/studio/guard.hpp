#pragma once

#include <atomic>
#include <cstddef>
#include <string>

namespace httplib {
struct Request;
}

namespace headwater::studio {

inline constexpr std::size_t most_body_bytes = 8'000'000;

/// Decides which requests are let in, before their bodies are read. Any thread may use it.
class Guard {
  public:
    Guard();

    [[nodiscard]] const std::string& token() const { return token_; }
    /// Buys the token once. Unlike the token, it may stand in a command line, which other users can read.
    [[nodiscard]] const std::string& ticket() const { return ticket_; }

    /// These throw `Refusal`.
    void admit(const httplib::Request& request, int port) const;
    void redeem(const std::string& ticket);

  private:
    std::string token_;
    std::string ticket_;
    std::atomic<bool> redeemed_ = false;
};

} // namespace headwater::studio
