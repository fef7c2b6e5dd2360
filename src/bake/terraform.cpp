#include "headwater/terraform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "io/input_file.hpp"
#include "io/sketch/pieces.hpp"
#include "io/terraform/edited_map.hpp"
#include "io/terraform/guarded_file.hpp"
#include "io/terraform/undo_file.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_bed_name = 1000;
constexpr int witnesses_a_side = 5;

std::string describe_samples(int columns, int rows, SampleRange range) {
    return fmt::format("{} x {} {}", columns, rows,
                       range.whole_numbers ? fmt::format("whole numbers from {} to {}", range.lowest, range.highest)
                                           : "floats");
}

/// Whether a sample is as an unfinished edit found it, or was torn in the middle of its bytes.
bool awaits(const SampleChange& change, const StoredSample& sample) {
    const std::size_t size = sample.bytes.size();
    bool torn = size == change.before.bytes.size() && size == change.after.bytes.size();
    for (std::size_t i = 0; torn && i < size; ++i) {
        torn = sample.bytes[i] == change.before.bytes[i] || sample.bytes[i] == change.after.bytes[i];
    }
    return torn || sample.value == change.before.value || sample.value == change.after.value;
}

/// One run: beds are taken out, at most one is put in, and the file goes from what it holds to what results.
class BedEdit {
  public:
    BedEdit(const TerrainFile& heightmap, EditMode mode, const Context& context)
        : file_(heightmap.file), mode_(mode), context_(&context), guard_(file_, mode, context),
          report_{.undo_file = undo_file_of(file_)}, undo_(read_undo_file(report_.undo_file)),
          map_(heightmap, undo_.reading), tiling_(map_.tiling()), leaving_(undo_.beds.size()) {
        for (SampleChange& change : std::exchange(undo_.pending, {})) {
            unfinished_[tiling_.tile_of(change.column, change.row)].push_back(std::move(change));
        }
        if (undo_.columns > 0) {
            require_same_map();
        }
        if (!unfinished_.empty()) {
            context.notice(fmt::format("an earlier edit of {} was interrupted, and is finished along with this one.",
                                       file_.string()));
        }
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> list(undo_.beds.size());
        std::ranges::transform(undo_.beds, list.begin(), [](const StoredBed& stored) { return stored.bed.name; });
        return list;
    }

    /// Returns whether the name is known.
    bool take_out(const std::string& name) {
        for (std::size_t i = 0; i < leaving_.size(); ++i) {
            if (undo_.beds[i].bed.name == name) {
                leaving_[i] = true;
                report_.reverted.push_back(name);
                return true;
            }
        }
        return std::ranges::count(undo_.pending_reverts, name) > 0;
    }

    void put_in(Riverbed bed) {
        map_.tell_assumptions(*context_);
        std::vector<Vec2> points(bed.spline.points.size());
        std::ranges::transform(bed.spline.points, points.begin(), &BedPoint::at);
        points = map_.to_metres(std::move(points), bed.spline.crs);
        const std::vector<Vec2> own = map_.to_own_system(points);
        std::vector<BedPoint> in_metres = bed.spline.points;
        for (std::size_t i = 0; i < points.size(); ++i) {
            in_metres[i].at = points[i];
            bed.spline.points[i].at = own[i];
        }
        bed.spline.crs.clear();
        const BedShape shape(in_metres, bed.settings, map_.lattice());
        if (shape.tiles().empty()) {
            refuse_off_map(own);
        }
        arriving_tiles_ = shape.tiles();
        arriving_heights_ = shape.lowered(ground_under(arriving_tiles_), *context_);
        if (shape.widest_reach() < map_.lattice().cell) {
            context_->notice(fmt::format("the bed is less than two samples wide, so it may break up. The cells of {} "
                                         "are {:g} m.",
                                         file_.string(), map_.lattice().cell));
        }
        arriving_ = StoredBed{.bed = std::move(bed)};
    }

    TerraformReport run() {
        const std::set<int> tiles = touched_tiles();
        std::vector<Witness> witnesses = fresh_witnesses();
        double done = 0;
        for (const int tile : tiles) {
            context_->progress("Comparing the samples", done++ / static_cast<double>(tiles.size()));
            edit_tile(tile);
        }
        std::vector<StoredBed> staying;
        for (std::size_t i = 0; i < leaving_.size(); ++i) {
            if (!leaving_[i]) {
                staying.push_back(std::move(undo_.beds[i]));
            }
        }
        if (arriving_) {
            comment_on(*arriving_);
            staying.push_back(std::move(*arriving_));
        }
        undo_.beds = std::move(staying);
        std::erase_if(witnesses, [&](const Witness& witness) { return lies_under_a_bed(witness); });
        undo_.witnesses = std::move(witnesses);
        if (mode_ == EditMode::apply && (undo_.columns > 0 || !undo_.beds.empty())) {
            write();
        }
        return std::move(report_);
    }

