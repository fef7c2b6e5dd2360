#include "solve/waters.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "core/bilinear.hpp"
#include "core/extent.hpp"
#include "core/tiles.hpp"
#include "water/sea.hpp"

namespace headwater {
namespace {

constexpr int block_side = 16;

Window blocks_under(Window samples) {
    const Window whole = whole_squares(samples, block_side);
    return {whole.column / block_side, whole.row / block_side, whole.columns / block_side, whole.rows / block_side};
}

} // namespace

float Covered::at(int column, int row) const {
    const Waters::Id id = waters_ != nullptr ? waters_->at(column, row) : Waters::dry;
    return id != Waters::dry ? static_cast<float>(waters_->body(id).level) : bed_->at(column, row);
}

double Covered::at_local(Vec2 point) const {
    if (waters_ == nullptr || !waters_->may_be_round(point)) {
        return bed_->at_local(point);
    }
    return bilinear(grid().index(point), [this](int column, int row) { return at(column, row); });
}

Waters::Waters(const Heightmap& bed)
    : bed_(&bed), ids_(bed.grid().whole(), dry), sea_(packed(bed.grid().whole()), 0), bodies_(1),
      blocks_(blocks_under(bed.grid().whole())),
      blocks_a_metre_{1 / (block_side * bed.grid().cell_x), 1 / (block_side * bed.grid().cell_y)},
      last_row_((bed.grid().rows - 1.0) / block_side), by_water_(blocks_.size()) {}

bool Waters::touches(Window window) const {
    bool found = false;
    window = window.clipped(bed_->window());
    for_each_sample(window.empty() ? Window{} : blocks_under(window),
                    [&](int across, int down) { found = found || by_water_[blocks_.slot(across, down)] != 0; });
    return found;
}

Waters::Id Waters::add(Body body) {
    if (bodies_.size() > std::numeric_limits<Id>::max()) {
        throw InputError("the map has more than 65,535 lakes. Raise min_area or min_depth under [lakes]");
    }
    bodies_.push_back(std::move(body));
    return static_cast<Id>(bodies_.size() - 1);
}

void Waters::wet(Id id, Window run) {
    Body& body = bodies_[id];
    const Window old = body.samples == 0 ? run : body.window;
    const int west = std::min(old.column, run.column);
    const int north = std::min(old.row, run.row);
    body.window = {west, north, std::max(old.end_column(), run.end_column()) - west,
                   std::max(old.end_row(), run.end_row()) - north};
    body.samples += run.size();
    if (id == sea_id_) {
        for (int column = run.column; column < run.end_column();) {
            const bool whole_word = column % a_word == 0 && column + a_word <= run.end_column();
            sea_(column / a_word, run.row) |= whole_word ? UINT8_MAX : bit_of(column);
            column += whole_word ? a_word : 1;
        }
    } else {
        for_each_tile_part(run, ids_.extent(),
                           [&](Window part) { std::ranges::fill(row_in(ids_, part, run.row), id); });
    }
    for_each_sample(blocks_under(run.grown(2).clipped(bed_->window())),
                    [&](int across, int down) { by_water_[blocks_.slot(across, down)] = 1; });
}

// A row at a time. The water of one run reaches the rows beside it, and a sample further at each end.
Waters::Id Waters::add_lake(int column, int row, double level) {
    const Id id = add({.level = level});
    const auto floods = [&](int c, int r) {
        const float height = bed_->at(c, r);
        if (height >= level) {
            return false;
        }
        const Id there = at(c, r);
        if (there != id && (there != dry || std::isnan(height))) {
            bodies_[id].leaks = true;
        }
        return there == dry && !std::isnan(height);
    };
    struct Arrival {
        Window run;
        int way = 0; ///< From row to row, or 0 at the start.
    };
    for (std::vector<Arrival> pending{{{column, row, 1, 1}}}; !pending.empty();) {
        const auto [reached, way] = pending.back();
        pending.pop_back();
        for (int c = reached.column; c < reached.end_column(); ++c) {
            if (!floods(c, reached.row)) {
                continue;
            }
            int first = c;
            while (floods(first - 1, reached.row)) {
                --first;
            }
            while (floods(++c, reached.row)) {
            }
            wet(id, {first, reached.row, c - first, 1});
            const int onward = way != 0 ? way : 1;
            pending.push_back({{first - 1, reached.row + onward, c - first + 2, 1}, onward});
            // The row that it came from is known where it reached this one.
            const int known_from = way != 0 ? reached.column : c + 1;
            const int known_to = std::max(known_from, reached.end_column());
            pending.push_back({{first - 1, reached.row - onward, known_from - first + 1, 1}, -onward});
            pending.push_back({{known_to, reached.row - onward, c + 1 - known_to, 1}, -onward});
        }
    }
    return id;
}

void Waters::add_sea(double level) {
    sea_id_ = add({.level = level, .sea = true});
    for_each_sea_run(*bed_, level, [&](Window run) { wet(sea_id_, run); });
}

void Waters::remove(Id id) {
    for_each_tile_part(bodies_[id].window, ids_.extent(), [&](Window part) {
        for (int row = ids_.touches(part) ? part.row : part.end_row(); row < part.end_row(); ++row) {
            std::ranges::replace(row_in(ids_, part, row), id, dry);
        }
    });
    bodies_[id] = {};
    if (id + 1U == bodies_.size()) {
        bodies_.pop_back();
    }
}

std::vector<Body> Waters::closed_bodies() const {
    std::vector<Body> closed;
    std::ranges::copy_if(bodies_, std::back_inserter(closed), &Body::closed);
    return closed;
}

std::vector<Waters::Id> Waters::lakes() const {
    std::vector<Id> ids;
    for (std::size_t id = 1; id < bodies_.size(); ++id) {
        if (bodies_[id].samples > 0 && !bodies_[id].sea) {
            ids.push_back(static_cast<Id>(id));
        }
    }
    return ids;
}

Waters::Id Waters::at(Vec2 point) const {
    if (bodies_.size() == 1) {
        return dry;
    }
    const Vec2 index = bed_->grid().index(bed_->grid().local_bounds().grown(bed_->grid().cell()).clamp(point));
    return at(static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y)));
}

std::optional<Vec2> Waters::nearest(Vec2 point, double within) const {
    if (bodies_.size() == 1) {
        return std::nullopt;
    }
    const Grid& grid = bed_->grid();
    const Window near = grid.samples_in(Box::around(point, within));
    std::optional<Vec2> best;
    if (at(point) != dry) {
        const Vec2 index = grid.index(point);
        best = grid.local(std::round(index.x), std::round(index.y));
    } else if (touches(near)) {
        for_each_sample(near, [&](int column, int row) {
            if (at(column, row) != dry && distance(point, grid.local(column, row)) <= within) {
                best = grid.local(column, row);
                within = distance(point, *best);
            }
        });
    }
    return best;
}

} // namespace headwater
