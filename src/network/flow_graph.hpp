#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace headwater {

/// A point of one of the graph's courses.
struct Link {
    std::size_t course = 0;
    std::size_t point = 0;
};

/// Follows water down courses that join and branch, and loses none. A join or a diversion that
/// would send water round in a circle is not made.
class FlowGraph {
  public:
    /// Returns the new course's number.
    std::size_t add_course(std::size_t points);
    void join(std::size_t course, Link into);
    /// Of the water that reaches `at`, `share` leaves for another course, or evaporates if there is none.
    void divert(Link at, double share, std::optional<Link> to);
    /// Whether any water from one point reaches another.
    [[nodiscard]] bool leads(Link from, Link to) const;

    /// Adds water. Joins and diversions must all be made first.
    void pour(Link at, double amount);
    /// Pours what makes a course's flow, left to itself, equal `flows` at each point.
    void pour_along(std::size_t course, const std::vector<double>& flows);
    /// At each point.
    [[nodiscard]] std::vector<double> flows(std::size_t course) const;

  private:
    struct Diversion {
        std::size_t point = 0;
        double share = 0;
        std::optional<Link> to;
    };
    struct Course {
        std::vector<double> gains; ///< From the last point to each.
        std::optional<Link> into;
        std::vector<Diversion> diversions; ///< Downstream.
    };
    std::vector<Course> courses_;
};

} // namespace headwater