  private:
    struct Tile {
        Window window;
        std::vector<StoredSample> in_file;
        std::vector<bool> unfinished;     ///< An interrupted edit was to change it.
        std::vector<StoredSample> now;    ///< With that edit finished.
        TileCuts cuts;                    ///< In the order of the stored beds.
        std::vector<StoredSample> ground; ///< Without any bed.
    };

    [[nodiscard]] std::vector<BedCut> cuts_in(const StoredBed& stored, int tile) const {
        const auto packed = stored.tiles.find(tile);
        return packed == stored.tiles.end()
                   ? std::vector<BedCut>()
                   : unpacked_cuts(packed->second, tiling_.window(tile).size(), report_.undo_file);
    }

    Tile read_tile(int number) {
        Tile tile{.window = tiling_.window(number)};
        tile.now = tile.in_file = map_.samples().read(tile.window);
        tile.unfinished.resize(tile.now.size());
        if (const auto changes = unfinished_.find(number); changes != unfinished_.end()) {
            for (const SampleChange& change : changes->second) {
                if (const std::size_t slot = tile.window.slot(change.column, change.row);
                    awaits(change, tile.now[slot])) {
                    tile.now[slot] = change.after;
                    tile.unfinished[slot] = true;
                }
            }
        }
        for (const StoredBed& stored : undo_.beds) {
            tile.cuts.push_back(cuts_in(stored, number));
        }
        tile.ground = settle_cuts(tile.cuts, tile.now);
        return tile;
    }

    double value_at(int column, int row) { return map_.samples().read({column, row, 1, 1}).front().value; }

    void require_same_map() {
        const RasterHeader& header = map_.header();
        const std::string remedy = fmt::format("Put that file back, or move {} away to start afresh with this one.",
                                               report_.undo_file.string());
        const std::string was = describe_samples(undo_.columns, undo_.rows, undo_.range);
        if (const std::string is = describe_samples(header.columns, header.rows, header.range); is != was) {
            refuse(file_, fmt::format("holds {}, but the file that was terraformed held {}. {}", is, was, remedy));
        }
        const auto changed = std::ranges::count_if(undo_.witnesses, [&](const Witness& witness) {
            return value_at(witness.column, witness.row) != witness.value;
        });
        if (2 * changed > std::ssize(undo_.witnesses) && !beds_are_recognisable()) {
            refuse(file_, fmt::format("was replaced since it was terraformed: most of its samples differ, both in the "
                                      "beds and away from them. {}",
                                      remedy));
        }
    }

    bool beds_are_recognisable() {
        std::ptrdiff_t balance = 0;
        for (const StoredBed& stored : undo_.beds) {
            for (const auto& [tile, packed] : stored.tiles) {
                const std::vector<StoredSample> now = map_.samples().read(tiling_.window(tile));
                for (const BedCut& cut : cuts_in(stored, tile)) {
                    balance += now[cut.slot].value == cut.bed || now[cut.slot].value == cut.original.value ? 1 : -1;
                }
            }
        }
        return balance > 0;
    }

    [[nodiscard]] bool lies_under_a_bed(const Witness& witness) const {
        const int tile = tiling_.tile_of(witness.column, witness.row);
        const std::size_t slot = tiling_.window(tile).slot(witness.column, witness.row);
        return std::ranges::any_of(undo_.beds, [&](const StoredBed& stored) {
            return std::ranges::count(cuts_in(stored, tile), slot, &BedCut::slot) > 0;
        });
    }

    /// Their values all differ, so that a sea or a plain, which another map may share, counts once.
    std::vector<Witness> fresh_witnesses() {
        std::vector<Witness> witnesses;
        for_each_sample({0, 0, witnesses_a_side, witnesses_a_side}, [&](int i, int j) {
            Witness witness{tiling_.map.columns * (2 * i + 1) / (2 * witnesses_a_side),
                            tiling_.map.rows * (2 * j + 1) / (2 * witnesses_a_side)};
            witness.value = value_at(witness.column, witness.row);
            if (!std::isnan(map_.metres(witness.value)) && !lies_under_a_bed(witness) &&
                std::ranges::count(witnesses, witness.value, &Witness::value) == 0) {
                witnesses.push_back(witness);
            }
        });
        return witnesses;
    }

    [[noreturn]] void refuse_off_map(std::span<const Vec2> points) const {
        Box line;
        std::ranges::for_each(points, [&](Vec2 point) { line.include(point); });
        Box map;
        for_each_sample({0, 0, 2, 2}, [&](int i, int j) {
            map.include(map_.place_of(i * (tiling_.map.columns - 1), j * (tiling_.map.rows - 1)));
        });
        const auto extent = [](const Box& box) {
            return fmt::format("x {:.10g} to {:.10g} and y {:.10g} to {:.10g}", box.low.x, box.high.x, box.low.y,
                               box.high.y);
        };
        refuse(file_, fmt::format("the spline misses the map. It spans {}, and the map {}. Check its coordinates and "
                                  "their system.",
                                  extent(line), extent(map)));
    }

