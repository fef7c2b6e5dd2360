#include "studio/edition.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/parallel.hpp"
#include "io/document/document.hpp"
#include "io/solution_file.hpp"
#include "io/water/water_record.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

constexpr std::size_t revisions_remembered = 64;

std::array<float, 2> rough_height_range(const Heightmap& ground) {
    constexpr int samples_a_side = 256;
    const Window whole = ground.window();
    const int stride = std::max(1, std::min(whole.columns, whole.rows) / samples_a_side);
    float low = no_data;
    float high = no_data;
    for (int row = 0; row < whole.rows; row += stride) {
        for (int column = 0; column < whole.columns; column += stride) {
            low = std::fmin(low, ground.at(column, row));
            high = std::fmax(high, ground.at(column, row));
        }
    }
    return std::isfinite(high - low) ? std::array{low, high} : std::array{0.0F, 0.0F};
}

void add_to_list(std::string& list, std::string_view item) { (list += list.empty() ? "" : ", ") += item; }

} // namespace

template <typename Item> void Edition::keep(KeptItems<Item>& kept, const std::vector<Item>& items) const {
    std::map<std::string, std::shared_ptr<const Kept<Item>>> earlier;
    for (const auto& old : kept) {
        earlier[old->item.name] = old;
    }
    kept.resize(items.size());
    parallel_for(items.size(), [&](std::size_t i) {
        const Item& item = items[i];
        const auto old = earlier.find(item.name);
        kept[i] = old != earlier.end() && old->second->item == item
                      ? old->second
                      : std::make_shared<const Kept<Item>>(Kept<Item>{revision_, item, solution_item_json(item)});
    });
}

template <typename Item> std::string Edition::items_json(const KeptItems<Item>& kept, std::uint64_t since) {
    std::string names;
    std::string changed;
    for (const auto& each : kept) {
        add_to_list(names, string_literal(each->item.name));
        if (each->revision > since) {
            add_to_list(changed, each->json);
        }
    }
    return fmt::format(R"({{"names": [{}], "changed": [{}]}})", names, changed);
}

void Edition::take_world(const World& world, const LiveChange& change) {
    if (++revision_ == 1 || change.all_ground) {
        windows_.clear();
    } else {
        windows_.push_back(std::make_shared<const std::vector<Window>>(change.ground));
    }
    if (windows_.size() > revisions_remembered) {
        windows_.erase(windows_.begin());
    }
    grid_ = world.ground.grid();
    height_range_ = rough_height_range(world.ground);
    sea_level_ = world.solution.sea_level;
    keep(rivers_, world.solution.rivers);
    keep(lakes_, world.solution.lakes);
}

void Edition::take_records(std::string records) {
    if (!records_.bytes || *records_.bytes != records) {
        records_ = {.revision = revision_, .bytes = std::make_shared<const std::string>(std::move(records))};
    }
}

Edition Edition::next(const LiveState& state, const LiveChange& change) const {
    Edition next = *this;
    next.take_world(state.world, change);
    next.take_records(water_records_json(state.water));
    next.chunks_ = water_pieces(state.water, next.grid_, state.water_settings, chunks_, next.revision_);
    return next;
}

Edition Edition::of_bake(const World& world, std::string glb, std::string records) {
    std::vector<BakedMesh> meshes;
    if (!glb.empty()) {
        meshes.push_back({"baked", std::move(glb)});
    }
    return of_bakes(world, std::move(meshes), std::move(records));
}

Edition Edition::of_bakes(const World& world, std::vector<BakedMesh> meshes, std::string records) {
    Edition edition;
    edition.take_world(world, {});
    edition.take_records(std::move(records));
    for (auto& [name, glb, shift] : meshes) {
        edition.chunks_[name] = {.revision = 1, .bytes = std::make_shared<const std::string>(std::move(glb))};
        add_to_list(edition.shifts_, fmt::format(R"("{}": [{}, {}])", name, shift.x, shift.y));
    }
    return edition;
}

std::string Edition::changes_since(std::uint64_t since) const {
    since = since > revision_ ? 0 : since;
    std::string changed = "null";
    if (revision_ - since <= windows_.size()) {
        std::set<std::array<int, 4>> windows;
        for (const auto& step : std::span(windows_).last(revision_ - since)) {
            for (const Window window : *step) {
                windows.insert({window.column, window.row, window.columns, window.rows});
            }
        }
        changed.clear();
        for (const auto& window : windows) {
            add_to_list(changed, fmt::format("[{}]", fmt::join(window, ", ")));
        }
        changed = fmt::format("[{}]", changed);
    }
    std::string chunks;
    for (const auto& [name, piece] : chunks_) {
        add_to_list(chunks, fmt::format(R"("{}": {})", name, piece.revision));
    }
    return fmt::format(
        R"({{"revision": {}, "grid": {{"columns": {}, "rows": {}, "cell_x": {}, "cell_y": {}, "origin": [{}, {}]}}, )"
        R"("height_range": [{}, {}], "sea_level": {}, "changed": {}, "chunks": {{{}}}, "rivers": {}, "lakes": {}, )"
        R"("records": {}, "shifts": {{{}}}}})",
        revision_, grid_.columns, grid_.rows, grid_.cell_x, grid_.cell_y, grid_.origin().x, grid_.origin().y,
        height_range_[0], height_range_[1], sea_level_ ? fmt::to_string(*sea_level_) : "null", changed, chunks,
        items_json(rivers_, since), items_json(lakes_, since), records_.revision > since ? *records_.bytes : "null",
        shifts_);
}

const std::string& Edition::chunk(const std::string& name) const {
    const auto found = chunks_.find(name);
    if (found == chunks_.end()) {
        throw Refusal(Refusal::Status::missing, "The water has no such chunk.");
    }
    return *found->second.bytes;
}

} // namespace headwater::studio
