#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/polyline.hpp"
#include "headwater/identity.hpp"
#include "io/hexes/contours.hpp"
#include "io/hexes/courses.hpp"
#include "io/hexes/paper.hpp"
#include "io/hexes/table.hpp"
#include "io/show/frame.hpp"
#include "io/show/markup.hpp"
#include "io/show/svg.hpp"

namespace headwater {
namespace {

constexpr double sheet_legend_top = 2290;
constexpr std::size_t sheet_rows = 7; ///< In each of the two columns that list the nodes.
constexpr double node_radius = 19;
constexpr int index_every = 5;

/// Below a lake, a fixed river's name has the lake's hex added to it.
bool is_part_of(const std::string& name, const FixedRiver& river) {
    return name == river.name || std::ranges::any_of(river.hexes, [&](Hex hex) {
               return name.starts_with(river.name) && name == fmt::format("{}_{}_{}", river.name, hex.q, hex.r);
           });
}

/// The page of one hex.
class HexSheet {
  public:
    HexSheet(const HexMap& map, const HexTable& table, const World& baked, const Solution& water)
        : map_(&map), table_(&table), baked_(&baked), water_(&water), layout_(map.settings.layout),
          place_{layout_.centre(table.hex),
                 {paper::page_size.x / 2, 1265},
                 (layout_.flat_top ? 1590 : 1660) / layout_.width},
          land_(land_heights_of(map)), low_(std::ranges::min(table.subhexes, {}, &SubHex::low).low),
          high_(std::ranges::max(table.subhexes, {}, &SubHex::high).high), still_(still_water_of(baked, water)) {
        constexpr double fewest_contours = 9;
        if (std::ranges::count(still_, Standing::sea) > 0) {
            low_ = std::min(high_, water.sea_level.value_or(low_));
        }
        interval_ = show::round_step(std::max(1.0, (high_ - low_) / fewest_contours));
        for (auto step = std::lround(std::floor(low_ / interval_)); levels_.size() < 2 || levels_.back() < high_;
             ++step) {
            levels_.push_back(static_cast<double>(step) * interval_);
        }
    }

    [[nodiscard]] std::string markup() const {
        const std::string rim = place_.ring(layout_.corners(table_->hex));
        const auto& nodes = table_->graph.nodes;
        const std::string subtitle = fmt::format(
            "{} across, in sub-hexes of {}  ·  ground from {} to {} m  ·  world {}", paper::metres_words(layout_.width),
            paper::metres_words(table_->grid.width()), show::number(low_), show::number(high_), id_text(table_->world));
        const paper::Legend legend{.land = land_,
                                   .levels = levels_,
                                   .heights_title =
                                       fmt::format("Height in metres, with contours every {:g}", interval_),
                                   .most_discharge = nodes.empty() ? 0 : nodes.front().discharge,
                                   .scale = place_.scale};
        return paper::page(
            "Hex " + paper::hex_words(table_->hex, table_->offset, layout_), subtitle,
            fmt::format("<clipPath id=\"hex\"><path d=\"{}\"/></clipPath>\n<g clip-path=\"url(#hex)\">\n{}{}{}{}</g>\n",
                        rim, relief(rim), paper::inland_water(*water_, place_, 0.65 * layout_.width, 1), sea(),
                        grid()) +
                show::path("rim", rim) + waterfalls() + subhex_labels() + names() + node_marks() + neighbours() +
                paper::legend(legend, sheet_legend_top) + own_keys() + node_list());
    }

  private:
    [[nodiscard]] bool is_well_inside(Vec2 point) const {
        return layout_.hex_at(place_.middle + (point - place_.middle) * 1.06) == table_->hex;
    }

    [[nodiscard]] std::string outlines(const std::vector<Ring>& rings) const {
        std::string data;
        for (const Ring& ring : rings) {
            data += place_.ring(ring);
        }
        return data;
    }

