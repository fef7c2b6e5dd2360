// Disks on a flat map: their points, and their features as a layer over the ground.
#include "disks/disk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"
#include "core/shapes.hpp"

namespace headwater {
namespace {

/// A feature on a map, in local points.
struct LaidFeature {
    ForcedFeature feature;
    Ring outline;
    Window samples; ///< They hold all that it changes.
    double anchor_ground = 0;
};

bool reads_its_anchor(const ForcedFeature& feature) {
    const auto* patch = std::get_if<LandscapePatch>(&feature.shape);
    return patch == nullptr || patch->heights == LandscapePatch::Heights::above_centre;
}

void force_into(Heightmap& map, const LaidFeature& laid, Window part) {
    std::vector<Vec2> offsets(static_cast<std::size_t>(part.columns));
    for (int row = part.row; !part.empty() && row < part.end_row(); ++row) {
        for (int i = 0; i < part.columns; ++i) {
            offsets[i] = map.grid().local(part.column + i, row) - laid.feature.at;
        }
        force(laid.feature, laid.anchor_ground, offsets, {&map(part.column, row), offsets.size()});
    }
}

/// Both rings are convex and anticlockwise.
bool convex_rings_overlap(const Ring& a, const Ring& b) {
    const auto has_parting_side = [](const Ring& ring, const Ring& other) {
        Vec2 last = ring.back();
        return std::ranges::any_of(ring, [&](Vec2 corner) {
            const Vec2 from = std::exchange(last, corner);
            return std::ranges::all_of(other, [&](Vec2 at) { return cross(corner - from, at - from) <= 0; });
        });
    };
    return !has_parting_side(a, b) && !has_parting_side(b, a);
}

class ForcedGround final : public Ground {
  public:
    ForcedGround(const Ground& ground, std::span<const Disk> disks, const Context& context) : ground_(&ground) {
        Box anchors;
        for (const Disk& disk : disks) {
            for (const ForcedFeature& feature : disk.features) {
                if (reads_its_anchor(feature)) {
                    anchors.include(feature.at - grid().origin());
                }
            }
        }
        // One read for all, since a reprojected file is warped whole for each.
        const Window held =
            anchors.low.x <= anchors.high.x ? grid().samples_in(anchors.grown(grid().cell())) : Window{};
        const Heightmap relief = held.empty() ? Heightmap(grid(), held) : ground.read(held, {.cancel = context.cancel});
        for (const Disk& disk : disks) {
            for (const ForcedFeature& feature : disk.features) {
                context.check_cancel();
                laid_.push_back(lay(disk, feature, relief));
                tell_of_overlap(disks, disk, context);
            }
        }
    }

    [[nodiscard]] const Grid& grid() const override { return ground_->grid(); }

    [[nodiscard]] Heightmap read(Window window, const Context& context) const override {
        constexpr int band_rows = 16;
        Heightmap map = ground_->read(window, context);
        const auto bands = static_cast<std::size_t>((window.rows + band_rows - 1) / band_rows);
        parallel_for(bands, context, "Forcing the disks' features", [&](std::size_t i) {
            const Window band{window.column, window.row + static_cast<int>(i) * band_rows, window.columns, band_rows};
            for (const LaidFeature& laid : laid_) {
                if (const Window part = laid.samples.clipped(band.clipped(window)); !part.empty()) {
                    force_into(map, laid, part);
                }
            }
        });
        return map;
    }

  private:
    [[nodiscard]] LaidFeature lay(const Disk& disk, const ForcedFeature& feature, const Heightmap& relief) const {
        const auto refuse = [&](std::string_view problem) {
            refuse_in(disk, feature.line, kind_of(feature), feature.name, problem);
        };
        LaidFeature laid{.feature = feature};
        const Vec2 anchor = laid.feature.at = feature.at - grid().origin();
        laid.outline = shifted(outline_of(feature), anchor);
        Box box;
        std::ranges::for_each(laid.outline, [&](Vec2 corner) { box.include(corner); });
        laid.samples = grid().samples_in(box);
        const Vec2 far = grid().local_bounds().high;
        if (!convex_rings_overlap(laid.outline, {{0, 0}, {far.x, 0}, far, {0, far.y}})) {
            refuse(fmt::format("it lies off the map, which runs from [{:.0f}, {:.0f}] to [{:.0f}, {:.0f}]. Move `at`, "
                               "or use the disk with the map that it was made for.",
                               grid().origin().x, grid().origin().y, grid().origin().x + far.x,
                               grid().origin().y + far.y));
        }
        if (!reads_its_anchor(feature)) {
            return laid;
        }
        laid.anchor_ground = grid().local_bounds().contains(anchor) ? forced_height(relief, anchor) : no_data;
        if (std::isnan(laid.anchor_ground)) {
            refuse(
                "it stands on the ground at `at`, and the map has none there. Move it onto the map, and off NoData.");
        }
        const auto* hill = std::get_if<Hill>(&feature.shape);
        if (hill != nullptr && hill->absolute && hill->height <= laid.anchor_ground) {
            refuse(fmt::format("its summit at {} m is not above the ground there, at {:.1f} m. Raise `summit`, or give "
                               "a `height` above the ground instead.",
                               hill->height, laid.anchor_ground));
        }
        return laid;
    }

