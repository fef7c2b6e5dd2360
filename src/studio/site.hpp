#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "headwater/flood.hpp"
#include "headwater/report.hpp"
#include "studio/board.hpp"
#include "studio/edition.hpp"
#include "studio/patches.hpp"

namespace headwater::studio {

class Globe;
class HexAtlas;

/// Every flood of one revision of the world.
struct ShownFlood {
    std::uint64_t world = 0;
    FirstFlood first;
    FloodRises rises;
};

/// A world that pages can look at. Any thread may use it. What is not there yet is a `Refusal`.
class Site {
  public:
    Site(const std::string& mode, const std::string& name) : board_(mode, name), patches_(board_) {}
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
    /// The riverbeds that were terraformed into the recipe's heightmap.
    [[nodiscard]] virtual JsonValue beds() const;
    /// The places and features that disks put in a flat world.
    [[nodiscard]] virtual JsonValue disks() const;

    [[nodiscard]] Board& board() { return board_; }
    [[nodiscard]] Patches& patches() { return patches_; }
    /// From now on no page waits.
    void close();
    [[nodiscard]] std::shared_ptr<const Globe> globe() const;
    [[nodiscard]] std::shared_ptr<HexAtlas> atlas() const;
    [[nodiscard]] std::shared_ptr<const Edition> edition() const;
    [[nodiscard]] std::string checks() const;
    [[nodiscard]] std::string catchment() const;
    /// The crossings and the disks, and the places too unless `known` is their revision.
    [[nodiscard]] JsonValue places(std::uint64_t known) const;
    /// Floods the world, unless that has been done to the same greatest rise.
    [[nodiscard]] std::shared_ptr<const ShownFlood> flood(double greatest);
    /// The last answer of `flood`, if it is of that revision and the world still has it.
    [[nodiscard]] std::shared_ptr<const ShownFlood> flood_of(std::uint64_t world) const;

  protected:
    void show(Edition edition);
    void show(std::shared_ptr<const Globe> globe);
    void show(std::shared_ptr<HexAtlas> atlas);
    void show(const Report& report, std::uint64_t revision);
    /// A flood would hold up the next world, so one that is under way is dropped, and no other starts meanwhile.
    void set_changing(bool changing) { changing_ = changing; }
    [[nodiscard]] static JsonValue digest_of(const World& world, std::string_view glb);
    [[nodiscard]] static JsonValue digest_of(const LiveState& state);

  private:
    Board board_;
    Patches patches_;

    mutable std::mutex shown_mutex_;
    std::shared_ptr<const Edition> edition_;
    std::shared_ptr<const Globe> globe_;
    std::shared_ptr<HexAtlas> atlas_;
    std::string checks_;
    std::shared_ptr<const ShownFlood> flood_;

    std::mutex flooding_mutex_;
    std::atomic<bool> changing_ = false;

    mutable std::mutex places_mutex_;
    mutable Places places_;
    mutable std::uint64_t places_revision_ = 1;

    mutable std::mutex catchment_mutex_;
    mutable std::string catchment_;
    mutable std::uint64_t catchment_ground_ = 0; ///< The hash of the ground that it is of.
};

} // namespace headwater::studio
