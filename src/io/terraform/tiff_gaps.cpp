#include "io/terraform/tiff_gaps.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <set>
#include <string>
#include <vector>

namespace headwater {
namespace {

/// Bytes in one value of each type of TIFF field.
constexpr std::array<std::uint64_t, 19> tiff_type_sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};

struct TiffValues {
    std::uint64_t start = 0;
    std::uint64_t size = 0; ///< Of one.
    std::uint64_t count = 0;
};

struct TiffBlock {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    TiffValues entry; ///< Where its offset is written.
};

/// Where the strips or tiles of all of a file's directories lie.
class TiffLayout {
  public:
    TiffLayout(const std::filesystem::path& path, std::ios::openmode mode)
        : file(path, mode | std::ios::binary), big_endian_(file.get() == 'M'), word_(number(2, 2) == 43 ? 8 : 4) {
        std::set<std::uint64_t> seen{0};
        for (std::uint64_t next = number(word_, word_); file && seen.insert(next).second;) {
            next = read_directory(next);
        }
        std::erase_if(blocks, [](const TiffBlock& block) { return block.bytes == 0; });
        std::ranges::sort(blocks, {}, &TiffBlock::offset);
    }

    void move(const TiffBlock& block, std::uint64_t offset) {
        std::string bytes(block.bytes, '\0');
        file.seekg(static_cast<std::streamoff>(block.offset)).read(bytes.data(), std::ssize(bytes));
        file.seekp(static_cast<std::streamoff>(offset)).write(bytes.data(), std::ssize(bytes));
        file.seekp(static_cast<std::streamoff>(block.entry.start));
        for (std::uint64_t i = 0; i < block.entry.size; ++i) {
            file.put(static_cast<char>(offset >> (8 * (big_endian_ ? block.entry.size - 1 - i : i))));
        }
    }

    std::fstream file;
    std::vector<TiffBlock> blocks;
    std::uint64_t end_of_fields = 0;

  private:
    std::uint64_t number(std::uint64_t at, std::uint64_t size) {
        std::uint64_t value = 0;
        file.seekg(static_cast<std::streamoff>(at));
        for (std::uint64_t i = 0; i < size; ++i) {
            value |= (static_cast<std::uint64_t>(file.get()) & 0xFFU) << (8 * (big_endian_ ? size - 1 - i : i));
        }
        return value;
    }

    /// Returns where the next one starts.
    std::uint64_t read_directory(std::uint64_t at) {
        const std::uint64_t count_size = word_ == 8 ? 8 : 2;
        std::uint64_t left = number(at, count_size);
        TiffValues offsets;
        TiffValues sizes;
        for (at += count_size; left > 0 && file; --left, at += 4 + 2 * word_) {
            const std::uint64_t tag = number(at, 2);
            const std::uint64_t type = number(at + 2, 2);
            TiffValues values{at + 4 + word_, type < tiff_type_sizes.size() ? tiff_type_sizes[type] : 0,
                              number(at + 4, word_)};
            if (values.size * values.count > word_) {
                values.start = number(values.start, word_);
            }
            end_of_fields = std::max(end_of_fields, values.start + values.size * values.count);
            if (values.size > 0 && (tag == 273 || tag == 324)) { // StripOffsets, TileOffsets
                offsets = values;
            } else if (tag == 279 || tag == 325) { // StripByteCounts, TileByteCounts
                sizes = values;
            }
        }
        for (std::uint64_t i = 0; i < std::min(offsets.count, sizes.count) && file; ++i) {
            const TiffValues entry{offsets.start + i * offsets.size, offsets.size, 1};
            blocks.push_back(
                {number(entry.start, entry.size), number(sizes.start + i * sizes.size, sizes.size), entry});
        }
        end_of_fields = std::max(end_of_fields, at + word_);
        return number(at, word_);
    }

    bool big_endian_;
    std::uint64_t word_; ///< Bytes in an offset: 8 in a BigTIFF.
};

} // namespace

bool close_tiff_gaps(const std::filesystem::path& original, const std::filesystem::path& edited) {
    std::uint64_t tail = file_size(original);
    for (auto blocks = TiffLayout(original, std::ios::in).blocks;
         !blocks.empty() && blocks.back().offset + blocks.back().bytes == tail; blocks.pop_back()) {
        tail = blocks.back().offset;
    }
    TiffLayout layout(edited, std::ios::in | std::ios::out);
    const auto overlap = [](const TiffBlock& a, const TiffBlock& b) { return a.offset + a.bytes > b.offset; };
    if (!layout.file || layout.end_of_fields > tail ||
        std::ranges::adjacent_find(layout.blocks, overlap) != layout.blocks.end()) {
        return true;
    }
    std::uint64_t end = tail;
    for (const TiffBlock& block : layout.blocks) {
        if (block.offset > end) {
            layout.move(block, end);
        }
        end = std::max(end, std::min(block.offset, end) + block.bytes);
    }
    layout.file.close();
    std::error_code failure;
    resize_file(edited, end, failure);
    return layout.file && !failure;
}

} // namespace headwater