    /// With the features that are laid so far.
    [[nodiscard]] double forced_height(const Heightmap& relief, Vec2 point) const {
        const WeightedSample corner = samples_round(grid().index(point)).front();
        Heightmap cell = relief.copy({corner.column, corner.row, 2, 2});
        for (const LaidFeature& laid : laid_) {
            force_into(cell, laid, laid.samples.clipped(cell.window()));
        }
        return cell.at_local(point);
    }

    /// Of the last feature laid, with the first that it meets of each earlier disk.
    void tell_of_overlap(std::span<const Disk> disks, const Disk& disk, const Context& context) const {
        const LaidFeature& last = laid_.back();
        std::span<const LaidFeature> rest = laid_;
        for (const Disk& earlier : disks.first(static_cast<std::size_t>(&disk - disks.data()))) {
            const auto theirs = rest.first(earlier.features.size());
            rest = rest.subspan(theirs.size());
            const auto met = std::ranges::find_if(theirs, [&](const LaidFeature& other) {
                return !other.samples.clipped(last.samples).empty() &&
                       convex_rings_overlap(other.outline, last.outline);
            });
            if (met != theirs.end()) {
                context.notice(fmt::format("{} '{}' of disk '{}' is laid over {} '{}' of disk '{}'",
                                           kind_of(last.feature), last.feature.name, disk.id, kind_of(met->feature),
                                           met->feature.name, earlier.id));
            }
        }
    }

    const Ground* ground_;
    std::vector<LaidFeature> laid_;
};

} // namespace

void refuse_in(const Disk& disk, int line, std::string_view kind, std::string_view name, std::string_view problem) {
    throw InputError(
        fmt::format("{}:{}: disk '{}', {} '{}': {}", disk.manifest.string(), line, disk.id, kind, name, problem));
}

std::string_view kind_of(const ForcedFeature& feature) {
    return std::holds_alternative<Hill>(feature.shape) ? "hill" : "patch";
}

void move_points(Disk& disk, const std::function<std::vector<Vec2>(std::span<const Vec2>, const std::string&)>& move) {
    const auto move_one = [&](Vec2& point) { point = move({&point, 1}, {}).front(); };
    const auto for_thing = [&](int line, std::string_view kind, const std::string& name, const auto& job) {
        try {
            job();
        } catch (const InputError& error) {
            refuse_in(disk, line, kind, name, error.what());
        }
    };
    for (ForcedFeature& feature : disk.features) {
        for_thing(feature.line, kind_of(feature), feature.name, [&] { move_one(feature.at); });
    }
    for (DiskRiver& river : disk.rivers) {
        Sketch& sketch = river.sketch;
        for_thing(river.line, "river", sketch.name, [&] {
            sketch.points = move(sketch.points, std::exchange(river.crs, {}));
            if (!river.valley.empty()) {
                river.valley = move(river.valley, {});
            }
            std::ranges::for_each(sketch.pins, move_one, &Pin::at);
            std::ranges::for_each(sketch.broads, move_one, &Broad::from);
            std::ranges::for_each(sketch.broads, move_one, &Broad::to);
        });
    }
    for (WantedPlace& place : disk.places) {
        if (place.around) {
            for_thing(place.line, "place", place.name, [&move_one, &point = *place.around] { move_one(point); });
        }
    }
}

std::unique_ptr<Ground> force_features(const Ground& ground, std::span<const Disk> disks, const Context& context) {
    return std::make_unique<ForcedGround>(ground, disks, context);
}

std::vector<ForcedOutline> forced_outlines(std::span<const Disk> disks) {
    std::vector<ForcedOutline> outlines;
    for (const Disk& disk : disks) {
        std::ranges::transform(disk.features, std::back_inserter(outlines), [&](const ForcedFeature& feature) {
            return ForcedOutline{feature.name, disk.id, std::holds_alternative<Hill>(feature.shape),
                                 shifted(outline_of(feature), feature.at)};
        });
    }
    return outlines;
}

} // namespace headwater
