#pragma once

#include <filesystem>
#include <memory>

#include "headwater/heightmap.hpp"

namespace headwater {

/// A whole map's heights as bare floats in a working file, for a map that is too large to hold.
/// Each function throws `InputError` if the disk fails it.
class HeightsFile {
  public:
    /// Opens one that `save` wrote.
    HeightsFile(const std::filesystem::path& file, Grid grid);

    /// Copies a ground a band at a time.
    static void save(const std::filesystem::path& file, const Ground& ground, std::string_view stage,
                     const Context& context);

    [[nodiscard]] const Grid& grid() const { return grid_; }
    /// The window must lie in the map.
    [[nodiscard]] Heightmap read(Window window, const Context& context) const;

    /// The whole map, to be read only. Its pages are given back as the process nears `budget` bytes, so the budget
    /// sets only how often they are fetched again. Its whole copies are likewise, in nameless files beside it.
    [[nodiscard]] Heightmap mapped(double budget) const;

    struct Open;

  private:
    std::shared_ptr<const Open> file_;
    Grid grid_;
};

/// A copy of a ground that may be changed, mapped likewise from a nameless file. That lies in `folder`, or in the
/// system's temporary folder if `folder` is empty or cannot be written.
[[nodiscard]] Heightmap spilled(const Ground& ground, const std::filesystem::path& folder, double budget,
                                std::string_view stage, const Context& context);

/// The floats of any file, from a byte on, mapped likewise to be read only.
[[nodiscard]] Heightmap mapped_heights(const std::filesystem::path& file, std::uint64_t offset, const Grid& grid,
                                       double budget);

/// The same samples, for as long as `map` lives.
[[nodiscard]] Heightmap borrowed(Heightmap& map);

} // namespace headwater
