#pragma once

#include <vector>

#include "solve/surface.hpp"

namespace headwater {

/// A river cannot get under some kept ground.
class Blocked : public InputError {
  public:
    Blocked(const std::string& text, Vec2 where) : InputError(text), at(where) {}

    Vec2 at; ///< A local point.
};

/// How a course passes the ground that must be kept: under it where its channel would cut it, and lower than it where
/// it stands in a bank's place.
class Passage {
  public:
    Passage(const Course& course, const Brief& brief);

    /// Lowers a surface to pass, as far as its pinned levels allow.
    [[nodiscard]] std::vector<double> lowered(Surface surface) const;
    /// Marks the culverts. Throws `Blocked` if the river stands over the ground that must cover it.
    void mark(River& river) const;

  private:
    /// What one segment of the course meets.
    struct Contact {
        bool cuts = false; ///< Its channel would cut kept ground.
        double roof = 0;   ///< The lowest ground over its channel.
        double shoal = 0;  ///< The highest ground in the middle half of its channel.
        double bank = 0;   ///< The lowest kept ground where its banks would be.
    };

    [[nodiscard]] Contact contact_of(std::size_t segment) const;
    [[nodiscard]] double lowest_abreast(std::size_t node) const;
    [[nodiscard]] bool in_still_water(std::size_t node) const;
    [[noreturn]] void refuse(const Station& station, double over_ground) const;
    void roof_over(Run segments);

    const Course* course_;
    const Brief* brief_;
    std::vector<Contact> contacts_; ///< Empty if no ground is kept.
    std::vector<Run> culverts_;     ///< By node.
    std::vector<double> abreast_;   ///< By node: the lowest kept ground beyond the banks.
    std::vector<double> ceilings_;  ///< By node.
};

} // namespace headwater
