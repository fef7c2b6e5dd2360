#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace headwater::studio {

class Site;

/// The bundled page.
struct PageFiles {
    std::string_view html;
    std::string_view script;
    std::string_view style;
};

/// Serves a site on 127.0.0.1, from its construction until its destruction.
class Server {
  public:
    /// Port 0 takes any free one. Throws `InputError` if the port cannot be had.
    Server(Site& site, PageFiles page, int port = 0);
    Server(const Server&) = delete;
    Server(Server&&) = delete;
    Server& operator=(const Server&) = delete;
    Server& operator=(Server&&) = delete;
    ~Server();

    [[nodiscard]] int port() const;
    /// Of the page, with the token.
    [[nodiscard]] std::string address() const;
    /// Leads there once, and so is safe to put in a browser's command line.
    [[nodiscard]] std::string one_time_address() const;

  private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace headwater::studio