    /// On the straightest stretch of a ring that is clear of the sub-hexes' own figures.
    [[nodiscard]] std::string contour_label(const Ring& ring, double level) const {
        constexpr std::size_t span = 6;
        constexpr std::size_t shortest_ring = 90;
        double best = 0;
        std::string label;
        for (std::size_t i = span; ring.size() >= shortest_ring && i + span < ring.size(); ++i) {
            const Vec2 chord = place_(ring[i + span]) - place_(ring[i - span]);
            const Vec2 off = ring[i] - table_->grid.centre(table_->grid.at(ring[i]));
            const bool is_clear = std::abs(off.x) > 0.42 * table_->grid.width();
            if (length(chord) > best && is_clear && is_well_inside(ring[i])) {
                best = length(chord);
                label = paper::label_along("level", place_(ring[i]), chord, show::number(level));
            }
        }
        return label;
    }

    /// Each layer casts a faint shadow to the south-east, which tells hills from hollows without colour.
    [[nodiscard]] std::string relief(const std::string& rim) const {
        const ContourField field(baked_->ground,
                                 [this](int column, int row) { return baked_->ground.at(column, row); });
        const auto tint = [this](double level) { return paper::tint_of(level + interval_ / 2, land_); };
        std::string layers = fmt::format("<path style=\"fill:{}\" d=\"{}\"/>\n", tint(levels_.front()), rim);
        std::string labels;
        for (const double level : std::span(levels_).subspan(1)) {
            const std::vector<Ring> rings = field.rings_over(level);
            const bool is_index = std::lround(level / interval_) % index_every == 0;
            layers += fmt::format("<path class=\"shadow\" transform=\"translate(4 4)\" d=\"{0}\"/>\n"
                                  "<path class=\"{1}\" style=\"fill:{2}\" d=\"{0}\"/>\n",
                                  outlines(rings), is_index ? "index" : "contour", tint(level));
            for (const Ring& ring : rings) {
                labels += is_index ? contour_label(ring, level) : "";
            }
        }
        return layers + labels;
    }

    [[nodiscard]] std::string sea() const {
        const Window whole = baked_->ground.window();
        const ContourField cover(baked_->ground, [&](int column, int row) {
            return still_[whole.slot(column, row)] == Standing::sea ? 1.0 : 0.0;
        });
        return paper::sea_area(outlines(cover.rings_over(0.5)));
    }

    [[nodiscard]] std::string grid() const {
        std::string data;
        for_each_sample(table_->grid.range(), [&](int q, int r) {
            // Three sides of each, so that none is drawn twice.
            if (distance(table_->grid.centre({q, r}), place_.middle) < 0.6 * layout_.width + table_->grid.width()) {
                const Ring outline = table_->grid.outline({q, r});
                data += place_.line(std::span(outline).first(4));
            }
        });
        return show::path("grid", data);
    }

    [[nodiscard]] std::string subhex_labels() const {
        const double width = table_->grid.width() * place_.scale;
        const double size = std::clamp(0.15 * width, 14.0, 30.0);
        std::string markup = fmt::format("<g font-size=\"{:.1f}\">\n", size);
        for (const SubHex& sub : table_->subhexes) {
            if (sub.share < 0.4) {
                continue;
            }
            // One that the rim cuts has less room.
            const bool is_whole = sub.share > 0.75;
            const Vec2 at = place_(sub.middle);
            const double apart = is_whole ? 0.3 * width : 0.55 * size;
            markup += paper::label_along("code", at - Vec2{0, apart}, {1, 0}, table_->grid.label(sub.place));
            if (sub.sea + sub.lake < 0.5) {
                markup += paper::label_along("spot", at + Vec2{0, apart}, {1, 0}, show::number(sub.height));
            }
            markup += '\n';
        }
        return markup + "</g>\n";
    }

    /// A bar across the river at the top of each.
    [[nodiscard]] std::string waterfalls() const {
        std::string data;
        for (const River& river : water_->rivers) {
            for (std::size_t i = 1; i < river.stations.size(); ++i) {
                const Station& above = river.stations[i - 1];
                const Station& top = river.stations[i];
                if (top.kind == Kind::fall && above.kind != Kind::fall && layout_.hex_at(top.at) == table_->hex) {
                    const Vec2 across = left_of(unit(top.at - above.at)) *
                                        ((paper::river_stroke(top.discharge, 1) / 2 + 9) / place_.scale);
                    data += place_.line(std::array{top.at - across, top.at + across});
                }
            }
        }
        return show::path("fall", data);
    }

