#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

/// Numbered things, joined into groups. A group goes by its lowest number.
class Groups {
  public:
    explicit Groups(std::size_t count = 0) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0U); }

    /// One more thing, in a group of its own.
    std::uint32_t add() { return parent_.emplace_back(static_cast<std::uint32_t>(parent_.size())); }
    std::uint32_t of(std::uint32_t i) {
        while (parent_[i] != i) {
            i = parent_[i] = parent_[parent_[i]];
        }
        return i;
    }
    void join(std::uint32_t a, std::uint32_t b) {
        a = of(a);
        b = of(b);
        parent_[std::max(a, b)] = std::min(a, b);
    }

  private:
    std::vector<std::uint32_t> parent_;
};

/// Sorts finite points into sites, as lists of their indices. Points within `gap` of each other share a site, and
/// points over three times that from all of a site do not belong to it.
[[nodiscard]] std::vector<std::vector<std::size_t>> sites_of(std::span<const Vec2> points, double gap);

} // namespace headwater
