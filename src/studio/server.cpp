#include "studio/server.hpp"

#include <atomic>
#include <cerrno>
#include <system_error>
#include <thread>

#include <fmt/core.h>
#include <httplib.h>
#ifndef _WIN32
#include <fcntl.h>
#include <sys/socket.h>
#endif

#include "io/water/textures.hpp"
#include "studio/calls.hpp"
#include "studio/guard.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

constexpr const char* loopback = "127.0.0.1";
/// A page that waits for news holds one, and a browser opens six connections.
constexpr std::size_t request_threads = 24;
constexpr int status_bad_value = 422;
constexpr int status_internal_error = 500;

httplib::Headers protective_headers() {
    return {{"Content-Security-Policy",
             "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
             "connect-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
            {"Referrer-Policy", "no-referrer"},
            {"X-Content-Type-Options", "nosniff"},
            {"Cross-Origin-Resource-Policy", "same-origin"},
            {"Cross-Origin-Opener-Policy", "same-origin"},
            {"Cache-Control", "no-store"}};
}

void send_answer(httplib::Response& response, Answer answer) {
    response.body = std::move(answer.bytes);
    response.set_header("Content-Type", answer.type);
}

/// Turns what `work` throws into the response, and says whether it threw nothing.
bool attempt(httplib::Response& response, const std::function<void()>& work) {
    std::string words;
    try {
        work();
        return true;
    } catch (const Refusal& refusal) {
        response.status = static_cast<int>(refusal.status());
        words = refusal.what();
    } catch (const InputError& error) {
        response.status = status_bad_value;
        words = error.what();
    } catch (const std::filesystem::filesystem_error&) {
        response.status = status_bad_value;
        words = current_problem();
    } catch (const std::exception&) {
        response.status = status_internal_error;
        words = current_problem();
    }
    send_answer(response, {json_text({{"error", words}})});
    return false;
}

} // namespace

class Server::Parts {
  public:
    Parts(Site& site, PageFiles page, int port) : site_(&site), page_(page) {
        configure();
        bind(port);
        listener_ = std::thread([this] {
            http_.listen_after_bind();
            ended_ = true;
        });
        // Until then, `stop` would do nothing.
        while (!http_.is_running() && !ended_) {
            std::this_thread::yield();
        }
    }
    Parts(const Parts&) = delete;
    Parts(Parts&&) = delete;
    Parts& operator=(const Parts&) = delete;
    Parts& operator=(Parts&&) = delete;
    ~Parts() {
        site_->close();
        http_.stop();
        listener_.join();
    }

    [[nodiscard]] int port() const { return port_; }
    [[nodiscard]] const Guard& guard() const { return guard_; }

  private:
    void configure() {
        http_.new_task_queue = [] { return new httplib::ThreadPool(request_threads); };
        http_.set_default_headers(protective_headers());
        http_.set_payload_max_length(most_body_bytes);
        http_.set_tcp_nodelay(true);
        // So the unread body of a refused request is never taken for the next request.
        http_.set_keep_alive_max_count(1);
        http_.set_keep_alive_timeout(2);
        http_.set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            // The library has no setting for these. Compression takes far longer than sending on loopback does.
            auto& own_request = const_cast<httplib::Request&>(request);
            own_request.headers.erase("Accept-Encoding");
            own_request.ranges.clear();
            const bool is_post = request.method == "POST";
            const bool went_well = attempt(response, [&] {
                guard_.admit(request, port_);
                if (!is_post || !request.path.starts_with("/api/")) {
                    get(request, response);
                }
            });
            return is_post && went_well ? httplib::Server::HandlerResponse::Unhandled
                                        : httplib::Server::HandlerResponse::Handled;
        });
        http_.Post("/api/([a-z-]{1,20})", [this](const httplib::Request& request, httplib::Response& response) {
            attempt(response, [&] { send_answer(response, answer_post(*site_, request.matches[1], request.body)); });
        });
    }

    void bind(int port) {
        // The library's own options would let another program listen on the same port.
        http_.set_socket_options([this](socket_t socket) {
            const int on = 1;
#ifdef _WIN32
            setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on), sizeof(on));
#else
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
            fcntl(socket, F_SETFD, FD_CLOEXEC);
#endif
            socket_ = socket;
        });
        if (port == 0) {
            port_ = http_.bind_to_any_port(loopback);
        } else if (http_.bind_to_port(loopback, port)) {
            port_ = port;
        }
        if (port_ <= 0) {
            throw InputError(fmt::format("cannot listen on {}:{} ({}). Choose another --port, or leave it out.",
                                         loopback, port, std::generic_category().message(errno)));
        }
        // The library's queue holds five connections, and a browser waits a second before it tries again.
        listen(socket_, SOMAXCONN);
    }

    void get(const httplib::Request& request, httplib::Response& response) {
        constexpr std::string_view api = "/api/";
        if (request.method != "GET" && request.method != "HEAD") {
            throw Refusal(Refusal::Status::missing, "There is no such call.");
        }
        if (request.path.starts_with(api)) {
            send_answer(response, answer_get(*site_, request.path.substr(api.size()), request.params));
        } else if (request.path == "/open") {
            guard_.redeem(request.get_param_value("ticket"));
            response.set_redirect("/#token=" + guard_.token());
        } else {
            send_answer(response, own_file(request.path));
        }
    }

    [[nodiscard]] Answer own_file(const std::string& path) const {
        if (path == "/") {
            return {std::string(page_.html), "text/html; charset=utf-8"};
        }
        if (path == "/studio.js") {
            return {std::string(page_.script), "text/javascript; charset=utf-8"};
        }
        if (path == "/studio.css") {
            return {std::string(page_.style), "text/css; charset=utf-8"};
        }
        if (path == "/brick.png") {
            return {brick_png(), "image/png"};
        }
        if (path == "/spray.png") {
            return {spray_atlas_png(), "image/png"};
        }
        throw Refusal(Refusal::Status::missing, "There is no such file.");
    }

    Site* site_;
    PageFiles page_;
    Guard guard_;
    httplib::Server http_;
    socket_t socket_ = INVALID_SOCKET;
    int port_ = -1;
    std::atomic<bool> ended_ = false;
    std::thread listener_;
};

Server::Server(Site& site, PageFiles page, int port) : parts_(std::make_unique<Parts>(site, page, port)) {}
Server::~Server() = default;

int Server::port() const { return parts_->port(); }

std::string Server::address() const {
    return fmt::format("http://{}:{}/#token={}", loopback, port(), parts_->guard().token());
}

std::string Server::one_time_address() const {
    return fmt::format("http://{}:{}/open?ticket={}", loopback, port(), parts_->guard().ticket());
}

} // namespace headwater::studio
