#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "headwater/mesh.hpp"
#include "headwater/report.hpp"

namespace headwater {

/// Reads the surface of a `water.glb` that is too large to hold, a few chunks at a time. Throws `InputError`.
class GlbIndex {
  public:
    explicit GlbIndex(std::filesystem::path file);

    /// Sets the figures that the file gives.
    void count(WaterFigures& figures) const;
    /// As `read_water_glb`'s chunks: those whose bounds, in local points, are wanted.
    [[nodiscard]] std::vector<Mesh> surface(const std::function<bool(const Box&)>& wanted) const;

    /// Where some numbers lie in the file.
    struct Numbers {
        std::uint64_t offset = 0;
        std::size_t count = 0;
        std::size_t size = 0; ///< Of each, in bytes.
    };
    struct Chunk {
        Numbers positions;
        Numbers indices;
        Vec3 shift;
        Box bounds;
    };

  private:
    std::filesystem::path file_;
    std::vector<Chunk> chunks_;
    std::size_t spray_vertices_ = 0;
};

} // namespace headwater