    BedHeights ground_under(std::span<const int> tiles) {
        BedHeights heights(tiling_.map, no_data);
        std::vector<float> values;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            context_->progress("Reading the ground", static_cast<double>(i) / static_cast<double>(tiles.size()));
            const Tile tile = read_tile(tiles[i]);
            for_each_sample(tile.window, [&](int column, int row) {
                const double value = tile.ground[tile.window.slot(column, row)].value;
                if (heights(column, row) = map_.metres(value); !std::isnan(heights(column, row))) {
                    values.push_back(static_cast<float>(value));
                }
            });
        }
        for (const Witness& witness : fresh_witnesses()) {
            values.push_back(static_cast<float>(witness.value));
        }
        map_.require_scale(values);
        return heights;
    }

    [[nodiscard]] std::set<int> touched_tiles() const {
        std::set<int> tiles(arriving_tiles_.begin(), arriving_tiles_.end());
        const auto add_keys = [&](const auto& by_tile) {
            std::ranges::for_each(by_tile, [&](const auto& entry) { tiles.insert(entry.first); });
        };
        add_keys(unfinished_);
        for (std::size_t i = 0; i < leaving_.size(); ++i) {
            if (leaving_[i]) {
                add_keys(undo_.beds[i].tiles);
            }
        }
        return tiles;
    }

    /// Empties the leaving beds' lists, and returns the slots under them that were sculpted.
    std::vector<bool> take_out_cuts(Tile& tile) const {
        std::vector<bool> kept(tile.now.size());
        for (std::size_t i = 0; i < leaving_.size(); ++i) {
            for (const BedCut& cut : leaving_[i] ? std::exchange(tile.cuts[i], {}) : std::vector<BedCut>()) {
                kept[cut.slot] = kept[cut.slot] || cut.sculpted;
            }
        }
        return kept;
    }

    std::vector<BedCut> arriving_cuts(const Tile& tile, const std::vector<bool>& kept) {
        std::vector<BedCut> cuts;
        for_each_sample(tile.window, [&](int column, int row) {
            const auto slot = static_cast<std::uint16_t>(tile.window.slot(column, row));
            const StoredSample& ground = tile.ground[slot];
            const double height = arriving_heights_.at(column, row);
            if (kept[slot]) {
                // Cutting it again would dig a second bed into what is left of the first.
                cuts.push_back({slot, true, ground.value, ground});
            } else if (height < map_.metres(ground.value)) {
                const double bed = map_.lowered(ground, height, column, row);
                greatest_rounding_ = std::max(greatest_rounding_, std::abs(map_.metres(bed) - height));
                if (bed != ground.value) {
                    cuts.push_back({slot, false, bed, ground});
                }
            }
        });
        return cuts;
    }

    void edit_tile(int number) {
        Tile tile = read_tile(number);
        const std::vector<bool> kept = take_out_cuts(tile);
        const auto store = [number](StoredBed& stored, const std::vector<BedCut>& cuts) {
            stored.tiles.erase(number);
            if (!cuts.empty()) {
                stored.tiles[number] = packed_cuts(cuts);
            }
        };
        for (std::size_t i = 0; i < leaving_.size(); ++i) {
            store(undo_.beds[i], tile.cuts[i]);
        }
        if (arriving_) {
            store(*arriving_, tile.cuts.emplace_back(arriving_cuts(tile, kept)));
        }
        const std::vector<const BedCut*> showing = deepest_cuts(tile.cuts, tile.now.size());
        for_each_sample(tile.window, [&](int column, int row) {
            const std::size_t slot = tile.window.slot(column, row);
            const StoredSample& ground = tile.ground[slot];
            const double value = showing[slot] != nullptr ? showing[slot]->bed : ground.value;
            // What an interrupted edit wrote is written again, since its overviews may be missing.
            if (!std::isnan(value) && (value != tile.in_file[slot].value || tile.unfinished[slot])) {
                const StoredSample after = showing[slot] != nullptr ? StoredSample{value, {}} : ground;
                add_change({column, row, tile.in_file[slot], map_.restorable(after, ground)});
            }
            if (kept[slot]) {
                report_.kept.push_back(map_.place_of(column, row));
            }
        });
    }

    void add_change(SampleChange change) {
        const double drop = map_.metres(change.before.value) - map_.metres(change.after.value);
        if (std::abs(drop) > 0) {
            ++(drop > 0 ? report_.lowered : report_.raised);
            (drop > 0 ? report_.cut : report_.fill) += std::abs(drop) * map_.cell_area();
            report_.greatest_lowering = std::max(report_.greatest_lowering, drop);
            report_.changed.include(map_.place_of(change.column, change.row));
        }
        undo_.pending.push_back(std::move(change));
    }

    void comment_on(const StoredBed& stored) const {
        constexpr double coarse_share = 0.1;
        if (greatest_rounding_ > coarse_share * stored.bed.settings.depth) {
            context_->notice(fmt::format("{} stores heights in steps that are coarse for this depth: the bed is up to "
                                         "{:.3g} m off its profile. More bits a sample would hold it better.",
                                         file_.string(), greatest_rounding_));
        } else if (stored.tiles.empty()) {
            context_->notice("the bed lowers no sample: it lies above the ground, on NoData or between samples.");
        }
    }

    void write() {
        const RasterHeader& header = map_.header();
        undo_.reading = map_.settings();
        undo_.columns = header.columns;
        undo_.rows = header.rows;
        undo_.range = header.range;
        undo_.pending_reverts.insert(undo_.pending_reverts.end(), report_.reverted.begin(), report_.reverted.end());
        if (const auto patches =
                undo_.pending.empty() ? std::vector<BytePatch>() : map_.samples().patches(undo_.pending)) {
            context_->check_cancel();
            guard_.edit(encoded(undo_), [&] { guard_.patch(*patches); });
        } else {
            write_through_draft();
        }
        undo_.pending.clear();
        undo_.pending_reverts.clear();
        guard_.finish(undo_.beds.empty() ? "" : encoded(undo_));
    }

    void write_through_draft() {
        const RasterHeader& header = map_.header();
        std::vector<fs::path> side_files = header.files;
        std::erase_if(side_files, [&](const fs::path& side) { return side.filename() == file_.filename(); });
        const fs::path draft = guard_.start_draft(side_files);
        map_.samples().save(undo_.pending, draft);
        const std::optional<fs::path> overviews = overview_file(header);
        if (overviews) {
            refresh_overview_file(header, draft, undo_.pending);
        }
        context_->check_cancel();
        guard_.edit(encoded(undo_), [&] {
            guard_.replace(draft);
            if (overviews) {
                constexpr std::uintmax_t most_megabytes = 8000;
                save_file(*overviews, read_whole_file(draft.parent_path() / overviews->filename(), most_megabytes));
            }
        });
    }

    fs::path file_;
    EditMode mode_;
    const Context* context_;
    GuardedFile guard_;
    TerraformReport report_;
    UndoData undo_; ///< Its `pending` gathers this run's changes.
    EditedMap map_;
    Tiling tiling_;
    std::map<int, std::vector<SampleChange>> unfinished_; ///< By tile.
    std::vector<bool> leaving_;                           ///< For each stored bed.
    std::optional<StoredBed> arriving_;
    std::vector<int> arriving_tiles_;
    BedHeights arriving_heights_{{}, no_data};
    double greatest_rounding_ = 0;
};

} // namespace

