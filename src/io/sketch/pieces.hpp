#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "headwater/recipe.hpp"

namespace headwater {

inline constexpr std::size_t most_sketch_points = 100'000;
/// Text must be parsed to its end before its points can be counted, so its size has a limit too.
inline constexpr std::uintmax_t most_text_megabytes = 32;

/// A run of points as a file holds it.
struct Piece {
    std::vector<Vec2> points;
    std::string label; ///< A text that selects it as `sketch_feature`.
};

/// The pieces of a sketch file that its settings select.
class Pieces {
  public:
    explicit Pieces(SketchFile settings) : settings_(std::move(settings)) {}

    /// Whether `sketch_feature` is unset or is one of a feature's attributes, in any letter case.
    [[nodiscard]] bool selects(const std::vector<std::string>& attributes, const std::string& label);
    void start(std::string label) { pieces_.push_back({{}, std::move(label)}); }
    /// Extends the last piece. Throws `InputError` past the limit.
    void add(Vec2 point);
    [[nodiscard]] std::size_t size() const { return points_; }

    /// The one line that the pieces make end to end, running as the first piece does. Otherwise throws `InputError`.
    [[nodiscard]] std::vector<Vec2> line() const;

  private:
    SketchFile settings_;
    std::vector<Piece> pieces_;
    std::vector<std::string> passed_over_;
    std::size_t points_ = 0;
};

/// Consecutive points of one name, and how many they are.
using NameRun = std::pair<std::string, std::size_t>;

/// Names that each last for several points are those of lines; otherwise they are those of points. Throws `InputError`
/// if nearly all last, since one is then misspelt.
[[nodiscard]] bool are_names_of_lines(const std::vector<NameRun>& runs);

/// The first few distinct names, quoted, for a message.
[[nodiscard]] std::string listed(const std::vector<std::string>& names);

} // namespace headwater
