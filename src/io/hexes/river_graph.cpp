#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "io/hexes/table.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

using Role = RiverNode::Role;

/// Where a step between two stations leaves the first one's hex. The hexes on both sides find the same.
RiverNode rim_node(const HexLayout& layout, const Station& from, const Station& to) {
    constexpr int halvings = 40;
    const Hex start = layout.hex_at(from.at);
    double inside = 0;
    double outside = 1;
    for (int i = 0; i < halvings; ++i) {
        const double middle = (inside + outside) / 2;
        (layout.hex_at(mix(from.at, to.at, middle)) == start ? inside : outside) = middle;
    }
    return {.at = mix(from.at, to.at, outside),
            .level = mix(from.surface, to.surface, outside),
            .discharge = mix(from.discharge, to.discharge, outside)};
}

class GraphBuilder {
  public:
    GraphBuilder(const HexLayout& layout, Hex hex, const Solution& water) : layout_(layout), hex_(hex), water_(&water) {
        add_lakes();
        for (const River& river : water.rivers) {
            add_confluence(river);
        }
        for (const River& river : water.rivers) {
            follow(river);
        }
    }

    HexRiverGraph sorted() && {
        std::vector<std::size_t> order(graph_.nodes.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater{}, [this](std::size_t i) { return graph_.nodes[i].discharge; });
        HexRiverGraph graph{.links = std::move(graph_.links)};
        std::vector<std::size_t> places(order.size());
        for (const std::size_t i : order) {
            places[i] = graph.nodes.size();
            graph.nodes.push_back(graph_.nodes[i]);
        }
        for (RiverLink& link : graph.links) {
            link.from = places[link.from];
            link.to = places[link.to];
        }
        return graph;
    }

  private:
    [[nodiscard]] bool holds(const Station& station) const { return layout_.hex_at(station.at) == hex_; }

    std::size_t add(RiverNode node) {
        graph_.nodes.push_back(std::move(node));
        return graph_.nodes.size() - 1;
    }
    std::size_t add(Role role, const River& river, const Station& station) {
        return add({role, river.name, station.at, station.surface, station.discharge});
    }

    /// Each lake's node lies amid the part of it that is in the hex.
    void add_lakes() {
        constexpr int steps = 60;
        const Vec2 centre = layout_.centre(hex_);
        const double step = layout_.width / 100;
        for (const Lake& lake : water_->lakes) {
            LakeShape shape(lake, {});
            std::vector<Vec2> wet;
            for_each_sample(Window{-steps, -steps, 2 * steps + 1, 2 * steps + 1}, [&](int east, int north) {
                const Vec2 point = centre + Vec2{east * step, north * step};
                if (layout_.hex_at(point) == hex_ && shape.near(point, 0)) {
                    wet.push_back(point);
                }
            });
            if (!wet.empty()) {
                const Vec2 mean = std::accumulate(wet.begin(), wet.end(), Vec2{}) / static_cast<double>(wet.size());
                const Vec2 at = std::ranges::min(wet, {}, [mean](Vec2 point) { return distance(point, mean); });
                lakes_.emplace_back(std::move(shape), add({Role::lake, lake.name, at, lake.level}));
            }
        }
    }

    /// The node of the lake that a station lies in or opens on.
    [[nodiscard]] std::optional<std::size_t> lake_at(const Station& station) const {
        constexpr double same_level = 0.01;
        for (const auto& [shape, node] : lakes_) {
            if (std::abs(shape.lake().level - station.surface) < same_level && shape.near(station.at, station.width)) {
                return node;
            }
        }
        return std::nullopt;
    }

    void add_confluence(const River& tributary) {
        const Station& mouth = tributary.stations.back();
        if (tributary.mouth.into != Mouth::Into::river || !holds(mouth)) {
            return;
        }
        const Station* nearest = nullptr;
        const River* trunk = nullptr;
        for (const River& river : water_->rivers) {
            for (std::size_t i = 0; river.name == tributary.mouth.name && i < river.stations.size(); ++i) {
                const Station& station = river.stations[i];
                if (holds(station) &&
                    (nearest == nullptr || distance(station.at, mouth.at) < distance(nearest->at, mouth.at))) {
                    nearest = &station;
                    trunk = &river;
                }
            }
        }
        if (nearest == nullptr) { // The trunk's line lies just over the rim.
            stops_[&mouth] = add(Role::confluence, tributary, mouth);
            return;
        }
        if (const auto lake = nearest->kind == Kind::lake ? lake_at(*nearest) : std::nullopt) {
            stops_[&mouth] = *lake;
            return;
        }
        if (!stops_.contains(nearest)) {
            const Station& below = nearest == &trunk->stations.back() ? *nearest : *std::next(nearest);
            stops_[nearest] = add({Role::confluence, trunk->name, nearest->at, nearest->surface, below.discharge});
        }
        stops_[&mouth] = stops_[nearest];
    }

    /// The node at a station in the hex, if it has one.
    std::optional<std::size_t> node_at(const River& river, const Station& station) {
        const bool first = &station == &river.stations.front();
        const bool last = &station == &river.stations.back();
        if (const auto stop = stops_.find(&station); stop != stops_.end()) {
            return stop->second;
        }
        if (const auto lake = station.kind == Kind::lake || first || last ? lake_at(station) : std::nullopt) {
            graph_.nodes[*lake].discharge = std::max(graph_.nodes[*lake].discharge, station.discharge);
            return lake;
        }
        if (first) {
            return add(Role::source, river, station);
        }
        if (!last) {
            return std::nullopt;
        }
        const std::size_t end = add(river.mouth.into == Mouth::Into::edge ? Role::exit : Role::mouth, river, station);
        if (river.mouth.into == Mouth::Into::edge) {
            const Vec2 centre = layout_.centre(hex_);
            graph_.nodes[end].beyond = layout_.hex_at(station.at + unit(station.at - centre) * (layout_.width / 4));
        }
        return end;
    }

    void follow(const River& river) {
        std::optional<RiverLink> link;
        const auto arrive = [&](std::size_t node, Vec2 at) {
            if (link && link->from != node) {
                link->to = node;
                link->line.push_back(at);
                graph_.links.push_back(std::move(*link));
            }
            link =
                RiverLink{.from = node, .river = river.name, .discharge = graph_.nodes[node].discharge, .line = {at}};
        };
        for (std::size_t i = 0; i < river.stations.size(); ++i) {
            const Station& station = river.stations[i];
            const bool inside = holds(station);
            if (i > 0 && inside != holds(river.stations[i - 1])) {
                RiverNode node = rim_node(layout_, river.stations[i - 1], station);
                node.role = inside ? Role::inflow : Role::exit;
                node.name = river.name;
                node.beyond = layout_.hex_at(river.stations[inside ? i - 1 : i].at);
                const Vec2 at = node.at;
                arrive(add(std::move(node)), at);
            }
            if (!inside) {
                link.reset();
            } else if (const std::optional<std::size_t> node = node_at(river, station)) {
                arrive(*node, station.at);
            } else if (link) {
                link->line.push_back(station.at);
                link->discharge = station.discharge;
            }
        }
    }

    HexLayout layout_;
    Hex hex_;
    const Solution* water_;
    HexRiverGraph graph_;
    std::vector<std::pair<LakeShape, std::size_t>> lakes_; ///< With their nodes.
    std::map<const Station*, std::size_t> stops_;          ///< The node where each of these meets another river.
};

} // namespace

HexRiverGraph river_graph_of(const HexLayout& layout, Hex hex, const Solution& water) {
    return GraphBuilder(layout, hex, water).sorted();
}

} // namespace headwater