    /// Those that the recipe gives, each beside its longest link.
    [[nodiscard]] std::string names() const {
        std::string markup;
        for (const FixedRiver& river : map_->fixed) {
            const RiverLink* longest = nullptr;
            for (const RiverLink& link : table_->graph.links) {
                if (is_part_of(link.river, river) && (longest == nullptr || link.line.size() > longest->line.size())) {
                    longest = &link;
                }
            }
            if (longest != nullptr) {
                const std::vector<Vec2>& line = longest->line;
                const Vec2 from = place_(line[line.size() / 5]);
                const Vec2 to = place_(line[line.size() * 4 / 5]);
                const Vec2 aside = left_of(unit(to - from)) * (paper::river_stroke(longest->discharge, 1) / 2 + 36);
                markup += paper::label_along("name", place_(line[line.size() / 2]) + aside, to - from, river.name);
            }
        }
        return markup;
    }

    /// The numbers of the nodes in the list, which hex.json has too.
    [[nodiscard]] std::vector<std::size_t> listed_nodes() const {
        const std::vector<RiverNode>& nodes = table_->graph.nodes;
        std::vector<std::size_t> listed(nodes.size());
        std::iota(listed.begin(), listed.end(), 0);
        // What leads to another sheet comes first, then the rest by discharge.
        std::ranges::stable_partition(
            listed, [&](std::size_t i) { return nodes[i].beyond || nodes[i].role == RiverNode::Role::lake; });
        listed.resize(std::min(listed.size(), 2 * sheet_rows));
        std::ranges::sort(listed);
        return listed;
    }

    [[nodiscard]] static std::string numbered_disc(Vec2 at, std::size_t node) {
        return fmt::format(R"(<circle class="disc" cx="{:.1f}" cy="{:.1f}" r="{}"/>{})", at.x, at.y, node_radius,
                           paper::label_along("node", at, {1, 0}, std::to_string(node + 1)));
    }

    /// At the rim, an arrow outside it shows which way the water goes.
    [[nodiscard]] std::string node_marks() const {
        std::string markup;
        for (const std::size_t i : listed_nodes()) {
            const RiverNode& node = table_->graph.nodes[i];
            const Vec2 at = place_(node.at);
            if (!node.beyond) {
                const bool beside = node.role != RiverNode::Role::lake;
                markup += numbered_disc(beside ? clear_spot(at) : at, i);
                continue;
            }
            const Vec2 out = unit(place_(layout_.centre(*node.beyond)) - place_.on_page);
            const bool leaves = node.role == RiverNode::Role::exit;
            const Vec2 base = at + out * (leaves ? 8 : 34);
            const std::array head{base + left_of(out) * 13, at + out * (leaves ? 34 : 8), base - left_of(out) * 13};
            markup +=
                show::path("arrow", show::trace(head) + 'Z') + numbered_disc(at + out * 24 + left_of(out) * 38, i);
        }
        return markup;
    }

    /// Near a point of the page, and as far from the rivers as can be.
    [[nodiscard]] Vec2 clear_spot(Vec2 near) const {
        const auto clearance = [this](Vec2 spot) {
            double least = paper::page_size.x;
            for (const RiverLink& link : table_->graph.links) {
                for (const Vec2 point : link.line) {
                    least = std::min(least, distance(place_(point), spot));
                }
            }
            return least;
        };
        std::array<Vec2, Hex::sides> spots = HexLayout{.width = 3.2 * node_radius}.corners({});
        for (Vec2& spot : spots) {
            spot += near;
        }
        return std::ranges::max(spots, {}, clearance);
    }

    [[nodiscard]] std::string neighbours() const {
        const auto corners = layout_.corners(table_->hex);
        std::string markup;
        for (int side = 0; side < Hex::sides; ++side) {
            const Hex next = table_->hex.beyond(side);
            const Vec2 from = place_(corners.at(side));
            const Vec2 to = place_(corners.at((side + 1) % Hex::sides));
            const Vec2 middle = mix(from, to, 0.5);
            std::string words = "edge of the map";
            if (map_->heights.has(next)) {
                words = fmt::format(
                    "{}  ·  {}", paper::hex_words(next, table_->offset, layout_),
                    map_->flow(next).water == HexWater::sea ? "sea" : show::number(map_->heights.at(next)) + " m");
            }
            markup += paper::label_along("side", middle + unit(middle - place_.on_page) * 70, to - from, words) + '\n';
        }
        return markup;
    }