TerraformReport terraform(const TerrainFile& heightmap, const Riverbed& bed, EditMode mode, const Context& context) {
    if (bed.name.empty() || bed.name.size() > longest_bed_name) {
        throw InputError(fmt::format("a bed needs a name of 1 to {} bytes, by which to revert it.", longest_bed_name));
    }
    BedEdit edit(heightmap, mode, context);
    edit.take_out(bed.name);
    edit.put_in(bed);
    return edit.run();
}

TerraformReport revert(const TerrainFile& heightmap, const std::string& name, EditMode mode, const Context& context) {
    BedEdit edit(heightmap, mode, context);
    if (!edit.take_out(name)) {
        const std::vector<std::string> names = edit.names();
        refuse(heightmap.file,
               fmt::format("has no bed named \"{}\". {}", name,
                           names.empty() ? fmt::format("None is stored. If the file was moved or renamed, its undo "
                                                       "data must follow, as {}.",
                                                       undo_file_of(heightmap.file).string())
                                         : fmt::format("Its beds are {}.", listed(names))));
    }
    return edit.run();
}

TerraformReport revert_all(const TerrainFile& heightmap, EditMode mode, const Context& context) {
    BedEdit edit(heightmap, mode, context);
    for (const std::string& name : edit.names()) {
        edit.take_out(name);
    }
    return edit.run();
}

std::vector<Riverbed> stored_riverbeds(const fs::path& heightmap) {
    require_readable(heightmap);
    const UndoData undo = read_undo_file(undo_file_of(heightmap));
    std::vector<Riverbed> beds(undo.beds.size());
    std::ranges::transform(undo.beds, beds.begin(), &StoredBed::bed);
    return beds;
}

} // namespace headwater
