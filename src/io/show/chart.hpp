#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater::show {

/// A value at each of a chart's positions, or NaN.
using Series = std::vector<double>;

struct Axis {
    std::string title;
    double low = 0;
    double high = 1;
};

/// An axis that holds every value, with some room.
[[nodiscard]] Axis axis_for(std::string title, std::initializer_list<Series> all);

/// Series over rising positions. Its markup is bounded by its width, however long they are.
class Chart {
  public:
    Chart(Vec2 size, Series positions, std::string x_title, Axis y);

    void line(std::string_view style, const Series& values);
    /// Shades where `top` is over `bottom`.
    void area(std::string_view style, const Series& top, const Series& bottom);
    void area(std::string_view style, const Series& top, double bottom);
    /// Shades the full height wherever `where` holds.
    void band(std::string_view style, const std::vector<bool>& where);
    /// Markup that goes over everything, placed with `place`.
    void overlay(std::string_view markup) { overlay_ += markup; }

    [[nodiscard]] Vec2 place(Vec2 value) const;
    [[nodiscard]] const Axis& y() const { return y_; }
    [[nodiscard]] std::string markup() const;

  private:
    [[nodiscard]] std::vector<Vec2> points(const Series& values, std::size_t first, std::size_t last) const;
    [[nodiscard]] std::string axes() const;

    Vec2 size_;
    Box plot_;
    Series positions_;
    Axis x_;
    Axis y_;
    std::string content_;
    std::string overlay_;
};

} // namespace headwater::show
