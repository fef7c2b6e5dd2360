#include "io/terraform/undo_file.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "ground/size_limit.hpp"
#include "io/input_file.hpp"
#include "io/whole_file.hpp"
#include "terraform/bed_shape.hpp"

namespace headwater {
namespace {

constexpr std::string_view undo_signature = "headwater-undo ";
constexpr std::string_view undo_version = "1\n";
constexpr std::uintmax_t most_undo_megabytes = 16'000;
constexpr std::size_t checksum_size = 4;

[[noreturn]] void refuse_undo(const std::filesystem::path& file) {
    refuse(file, "this undo data is cut short or damaged. Restore it from a backup, or move it away and keep the "
                 "heightmap as it is.");
}

template <typename Value, typename Wanted>
concept Is = std::is_same_v<std::remove_const_t<Value>, Wanted>;

// Each record's fields in the file's order, for both the writer and the reader.
void undo_fields(auto& io, Is<StoredSample> auto& sample) { io(sample.value, sample.bytes); }
void undo_fields(auto& io, Is<BedCut> auto& cut) { io(cut.slot, cut.sculpted, cut.bed, cut.original); }
void undo_fields(auto& io, Is<SampleChange> auto& change) {
    io(change.column, change.row, change.before, change.after);
}
void undo_fields(auto& io, Is<Witness> auto& witness) { io(witness.column, witness.row, witness.value); }
void undo_fields(auto& io, Is<BedPoint> auto& point) { io(point.at.x, point.at.y, point.z, point.width); }
void undo_fields(auto& io, Is<StoredBed> auto& stored) {
    auto& [name, spline, settings] = stored.bed;
    io(name, spline.points, settings.width, settings.depth, settings.bank_sharpness, settings.excess,
       settings.smoothing, stored.tiles);
}
void undo_fields(auto& io, Is<UndoData> auto& undo) {
    auto& reading = undo.reading;
    io(reading.cell_size, reading.height_range, reading.height_unit, reading.nodata, reading.samples,
       reading.byte_order);
    io(undo.columns, undo.rows, undo.range.lowest, undo.range.highest, undo.range.whole_numbers);
    io(undo.witnesses, undo.beds, undo.pending, undo.pending_reverts);
}

class UndoWriter {
  public:
    std::string bytes;

    void operator()(const auto&... values) { (put(values), ...); }

  private:
    template <typename Value> void put(const Value& value) {
        if constexpr (std::is_same_v<Value, double>) {
            put(std::bit_cast<std::uint64_t>(value));
        } else if constexpr (std::is_scalar_v<Value>) {
            for (std::size_t i = 0; i < sizeof(Value); ++i) {
                bytes += static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * i));
            }
        } else {
            undo_fields(*this, value);
        }
    }
    void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }
    void put(const std::string& text) {
        put_count(text.size());
        bytes += text;
    }
    template <typename Value> void put(const std::optional<Value>& value) {
        (*this)(value.has_value(), value.value_or(Value{}));
    }
    template <typename Value> void put(const std::array<Value, 2>& pair) { (*this)(pair[0], pair[1]); }
    template <typename Value> void put(const std::vector<Value>& list) {
        put_count(list.size());
        for (const Value& item : list) {
            put(item);
        }
    }
    void put(const std::map<int, std::string>& tiles) {
        put_count(tiles.size());
        for (const auto& [tile, cuts] : tiles) {
            (*this)(tile, cuts);
        }
    }
};

class UndoReader {
  public:
    UndoReader(std::string_view bytes, const std::filesystem::path& file) : rest_(bytes), file_(&file) {}

    void operator()(auto&... values) { (get(values), ...); }
    template <typename Value> Value next() {
        Value value{};
        get(value);
        return value;
    }
    [[nodiscard]] std::string_view rest() const { return rest_; }

