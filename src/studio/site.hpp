#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "headwater/report.hpp"
#include "studio/board.hpp"
#include "studio/edition.hpp"

namespace headwater::studio {

/// A world that pages can look at. Any thread may use it. What is not there yet is a `Refusal`.
class Site {
  public:
    Site(const std::string& mode, const std::string& name) : board_(mode, name) {}
    Site(const Site&) = delete;
    Site(Site&&) = delete;
    Site& operator=(const Site&) = delete;
    Site& operator=(Site&&) = delete;
    virtual ~Site() = default;

    /// `reader` is called only if there is a world, and holds up the next one while it runs.
    virtual void read(const std::function<void(const World&)>& reader) const = 0;
    [[nodiscard]] virtual JsonValue digest() const = 0;
    /// Carries out a POST to /api/`command`.
    virtual JsonValue perform(const std::string& command, const JsonValue& body);
    [[nodiscard]] virtual JsonValue recipe() const;

    [[nodiscard]] Board& board() { return board_; }
    [[nodiscard]] std::shared_ptr<const Edition> edition() const;
    [[nodiscard]] std::string checks() const;
    [[nodiscard]] std::string catchment() const;

  protected:
    void show(Edition edition);
    void show(const Report& report, std::uint64_t revision);
    [[nodiscard]] static JsonValue digest_of(const World& world, std::string_view glb);

  private:
    Board board_;

    mutable std::mutex shown_mutex_;
    std::shared_ptr<const Edition> edition_;
    std::string checks_;

    mutable std::mutex catchment_mutex_;
    mutable std::string catchment_;
    mutable std::uint64_t catchment_ground_ = 0; ///< The hash of the ground that it is of.
};

} // namespace headwater::studio
