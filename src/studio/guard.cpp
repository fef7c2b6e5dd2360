#include "studio/guard.hpp"

#include <array>
#include <charconv>
#include <system_error>

#include <fmt/core.h>
#include <httplib.h>

#include "io/system/system.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

constexpr int default_http_port = 80;

std::string new_secret() {
    std::array<unsigned char, 16> bytes{};
    fill_with_secret(bytes);
    std::string secret;
    for (const unsigned byte : bytes) {
        secret += fmt::format("{:02x}", byte);
    }
    return secret;
}

/// Takes as long wherever the first difference is.
bool same_secret(std::string_view given, std::string_view secret) {
    if (given.size() != secret.size()) {
        return false;
    }
    volatile unsigned differences = 0;
    for (std::size_t i = 0; i < secret.size(); ++i) {
        differences = differences | static_cast<unsigned char>(given[i] ^ secret[i]);
    }
    return differences == 0;
}

/// Another site can point a name of its own at this machine, but cannot make a browser send one of these.
bool is_own_host(const std::string& host, int port) {
    const std::string suffix = port == default_http_port ? "" : fmt::format(":{}", port);
    return host == "127.0.0.1" + suffix || host == "localhost" + suffix;
}

void require_small_body(const httplib::Request& request) {
    const bool has_length = request.has_header("Content-Length");
    if (request.has_header("Transfer-Encoding") || (request.method == "POST" && !has_length)) {
        throw Refusal(Refusal::Status::no_length, "A body needs a Content-Length.");
    }
    if (request.has_header("Content-Encoding")) {
        throw Refusal(Refusal::Status::malformed, "A body cannot be compressed.");
    }
    const std::string length = request.get_header_value("Content-Length");
    std::size_t bytes = 0;
    if (has_length && (std::from_chars(length.data(), length.data() + length.size(), bytes).ec != std::errc() ||
                       bytes > most_body_bytes)) {
        throw Refusal(Refusal::Status::too_large, "The body is over the limit of 8 MB.");
    }
}

} // namespace

Guard::Guard() : token_(new_secret()), ticket_(new_secret()) {}

void Guard::admit(const httplib::Request& request, int port) const {
    const std::string host = request.get_header_value("Host");
    if (request.get_header_value_count("Host") != 1 || !is_own_host(host, port) ||
        (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)) {
        throw Refusal(Refusal::Status::foreign,
                      "Only the studio's own page may call it. Open the address that it printed.");
    }
    const bool is_public = (request.method == "GET" || request.method == "HEAD") && !request.path.starts_with("/api/");
    if (!is_public && !same_secret(request.get_header_value("Authorization"), "Bearer " + token_)) {
        throw Refusal(Refusal::Status::no_token,
                      "The token is missing, or is from another run. Open the whole address that the studio printed.");
    }
    require_small_body(request);
}

void Guard::redeem(const std::string& ticket) {
    if (!same_secret(ticket, ticket_) || redeemed_.exchange(true)) {
        throw Refusal(Refusal::Status::no_token, "This address works only once. Open the one that the studio printed.");
    }
}

} // namespace headwater::studio
