#include <fmt/core.h>

#include <map>
#include <vector>

#include "io/show/frame.hpp"
#include "io/show/picture.hpp"
#include "io/show/stroke.hpp"

namespace headwater::show {
namespace {

constexpr Colour ink{36, 44, 52};
constexpr Colour plate{255, 255, 255};

/// One pen line for each character that a round length needs, 4 units wide and 8 tall.
const std::vector<Vec2>& glyph(char character) {
    // clang-format off
    static const std::map<char, std::vector<Vec2>> glyphs{
        {'0', {{2, 0}, {0.6, 0.7}, {0, 2.6}, {0, 5.4}, {0.6, 7.3}, {2, 8}, {3.4, 7.3}, {4, 5.4}, {4, 2.6}, {3.4, 0.7},
               {2, 0}}},
        {'1', {{0.8, 6.5}, {2.8, 8}, {2.8, 0}}},
        {'2', {{0.1, 6.5}, {0.8, 7.6}, {2, 8}, {3.3, 7.6}, {3.9, 6.3}, {3.5, 4.7}, {0, 0}, {4, 0}}},
        {'5', {{3.7, 8}, {0.6, 8}, {0.3, 4.5}, {2, 5}, {3.4, 4.3}, {4, 2.6}, {3.4, 0.8}, {2, 0}, {0.8, 0.2}, {0, 1}}},
        {'k', {{0, 8}, {0, 0}, {0, 2}, {3.2, 5.4}, {1.1, 3.1}, {3.4, 0}}},
        {'m', {{0, 0}, {0, 5.4}, {0, 4.2}, {1.3, 5.4}, {2.3, 5.3}, {2.8, 4.2}, {2.8, 0}, {2.8, 4.2}, {4.1, 5.4},
               {5.1, 5.3}, {5.6, 4.2}, {5.6, 0}}},
        {' ', {}}};
    // clang-format on
    return glyphs.at(character);
}

} // namespace

void paint_scale_bar(Image& image) {
    const Grid& frame = image.frame();
    const double unit = frame.cell() * std::max(1.2, std::max(frame.columns, frame.rows) / 900.0);
    const double room = frame.columns * frame.cell() / 6;
    if (room < std::max(1.0, 30 * unit) || frame.rows * frame.cell() < 80 * unit) {
        return;
    }
    const double metres = round_step(room);
    const std::string label = metres < 1000 ? fmt::format("{:.0f} m", metres) : fmt::format("{:.0f} km", metres / 1000);

    SparseGrid<double> covers(frame.whole(), 0);
    const auto draw = [&](Vec2 corner, const std::vector<Vec2>& line) {
        for (std::size_t i = 1; i < line.size(); ++i) {
            const Stroke stroke{.from = corner + line[i - 1] * unit, .to = corner + line[i] * unit, .width = unit};
            for_each_pixel(frame, stroke, [&](int column, int row, double cover, double /*t*/) {
                covers(column, row) = std::max(covers(column, row), cover);
            });
        }
    };
    const Vec2 start = Vec2{20, 16} * unit;
    draw(start, {{0, 6}, {0, 2}, {metres / unit, 2}, {metres / unit, 6}});
    Vec2 pen = start + Vec2{metres + 6 * unit, 0};
    for (const char character : label) {
        draw(pen, glyph(character));
        pen.x += (character == ' ' ? 3.5 : 5.9) * unit;
    }
    const Vec2 rise{0, 4 * unit};
    for_each_pixel(frame, {.from = start + rise, .to = pen + rise, .width = 18 * unit},
                   [&](int column, int row, double cover, double /*t*/) {
                       image.paint(column, row, plate, 0.7 * cover);
                       image.paint(column, row, ink, covers.at(column, row));
                   });
}

} // namespace headwater::show
