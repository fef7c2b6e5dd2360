#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "headwater/hex_recipe.hpp"
#include "headwater/report.hpp"
#include "io/edit/json.hpp"

namespace headwater::studio {

/// A hex that was baked into a temporary folder, which lasts as long as this does.
struct MadeHex {
    explicit MadeHex(Hex which);
    MadeHex(const MadeHex&) = delete;
    MadeHex(MadeHex&&) = delete;
    MadeHex& operator=(const MadeHex&) = delete;
    MadeHex& operator=(MadeHex&&) = delete;
    ~MadeHex();

    Hex hex;
    std::filesystem::path folder;
    Report report;
};

/// One revision of a hex map as pages get it, and the latest hexes that were made of it. Any threads may use it.
/// docs/studio-protocol.md describes the answers.
class HexAtlas {
  public:
    /// Throws `InputError` or `Cancelled`.
    HexAtlas(Recipe recipe, std::uint64_t revision, const Context& context);

    [[nodiscard]] const HexMap& map() const { return map_; }
    [[nodiscard]] JsonValue description() const;
    /// `tile` has its first hex's q and r, and how many to take, `stride` apart.
    [[nodiscard]] std::string heights(Window tile, int stride) const;
    [[nodiscard]] std::string courses(Window range, std::size_t most) const;
    /// These two throw `Refusal` for a hex that the map lacks, or that is not made.
    [[nodiscard]] JsonValue reading(Hex hex) const;
    [[nodiscard]] std::string file(Hex hex, const char* name) const;

    /// Bakes it unless it is made already. Throws `InputError` or `Cancelled`.
    void make(Hex hex, const Context& context);
    /// The made hexes, the nearest to this one first.
    [[nodiscard]] std::vector<std::shared_ptr<const MadeHex>> made_round(Hex hex) const;

  private:
    Recipe recipe_;
    HexMap map_;
    JsonValue description_; ///< But for the made hexes.

    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<const MadeHex>> made_; ///< Oldest first.
};

} // namespace headwater::studio
