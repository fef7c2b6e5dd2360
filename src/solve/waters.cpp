#include "solve/waters.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "water/sea.hpp"

namespace headwater {

Waters::Id Waters::add(Body body) {
    if (bodies_.size() > std::numeric_limits<Id>::max()) {
        throw InputError("the map has more than 65,535 lakes. Raise min_area or min_depth under [lakes]");
    }
    if (!surface_) {
        surface_ = bed_->copy();
    }
    bodies_.push_back(std::move(body));
    return static_cast<Id>(bodies_.size() - 1);
}

void Waters::wet(Id id, int column, int row) {
    Body& body = bodies_[id];
    const Window old = body.samples++ == 0 ? Window{column, row, 1, 1} : body.window;
    const int west = std::min(old.column, column);
    const int north = std::min(old.row, row);
    body.window = {west, north, std::max(old.end_column(), column + 1) - west,
                   std::max(old.end_row(), row + 1) - north};
    if (id == sea_id_) {
        sea_(column / a_word, row) |= bit_of(column);
    } else {
        ids_(column, row) = id;
    }
    if (surface_) {
        (*surface_)(column, row) = static_cast<float>(body.level);
    }
}

Waters::Id Waters::add_lake(int column, int row, double level) {
    const Id id = add({.level = level});
    std::deque<std::array<int, 2>> pending;
    const auto visit = [&](int c, int r) {
        const Id there = at(c, r);
        const float height = bed_->at(c, r);
        if (there == dry && height < level) {
            wet(id, c, r);
            pending.push_back({c, r});
        } else if (there != id && (height < level || std::isnan(height))) {
            bodies_[id].leaks = true;
        }
    };
    for (visit(column, row); !pending.empty(); pending.pop_front()) {
        for_each_sample(Window{pending.front()[0], pending.front()[1], 1, 1}.grown(1), visit);
    }
    return id;
}

void Waters::add_sea(double level) {
    sea_id_ = add({.level = level, .sea = true});
    for_each_sea_sample(*bed_, level, [&](int column, int row) { wet(sea_id_, column, row); });
}

void Waters::remove(Id id) {
    for_each_sample(bodies_[id].window, [&](int column, int row) {
        if (at(column, row) == id && surface_) {
            ids_(column, row) = dry;
            (*surface_)(column, row) = bed_->at(column, row);
        }
    });
    bodies_[id] = {};
    if (id + 1U == bodies_.size()) {
        bodies_.pop_back();
    }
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
