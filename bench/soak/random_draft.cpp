#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "dice.hpp"
#include "draft.hpp"

namespace headwater::soak {
namespace {

class Author {
  public:
    Author(std::uint64_t seed, const Heightmap& ground)
        : dice_(stir(seed, 2)), ground_(&ground), extent_(ground.grid().local_bounds().high),
          cell_(ground.grid().cell()), draft_{seed, {}} {
        std::ranges::copy_if(ground.samples(), std::back_inserter(heights_), [](float z) { return !std::isnan(z); });
        std::ranges::sort(heights_);
    }

    Draft write() && {
        begin("[terrain]");
        draft_.tables.back().settings.push_back({"file", "\"ground.tif\"", {}, true});
        if (heights_.back() - heights_.front() > 1 && dice_.one_in(6)) {
            sea_ = std::round(100 * height_at_share(dice_.between(0.03, 0.3))) / 100;
            set("sea_level", fmt::format("{}", *sea_));
        }
        write_settings();
        const bool network = dice_.one_in(3);
        if (network) {
            write_network();
        }
        const bool has_room = std::min(extent_.x, extent_.y) > 50 * cell_;
        const int rivers = network ? dice_.whole(0, 3) / 2 : std::max(1, dice_.whole(0, 3));
        for (int count = has_room ? rivers : std::min(rivers, 1); count > 0; --count) {
            write_river();
        }
        write_places();
        return std::move(draft_);
    }

  private:
    void begin(const char* heading) { draft_.tables.push_back({heading, {}}); }
    void set(const char* key, std::string value) { draft_.tables.back().settings.push_back({key, std::move(value)}); }
    void set(const char* key, double value) { set(key, fmt::format("{:.3g}", value)); }
    void set_sometimes(double one_in, const char* key, double value) {
        if (dice_.one_in(one_in)) {
            set(key, value);
        }
    }
    /// On a lattice that survives any move of the origin by whole metres.
    void set_points(const char* key, std::vector<Vec2> points) {
        for (Vec2& point : points) {
            point = Vec2{std::round(point.x * 16), std::round(point.y * 16)} / 16;
        }
        draft_.tables.back().settings.push_back({key, {}, std::move(points), true});
    }

    [[nodiscard]] double height_at_share(double share) const {
        return heights_[static_cast<std::size_t>(share * static_cast<double>(heights_.size() - 1))];
    }

    Vec2 anywhere(double margin) {
        const double east = dice_.between(margin, 1 - margin);
        return {east * extent_.x, dice_.between(margin, 1 - margin) * extent_.y};
    }

    /// Where a person might click: on dry ground, if a few tries find some.
    Vec2 on_land() {
        Vec2 at = anywhere(0.05);
        for (int tries = 0; tries < 20 && !(ground_->at_local(at) > sea_.value_or(-1e9)); ++tries) {
            at = anywhere(0.05);
        }
        return at;
    }

    Vec2 toward(double metres) {
        const double turns = dice_.between(0, 1);
        return Vec2{sine_of_turns(turns), sine_of_turns(turns + 0.25)} * metres;
    }

    void write_settings() {
        if (dice_.one_in(3)) {
            begin("[solve]");
            set_sometimes(4, "min_fall", dice_.spanning(0.001, 100));
            set_sometimes(4, "station_spacing", dice_.spanning(std::max(0.5, cell_ / 4), 10));
            set_sometimes(4, "shift_price", dice_.one_in(4) ? 0 : dice_.spanning(0.01, 100));
            dice_.one_in(4) ? set("tunnels", "false") : set_sometimes(3, "tunnel_cover", dice_.spanning(0.5, 100));
            dice_.one_in(4) ? set("ledges", "false") : set_sometimes(3, "ledge_height", dice_.spanning(0.1, 5));
            set_sometimes(6, "texel_size", cell_ * dice_.between(0, 3));
            if (sea_) {
                set_sometimes(2, "mouth_flare", dice_.between(1, 5));
            }
        }
        if (dice_.one_in(4)) {
            begin("[carve]");
            set("style", dice_.one_in(2) ? "\"embanked\"" : "\"natural\"");
            set_sometimes(2, "bank_slope", dice_.spanning(1, 20));
            set_sometimes(2, "blend_slope", dice_.spanning(2, 50));
            set_sometimes(3, "freeboard", dice_.spanning(0.05, 10));
            set_sometimes(3, "berm", dice_.one_in(4) ? 0 : dice_.spanning(0.5, 50));
        }
        if (sea_ && dice_.one_in(3)) {
            begin("[water]");
            set("sea", "false");
        }
    }

    void write_network() {
        const double square_kilometres = extent_.x * extent_.y / 1e6;
        begin("[network]");
        draft_.tables.back().settings.push_back(
            {"min_catchment",
             fmt::format("{:.3g}", std::max(1e-4, square_kilometres / dice_.between(6, 40))),
             {},
             true});
        set_sometimes(1.5, "exaggeration", dice_.spanning(1, 1500));
        set_sometimes(5, "meander", dice_.between(0, 2));
        set_sometimes(5, "variation", dice_.between(0, 2));
        if (sea_) {
            set_sometimes(2, "delta_width", std::max(1.0, cell_ * dice_.between(1, 4)));
        }
        if (!dice_.one_in(4)) {
            begin("[lakes]");
            set("min_area", square_kilometres / dice_.spanning(30, 500));
            set("min_depth", dice_.spanning(0.2, 4));
            set_sometimes(4, "evaporation", dice_.between(500, 8000));
            set_sometimes(6, "max_cut", cell_ * dice_.between(0, 20));
        }
    }

