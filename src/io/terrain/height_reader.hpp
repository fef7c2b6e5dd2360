#pragma once

#include <mutex>

#include "io/terrain/height_scale.hpp"

namespace headwater {

/// Whether a map of floats looks normalised: not all zero, and all of it from 0 to 1.
class UnitRange {
  public:
    void add(std::span<const float> values);
    [[nodiscard]] bool is_spanned() const { return inside_ && positive_; }
    [[nodiscard]] bool is_left() const { return !inside_; }

  private:
    bool inside_ = true;
    bool positive_ = false;
};

/// A file's samples as metres, with `no_data` for every kind of hole.
class HeightReader {
  public:
    HeightReader(const TerrainFile& settings, const Context& context, bool may_be_empty = false);

    [[nodiscard]] const RasterHeader& header() const { return raster_->header(); }
    [[nodiscard]] const HeightScale& scale() const { return scale_; }

    /// A window in the file's row order. Reading all of a file with no height in it, at once or in bands of whole
    /// rows, throws `InputError` unless it `may_be_empty`.
    void read(Window window, std::span<float> heights, const Context& context) const;
    /// Reads the file a band at a time, unless all of it has been read already.
    [[nodiscard]] bool has_holes(const Context& context) const;
    /// Whether `read` takes a stored value for a height, and not for a marker of NoData.
    [[nodiscard]] bool is_height(double stored) const;

  private:
    struct Holes {
        std::size_t all = 0;
        std::size_t masked = 0;
        std::size_t undeclared = 0;
    };
    /// What the whole rows that have been read so far hold.
    struct Tally {
        Holes holes;
        UnitRange range;
        std::vector<bool> rows;
        int rows_seen = 0;
    };
    void to_metres(std::span<float> values, Holes& holes) const;
    void convert_row(int row, std::span<float> values) const;
    void report(const Context& context) const;

    bool may_be_empty_;
    TerrainFile settings_;
    std::unique_ptr<StoredRaster> raster_;
    HeightScale scale_;
    mutable std::mutex reading_;
    mutable Tally tally_;
};

[[nodiscard]] bool spans_unit_range(std::span<const float> values);

} // namespace headwater
