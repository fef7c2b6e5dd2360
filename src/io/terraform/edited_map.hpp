#pragma once

#include <memory>
#include <span>
#include <vector>

#include "io/terraform/sample_file.hpp"
#include "io/terrain/height_reader.hpp"
#include "io/terrain/placement.hpp"
#include "terraform/bed_shape.hpp"

namespace headwater {

/// A heightmap file's own samples, and what they mean in metres. Nothing is resampled.
class EditedMap {
  public:
    /// `remembered` fills in what `given` leaves unset.
    EditedMap(const TerrainFile& given, const TerrainFile& remembered);

    /// With these, a later run reads the file in the same way.
    [[nodiscard]] const TerrainFile& settings() const { return settings_; }
    [[nodiscard]] const RasterHeader& header() const { return reader_.header(); }
    [[nodiscard]] Tiling tiling() const { return {{0, 0, header().columns, header().rows}}; }
    [[nodiscard]] SampleFile& samples() { return *samples_; }

    /// Gives notice of the units and the cell size that are taken for granted.
    void tell_assumptions(const Context& context) const;
    /// Refuses a file whose values are not lengths, unless the settings scale them. `values` are some of its own.
    void require_scale(std::span<const float> values) const;
    /// NaN for NoData.
    [[nodiscard]] double metres(double value) const;
    [[nodiscard]] double cell_area() const { return placement_.source_cell.x * placement_.source_cell.y; }
    [[nodiscard]] SampleLattice lattice() const;
    /// Points in `crs`, or in the file's own system if that is empty, in the lattice's metres.
    [[nodiscard]] std::vector<Vec2> to_metres(std::vector<Vec2> points, const std::string& crs) const;
    [[nodiscard]] std::vector<Vec2> to_own_system(std::vector<Vec2> metres) const;
    /// The centre of a sample in the file's own system.
    [[nodiscard]] Vec2 place_of(int column, int row) const;

    /// The stored value nearest to `height` that is no higher than `ground` and is not NoData. Throws `InputError` if
    /// the file's range ends above that height.
    [[nodiscard]] double lowered(const StoredSample& ground, double height, int column, int row) const;
    /// The sample itself if the file can still hold its bytes, and otherwise its value as the file stores it now.
    [[nodiscard]] StoredSample restorable(const StoredSample& sample, const StoredSample& now) const;

  private:
    [[nodiscard]] bool is_writable(double value) const;

    TerrainFile settings_;
    HeightReader reader_;
    Placement placement_;
    std::unique_ptr<SampleFile> samples_;
    double deepest_ = 0; ///< The stored value of the lowest height that the file can hold.
};

} // namespace headwater
