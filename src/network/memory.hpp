#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/memo.hpp"
#include "headwater/solution.hpp"
#include "network/lakes.hpp"
#include "network/routing.hpp"
#include "solve/course.hpp"

namespace headwater {

/// What a solve keeps from one round to the next, and for the next solve on the same ground. It saves time, and never
/// changes a result: each answer is stored with all that it was worked out from.
class SolveMemory {
  public:
    /// Forgets what other settings make wrong.
    void begin(const SolveSettings& settings);
    /// Forgets the rivers that this solve had no use for.
    void end();

    std::optional<std::vector<std::uint64_t>> ground_squares;
    std::optional<Voids> voids;
    struct LowestSamples {
        int stride = 0;
        Heightmap heights;
        std::shared_ptr<std::vector<Overview::Offset>> places;
    };
    std::optional<LowestSamples> lowest;                ///< Of the overview.
    std::optional<std::vector<Depression>> depressions; ///< Before any river drains them.
    std::optional<Hollows> hollows;                     ///< After the sketched rivers do.
    /// The overview's `spill_levels`, with these closed waters.
    std::optional<std::pair<std::vector<Body>, Heightmap>> spills;
    std::optional<RoughGround> rough;

  private:
    /// All that the work on one river reads, besides the ground and the settings.
    struct Question {
        Question(Brief asked, Line given, double metres);

        Brief brief;
        Line line;
        double step;
        std::vector<Body> waters; ///< Those near enough to matter.

        friend bool operator==(const Question&, const Question&) = default;
    };
    struct Answers {
        Memo<Question, Line> lines;
        Memo<Question, Course> courses;
        Memo<Question, std::pair<River, std::vector<std::string>>> rivers;
    };

    friend Line recalled(const std::string& job, const Brief& brief, const Line& given, double step,
                         const std::function<Line()>& work);
    friend Course recalled_course(const Line& line, const Brief& brief);
    friend River recalled_river(const Line& stations, const Brief& brief, const Context& context);

    SolveSettings settings_;
    std::optional<Answers> answers_;
};

/// The line that `work` makes of these alone, from the land's memory if it has one.
[[nodiscard]] Line recalled(const std::string& job, const Brief& brief, const Line& given, double step,
                            const std::function<Line()>& work);
/// Likewise a `Course` with only its widths.
[[nodiscard]] Course recalled_course(const Line& line, const Brief& brief);
/// Likewise `river_along`.
[[nodiscard]] River recalled_river(const Line& stations, const Brief& brief, const Context& context);

/// `solve`, with a memory of earlier solves on the same ground.
[[nodiscard]] Solution solve(const Heightmap& ground, std::span<const Sketch> sketches, const SolveSettings& settings,
                             SolveMemory* memory, const Context& context);

} // namespace headwater