  private:
    std::string_view take(std::size_t count) {
        if (count > rest_.size()) {
            refuse_undo(*file_);
        }
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }
    template <typename Value> void get(Value& value) {
        if constexpr (std::is_same_v<Value, double>) {
            value = std::bit_cast<double>(next<std::uint64_t>());
        } else if constexpr (std::is_scalar_v<Value>) {
            const std::string_view bytes = take(sizeof(Value));
            std::uint64_t bits = 0;
            for (std::size_t i = bytes.size(); i-- > 0;) {
                bits = bits << 8U | static_cast<unsigned char>(bytes[i]);
            }
            value = static_cast<Value>(bits);
        } else {
            undo_fields(*this, value);
        }
    }
    void get(std::string& text) { text = take(next<std::uint32_t>()); }
    template <typename Value> void get(std::optional<Value>& value) {
        const bool is_set = next<bool>();
        const auto held = next<Value>();
        value = is_set ? std::optional(held) : std::nullopt;
    }
    template <typename Value> void get(std::array<Value, 2>& pair) { (*this)(pair[0], pair[1]); }
    template <typename Value> void get(std::vector<Value>& list) {
        for (auto count = next<std::uint32_t>(); count > 0; --count) {
            get(list.emplace_back());
        }
    }
    void get(std::map<int, std::string>& tiles) {
        for (auto count = next<std::uint32_t>(); count > 0; --count) {
            get(tiles[next<int>()]);
        }
    }

    std::string_view rest_;
    const std::filesystem::path* file_;
};

bool lies_on_its_map(const UndoData& undo) {
    const Tiling tiling{{0, 0, undo.columns, undo.rows}};
    const auto on_map = [&](const auto& sample) { return tiling.map.contains(sample.column, sample.row); };
    const auto has_map_tiles = [&](const StoredBed& bed) {
        return bed.tiles.empty() || (bed.tiles.begin()->first >= 0 &&
                                     bed.tiles.rbegin()->first <= tiling.tile_of(undo.columns - 1, undo.rows - 1));
    };
    return std::min(undo.columns, undo.rows) > 0 && std::max(undo.columns, undo.rows) <= most_samples_a_side &&
           std::ranges::all_of(undo.witnesses, on_map) && std::ranges::all_of(undo.pending, on_map) &&
           std::ranges::all_of(undo.beds, has_map_tiles);
}

} // namespace

UndoData read_undo_file(const std::filesystem::path& file) {
    if (!exists(file)) {
        return {};
    }
    const std::string bytes = read_whole_file(file, most_undo_megabytes);
    const std::size_t head = undo_signature.size() + undo_version.size();
    if (!bytes.starts_with(undo_signature) || bytes.size() < head + checksum_size) {
        refuse_undo(file);
    }
    if (bytes.substr(undo_signature.size(), undo_version.size()) != undo_version) {
        refuse(file, "this undo data is from a later version of Headwater. Use that version.");
    }
    const std::size_t end = bytes.size() - checksum_size;
    if (UndoReader(std::string_view(bytes).substr(end), file).next<std::uint32_t>() !=
        libdeflate_crc32(0, bytes.data(), end)) {
        refuse_undo(file);
    }
    auto undo = UndoReader(std::string_view(bytes).substr(head), file).next<UndoData>();
    if (!lies_on_its_map(undo)) {
        refuse_undo(file);
    }
    return undo;
}

std::string encoded(const UndoData& undo) {
    UndoWriter writer{fmt::format("{}{}", undo_signature, undo_version)};
    writer(undo);
    writer(libdeflate_crc32(0, writer.bytes.data(), writer.bytes.size()));
    return std::move(writer.bytes);
}

std::string packed_cuts(std::span<const BedCut> cuts) {
    UndoWriter plain;
    for (const BedCut& cut : cuts) {
        plain(cut);
    }
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    std::string packed(libdeflate_deflate_compress_bound(compressor.get(), plain.bytes.size()), '\0');
    packed.resize(libdeflate_deflate_compress(compressor.get(), plain.bytes.data(), plain.bytes.size(), packed.data(),
                                              packed.size()));
    UndoWriter size;
    size(static_cast<std::uint32_t>(plain.bytes.size()));
    return size.bytes + packed;
}

std::vector<BedCut> unpacked_cuts(const std::string& packed, std::size_t slots, const std::filesystem::path& file) {
    UndoReader outer(packed, file);
    constexpr std::size_t best_deflate_ratio = 1032;
    const std::size_t size = outer.next<std::uint32_t>();
    if (size > best_deflate_ratio * outer.rest().size()) {
        refuse_undo(file);
    }
    std::string plain(size, '\0');
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) {
        throw std::bad_alloc();
    }
    if (libdeflate_deflate_decompress(decompressor.get(), outer.rest().data(), outer.rest().size(), plain.data(),
                                      plain.size(), nullptr) != LIBDEFLATE_SUCCESS) {
        refuse_undo(file);
    }
    std::vector<BedCut> cuts;
    for (UndoReader reader(plain, file); !reader.rest().empty();) {
        if (cuts.emplace_back(reader.next<BedCut>()).slot >= slots) {
            refuse_undo(file);
        }
    }
    return cuts;
}

} // namespace headwater
