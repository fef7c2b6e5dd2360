#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "headwater/heightmap.hpp"

namespace headwater {

/// A lake, or the sea.
struct Body {
    std::string name;
    double level = 0;
    bool sea = false;
    double evaporated = 0;   ///< The share of its inflow that never leaves.
    Window window;           ///< Round all its samples.
    std::size_t samples = 0; ///< 0 once it is removed.
    bool declared = false;
    bool leaks = false; ///< Its water reached the map's edge, NoData or another body.

    [[nodiscard]] bool closed() const { return sea || evaporated >= 1; }

    friend bool operator==(const Body&, const Body&) = default;
};

class Waters;

/// Ground, with any still water on it as level plains. It reads as a `Heightmap` does, and copies nothing.
class Covered {
  public:
    Covered(const Heightmap& bed, const Waters* waters) : bed_(&bed), waters_(waters) {}

    [[nodiscard]] const Grid& grid() const { return bed_->grid(); }
    [[nodiscard]] float at(int column, int row) const;
    [[nodiscard]] double at_local(Vec2 point) const;

  private:
    const Heightmap* bed_;
    const Waters* waters_; ///< Null for the bare ground.
};

/// The still water on a whole map.
class Waters {
  public:
    using Id = std::uint16_t;
    static constexpr Id dry = 0;

    explicit Waters(const Heightmap& bed);

    /// The uncarved ground.
    [[nodiscard]] const Heightmap& bed() const { return *bed_; }
    /// The same, with each body as a level plain: what a river runs over.
    [[nodiscard]] Covered surface() const { return {*bed_, this}; }

    /// Floods all that lies under `level` and connects to a sample. Throws `InputError` past 65,535 bodies.
    Id add_lake(int column, int row, double level);
    void add_sea(double level);
    /// Of a lake.
    void remove(Id id);

    [[nodiscard]] const Body& body(Id id) const { return bodies_[id]; }
    [[nodiscard]] Body& body(Id id) { return bodies_[id]; }
    [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }
    [[nodiscard]] std::vector<Id> lakes() const;
    /// The sea, and the lakes that no water leaves.
    [[nodiscard]] std::vector<Body> closed_bodies() const;
    /// In square metres.
    [[nodiscard]] double area(Id id) const {
        return static_cast<double>(bodies_[id].samples) * bed_->grid().cell_x * bed_->grid().cell_y;
    }

    [[nodiscard]] Id at(int column, int row) const {
        if (sea_id_ != dry && column >= 0 && (sea_.at(column / a_word, row) & bit_of(column)) != 0) {
            return sea_id_;
        }
        return ids_.at(column, row);
    }
    /// False only if the window is surely dry; quicker than asking each sample.
    [[nodiscard]] bool touches(Window window) const;
    /// False only if the samples round a local point are surely dry.
    [[nodiscard]] bool may_be_round(Vec2 point) const {
        const Vec2 block{point.x * blocks_a_metre_.x, last_row_ - point.y * blocks_a_metre_.y};
        const bool on_map = block.x >= 0 && block.y >= 0 && block.x < blocks_.columns && block.y < blocks_.rows;
        return bodies_.size() > 1 &&
               (!on_map || by_water_[blocks_.slot(static_cast<int>(block.x), static_cast<int>(block.y))] != 0);
    }
    /// At the sample nearest to a local point.
    [[nodiscard]] Id at(Vec2 point) const;
    /// The nearest wet sample `within` this many metres of a local point.
    [[nodiscard]] std::optional<Vec2> nearest(Vec2 point, double within) const;

  private:
    static constexpr int a_word = 8;
    static constexpr std::uint8_t bit_of(int column) { return static_cast<std::uint8_t>(1 << (column % a_word)); }
    /// The words of `sea_` that hold a window.
    static constexpr Window packed(Window window) {
        const int first = std::max(0, window.column) / a_word;
        return {first, window.row, (window.end_column() + a_word - 1) / a_word - first, window.rows};
    }

    Id add(Body body);
    /// `run` is part of one row.
    void wet(Id id, Window run);

    const Heightmap* bed_;
    SparseGrid<Id> ids_;           ///< Of the lakes.
    SparseGrid<std::uint8_t> sea_; ///< A bit for each sample, since it may cover most of a large map.
    Id sea_id_ = dry;
    std::vector<Body> bodies_;
    Window blocks_; ///< Small squares of the map.
    Vec2 blocks_a_metre_;
    double last_row_;                    ///< In blocks.
    std::vector<std::uint8_t> by_water_; ///< Whether a block is, or once was, within two samples of any.
};

} // namespace headwater
