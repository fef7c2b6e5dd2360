#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include <httplib.h>

#include "io/edit/json.hpp"

namespace headwater::test {

/// Calls a server that the test itself has started, as its page would.
class StudioClient {
  public:
    /// `address` is as the server gives it, with the token.
    explicit StudioClient(const std::string& address)
        : http_(address.substr(0, address.find("/#"))), token_(address.substr(address.find('=') + 1)) {
        http_.set_read_timeout(600);
    }

    [[nodiscard]] httplib::Headers credentials() const { return {{"Authorization", "Bearer " + token_}}; }

    httplib::Response send(const std::string& method, const std::string& path, const httplib::Headers& headers,
                           const std::string& body = {}) {
        httplib::Request request;
        request.method = method;
        request.path = path;
        request.headers = headers;
        request.body = body;
        const httplib::Result result = http_.send(request);
        if (!result) {
            throw std::runtime_error("no answer to " + path);
        }
        return *result;
    }
    httplib::Response get(const std::string& call) { return send("GET", "/api/" + call, credentials()); }
    httplib::Response post(const std::string& call, const std::string& body = "{}") {
        return send("POST", "/api/" + call, credentials(), body);
    }
    JsonValue json(const std::string& call) { return JsonValue::parse(get(call).body); }
    httplib::Response set(const JsonValue& path, const JsonValue& value) {
        const JsonValue operation{{"op", "set"}, {"path", path}, {"value", value}};
        return post("edit", json_text({{"operations", JsonValue::array({operation})}}));
    }

    /// Returns the first state that `holds`.
    JsonValue until(const std::function<bool(const JsonValue&)>& holds) {
        JsonValue state = json("state");
        while (!holds(state)) {
            state = json("state?after=" + state["serial"].dump());
        }
        return state;
    }
    JsonValue settled() {
        return until([](const JsonValue& state) { return state["working"].is_null(); });
    }

  private:
    httplib::Client http_;
    std::string token_;
};

} // namespace headwater::test