    /// What only this kind of sheet shows.
    [[nodiscard]] static std::string own_keys() {
        const Vec2 fall{paper::page_margin + 1490, sheet_legend_top + 22};
        const Vec2 sub{paper::page_margin + 1660, fall.y};
        return show::label("heading", fall, "Waterfall") +
               paper::river_line(fmt::format("M{} {}h90", fall.x + 5, fall.y + 42), 8) +
               show::path("fall", fmt::format("M{} {}v28", fall.x + 50, fall.y + 28)) +
               show::label("heading", sub, "In a sub-hex") + show::label("small", sub + Vec2{0, 38}, "column and row") +
               fmt::format(R"(<text class="small" style="font-weight:bold" x="{}" y="{}">mean height</text>)", sub.x,
                           sub.y + 68);
    }

    [[nodiscard]] std::string node_words(const RiverNode& node) const {
        constexpr std::size_t longest_listed_name = 18;
        const auto fixed =
            std::ranges::find_if(map_->fixed, [&](const FixedRiver& river) { return is_part_of(node.name, river); });
        std::string words(node.role_name());
        if (const std::optional<Hex> beyond = node.beyond) {
            words +=
                map_->heights.has(*beyond)
                    ? fmt::format(" {} {},{}", node.role == RiverNode::Role::exit ? "to" : "from", beyond->q, beyond->r)
                    : " off the map";
        }
        return fixed != map_->fixed.end() && fixed->name.size() <= longest_listed_name
                   ? fmt::format("{}, {}", fixed->name, words)
                   : words;
    }

    [[nodiscard]] std::string node_list() const {
        constexpr double row_height = 45;
        constexpr double column_width = 880;
        const std::vector<std::size_t> listed = listed_nodes();
        std::string markup;
        for (std::size_t i = 0; i < listed.size(); ++i) {
            const RiverNode& node = table_->graph.nodes[listed[i]];
            const Vec2 top{paper::page_margin + (i < sheet_rows ? 0 : column_width + 80), sheet_legend_top + 230};
            const auto row = [&](std::string_view style, double down, const std::array<std::string, 4>& cells) {
                const std::string right = fmt::format("{} end", style);
                return show::label(style, top + Vec2{56, down}, cells[0]) +
                       show::label(right, top + Vec2{560, down}, cells[1]) +
                       show::label(right, top + Vec2{700, down}, cells[2]) +
                       show::label(right, top + Vec2{column_width, down}, cells[3]) + '\n';
            };
            if (i % sheet_rows == 0) {
                markup += row("heading", 0, {"Water", "Sub-hex", "Level", "Flow"}) +
                          show::path("rule", fmt::format("M{} {}h{}", top.x, top.y + 12, column_width));
            }
            const double down = row_height * static_cast<double>(i % sheet_rows + 1) + 4;
            markup += numbered_disc(top + Vec2{node_radius + 2, down - 9}, listed[i]) +
                      row("row", down,
                          {node_words(node), table_->label_at(node.at), show::number(node.level, 1) + " m",
                           paper::flow_words(node.discharge)});
        }
        return markup;
    }

    const HexMap* map_;
    const HexTable* table_;
    const World* baked_;
    const Solution* water_;
    HexLayout layout_;
    paper::Placing place_;
    std::array<double, 2> land_; ///< Of the whole map, so that the tints of sheets that lie side by side agree.
    double low_;
    double high_;
    std::vector<Standing> still_;
    double interval_ = 0;
    std::vector<double> levels_; ///< From under the lowest ground to over the highest.
};

} // namespace

std::string hex_sheet_svg(const HexMap& map, const HexTable& table, const World& baked, const Solution& water) {
    return HexSheet(map, table, baked, water).markup();
}

} // namespace headwater
