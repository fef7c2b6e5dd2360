#include <algorithm>
#include <cmath>

#include "core/shapes.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"
#include "io/show/stroke.hpp"

namespace headwater::show {
namespace {

// The legend's colours in style.hpp repeat these.
constexpr Colour kept_colour{158, 62, 84};
constexpr Colour existing_colour{72, 68, 66};
constexpr Colour planned_colour{232, 120, 24};
constexpr Colour disk_colour{122, 63, 196};
constexpr Colour paper_colour{255, 253, 246};
constexpr Colour ink_colour{34, 48, 58};

/// Lines of one colour, gathered so that their joins are painted once.
class Ink {
  public:
    explicit Ink(Image& image) : image_(&image), cover_(image.frame().whole(), 0) {}

    void path(std::span<const Vec2> points, double width) {
        const Grid& frame = image_->frame();
        for (const std::vector<Vec2>& part : parts_within(points, extent_of(frame, frame.whole()).grown(width))) {
            // In short pieces, since each costs the area of its box.
            const std::vector<Vec2> ends = subdivided(part, width + 16 * frame.cell());
            for (std::size_t i = 1; i < ends.size(); ++i) {
                stroke(ends[i - 1], ends[i], width);
            }
        }
    }
    void dot(Vec2 at, double width) { stroke(at, at, width); }
    void ring(const Ring& points, double width) { path(closed_line(points, {}).points(), width); }
    /// Paints what was gathered, and starts again.
    void paint(Colour colour) {
        for (const Window tile : cover_.tiles()) {
            for_each_sample(tile,
                            [&](int column, int row) { image_->paint(column, row, colour, cover_.at(column, row)); });
        }
        cover_ = {cover_.extent(), 0};
    }

  private:
    void stroke(Vec2 from, Vec2 to, double width) {
        const Grid& frame = image_->frame();
        for_each_pixel(frame, {from - frame.origin(), to - frame.origin(), width},
                       [&](int column, int row, double cover, double /*t*/) {
                           cover_(column, row) = std::max(cover_(column, row), static_cast<float>(cover));
                       });
    }

    Image* image_;
    SparseGrid<float> cover_;
};

void paint_areas(Image& image, Ink& ink, const std::vector<ProtectedArea>& areas, double fine) {
    const int hatch = std::max(6, static_cast<int>(6 * fine / image.frame().cell()));
    for (const ProtectedArea& area : areas) {
        for (const Polygon& part : area.parts) {
            for_each_sample_inside(part.outline, part.holes, image.frame(), [&](int column, int row) {
                image.paint(column, row, kept_colour, (column + row) % hatch < hatch / 4 ? 0.42 : 0.14);
            });
            ink.ring(part.outline, fine);
            std::ranges::for_each(part.holes, [&](const Ring& hole) { ink.ring(hole, fine); });
        }
    }
    ink.paint(kept_colour);
}

void paint_roads(Ink& ink, const Solution& solution, double fine) {
    const std::vector<Road>& roads = solution.places.roads;
    const auto width_of = [fine](const Road& road) { return std::max(road.width, 1.6 * fine); };
    // A crossing is a dark deck under the road, which shows on both sides.
    for (const RoadCrossing& crossing : solution.crossings) {
        const auto road = std::ranges::find(roads, crossing.road, &Road::name);
        const std::array deck{crossing.abutments[0].plan(), crossing.at.plan(), crossing.abutments[1].plan()};
        ink.path(deck, (road == roads.end() ? 0 : width_of(*road)) + 5 * fine);
    }
    ink.paint(ink_colour);
    std::ranges::for_each(roads, [&](const Road& road) { ink.path(road.points, width_of(road) + 1.4 * fine); });
    ink.paint(paper_colour);
    for (const bool planned : {false, true}) {
        for (const Road& road : roads) {
            if (road.planned == planned) {
                ink.path(road.points, width_of(road));
            }
        }
        ink.paint(planned ? planned_colour : existing_colour);
    }
}

} // namespace

void paint_places(Image& image, const Solution& solution) {
    const Grid& frame = image.frame();
    const double fine = frame.cell() * std::max(1.0, std::max(frame.columns, frame.rows) / 1200.0);
    Ink ink(image);
    paint_areas(image, ink, solution.places.areas, fine);
    for (const Grading& grading : solution.gradings) {
        ink.ring(grading.footprint, 0.6 * fine);
    }
    ink.paint(planned_colour);
    paint_roads(ink, solution, fine);
    for (const auto& [size, colour] : {std::pair{9, paper_colour}, std::pair{6, ink_colour}}) {
        for (const NamedPlace& place : solution.places.named) {
            ink.dot(place.at, size * fine);
        }
        ink.paint(colour);
    }
    for (const NamedPlace& place : solution.places.named) {
        if (!place.disk.empty()) {
            ink.dot(place.at, 7 * fine);
        }
    }
    ink.paint(disk_colour);
}

} // namespace headwater::show
