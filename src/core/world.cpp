#include "headwater/world.hpp"

#include <cmath>

#include "core/bilinear.hpp"

namespace headwater {

double World::old_height(Vec2 point) const {
    return bilinear(ground.grid().index(point - ground.grid().origin()), [this](int column, int row) {
        const float old = before.at(column, row);
        return std::isnan(old) ? ground.at(column, row) : old;
    });
}

} // namespace headwater