    /// On the sketch before, or just beside it.
    Vec2 beside_earlier() {
        const auto leg = static_cast<std::size_t>(dice_.whole(1, static_cast<int>(earlier_.size()) - 1));
        const Vec2 on = mix(earlier_[leg - 1], earlier_[leg], dice_.between(0, 1));
        return Box{{}, extent_}.clamp(on + toward(cell_ * dice_.between(0, 6)));
    }

    std::vector<Vec2> random_sketch() {
        const Vec2 source = on_land();
        const int kind = dice_.whole(0, 9);
        const bool touches = kind >= 3 && kind < 6 && !earlier_.empty();
        Vec2 mouth = source;
        for (int tries = 0; tries < 20 && distance(source, mouth) < 0.4 * length(extent_); ++tries) {
            mouth = touches && tries < 10 ? beside_earlier() : anywhere(0.02);
        }
        if (kind < 3) { // It runs off the map.
            mouth = mix(source, mouth, dice_.between(1.2, 2));
        }
        std::vector<Vec2> points{source};
        for (int i = 1, legs = dice_.whole(1, 5); i < legs; ++i) {
            points.push_back(mix(source, mouth, 1.0 * i / legs) +
                             toward(distance(source, mouth) * dice_.between(0, 0.25)));
        }
        if (kind == 9) { // A loop.
            const Vec2 ahead = (mouth - points.back()) * dice_.between(0.2, 0.6);
            const Vec2 from = points.back();
            points.insert(points.end(),
                          {from + ahead, from + ahead + left_of(ahead) * 0.6, from + (ahead + left_of(ahead)) * 0.5,
                           from + ahead * 0.5 - left_of(ahead) * 0.4});
        }
        points.push_back(mouth);
        return earlier_ = points;
    }

    void write_river() {
        const std::vector<Vec2> points = random_sketch();
        begin("[[river]]");
        draft_.tables.back().settings.push_back({"name", fmt::format("\"river-{}\"", ++rivers_), {}, true});
        set_points("sketch", points);
        const double width =
            std::max(0.1, std::min(cell_ * dice_.spanning(0.5, 8), std::min(extent_.x, extent_.y) / 8));
        draft_.tables.back().settings.push_back(
            {"width", fmt::format("[{:.3g}, {:.3g}]", width, width * dice_.between(1, 1.8))});
        set_sometimes(1.5, "corridor", dice_.one_in(4) ? 0 : cell_ * dice_.between(0, 40));
        set_sometimes(4, "depth", dice_.spanning(0.05, std::max(0.1, std::min(10.0, width))));
        set_sometimes(5, "meander", dice_.between(0, 2));
        set_sometimes(5, "variation", dice_.between(0, 2));
        if (dice_.one_in(10)) {
            set("keep_direction", "true");
        }
        if (const Vec2 at = mix(points[0], points[1], 0.5) + toward(3 * cell_);
            dice_.one_in(6) && ground_->at_local(at) > sea_.value_or(-1e9)) {
            begin("[[river.pin]]");
            set_points("at", {at});
            set_sometimes(2, "width", std::max(0.1, width * dice_.between(0.5, 2)));
        }
        if (dice_.one_in(10)) {
            begin("[[river.broad]]");
            set_points("from", {mix(points[0], points[1], 0.3)});
            set_points("to", {mix(points[0], points[1], 0.9)});
        }
    }

    void write_places() {
        if (dice_.one_in(10)) {
            begin("[[spring]]");
            set_points("at", {on_land()});
            set_sometimes(2, "discharge", dice_.spanning(0.01, std::max(0.02, cell_ * cell_ / 2)));
        }
        if (dice_.one_in(8)) {
            const Vec2 centre = anywhere(0.1);
            const double size = std::min(extent_.x, extent_.y) * dice_.spanning(0.02, 0.2);
            std::vector<Vec2> ring(5);
            for (double turns = 0; Vec2 & corner : ring) {
                corner =
                    centre + Vec2{sine_of_turns(turns + 0.25), sine_of_turns(turns)} * (size * dice_.between(0.4, 1));
                turns += 0.2;
            }
            begin("[[protect]]");
            set_points("area", ring);
        }
    }

    Dice dice_;
    const Heightmap* ground_;
    Vec2 extent_;
    double cell_;
    std::vector<float> heights_; ///< Sorted.
    std::optional<double> sea_;
    std::vector<Vec2> earlier_; ///< The last sketch.
    int rivers_ = 0;
    Draft draft_;
};

} // namespace

Draft random_draft(std::uint64_t seed, const Heightmap& ground) { return Author(seed, ground).write(); }

} // namespace headwater::soak
