#include "io/png.hpp"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include "core/parallel.hpp"

namespace headwater {
namespace {

/// What each byte is stored less: the same of the pixel to its left, that above, or the likelier of those.
enum class Filter : std::uint8_t { left = 1, above = 2, paeth = 4 };

constexpr int rows_a_strip = 64;
constexpr std::size_t longest_chunk = std::size_t{1} << 30U;

template <typename Value> Value* allocated(Value* memory) {
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return memory;
}

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

void add_chunk(std::string& file, std::string_view type, std::string_view data) {
    file += big_endian(data.size());
    const std::size_t start = file.size();
    file.append(type).append(data);
    file += big_endian(libdeflate_crc32(0, &file[start], file.size() - start));
}

void add_image_chunks(std::string& file, std::string_view packed) {
    constexpr std::size_t room_to_end = 64;
    file.reserve(file.size() + packed.size() + room_to_end);
    for (std::size_t start = 0; start < packed.size(); start += longest_chunk) {
        add_chunk(file, "IDAT", packed.substr(start, longest_chunk));
    }
}

std::string png_head(const PngLayout& layout) {
    std::string file = "\x89PNG\r\n\x1a\n";
    add_chunk(file, "IHDR",
              big_endian(static_cast<std::size_t>(layout.columns)) + big_endian(static_cast<std::size_t>(layout.rows)) +
                  std::string{static_cast<char>(layout.bits), static_cast<char>(layout.colour), 0, 0, 0});
    return file;
}

/// With the byte that names its filter.
std::size_t line_size(const PngLayout& layout) {
    return 1 + static_cast<std::size_t>(layout.columns) * layout.pixel_size();
}

std::size_t strip_count(const PngLayout& layout) {
    return static_cast<std::size_t>((layout.rows - 1) / rows_a_strip) + 1;
}

Window strip_of(const PngLayout& layout, std::size_t number) {
    const Window whole{0, 0, layout.columns, layout.rows};
    return Window{0, static_cast<int>(number) * rows_a_strip, layout.columns, rows_a_strip}.clipped(whole);
}

int paeth_guess(int left, int above, int corner) {
    const int from_left = std::abs(above - corner);
    const int from_above = std::abs(left - corner);
    const int from_corner = std::abs(left + above - 2 * corner);
    const int other = from_above <= from_corner ? above : corner;
    return from_left <= std::min(from_above, from_corner) ? left : other;
}

/// Fills `lines` with rows from `first` on.
void put_lines(const PngLayout& layout, const PaintPixels& paint, Filter filter, int first,
               std::span<std::uint8_t> lines) {
    const std::size_t pixel = layout.pixel_size();
    const std::size_t size = line_size(layout) - 1;
    // Each starts with a pixel of zeros.
    std::vector<std::uint8_t> upper(pixel + size);
    std::vector<std::uint8_t> lower(pixel + size);
    for (int row = std::max(0, first - 1); !lines.empty(); ++row) {
        std::swap(upper, lower);
        paint({0, row, layout.columns, 1}, std::span(lower).subspan(pixel));
        if (row < first) {
            continue;
        }
        lines.front() = static_cast<std::uint8_t>(filter);
        const auto store = [out = lines.subspan(1, size), own = std::span(lower), over = std::span(upper),
                            pixel](const auto& guess) {
            for (std::size_t i = 0; i < out.size(); ++i) {
                out[i] = static_cast<std::uint8_t>(own[i + pixel] - guess(own[i], over[i + pixel], over[i]));
            }
        };
        if (filter == Filter::paeth) {
            store([](int left, int above, int corner) { return paeth_guess(left, above, corner); });
        } else {
            store([filter](int left, int above, int /*corner*/) { return filter == Filter::left ? left : above; });
        }
        lines = lines.subspan(1 + size);
    }
}

struct Packing {
    Filter filter = Filter::above;
    int level = 1;
};

/// About what libpng would make of some lines: zlib's usual level, told that they are filtered.
std::size_t size_by_zlib(std::span<std::uint8_t> lines) {
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL - 1, Z_FILTERED) != Z_OK) {
        throw std::bad_alloc();
    }
    std::vector<Bytef> packed(deflateBound(&stream, lines.size()));
    stream.next_in = lines.data();
    stream.avail_in = static_cast<uInt>(lines.size());
    stream.next_out = packed.data();
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

/// The filter that packs a few samples of the picture smallest. Heights get the quickest level that is then no larger
/// than libpng's, which takes over ten times as long.
Packing best_packing(const PngLayout& layout, const PaintPixels& paint) {
    constexpr int samples = 8;
    constexpr int slowest_level = 6;
    const int rows = std::min(layout.rows, 3);
    const std::size_t size = static_cast<std::size_t>(rows) * line_size(layout);
    const std::array filters{Filter::above, Filter::left, Filter::paeth};
    std::array<std::vector<std::uint8_t>, filters.size()> lines;
    parallel_for(filters.size(), [&](std::size_t i) {
        lines.at(i).resize(samples * size);
        for (int k = 0; k < samples; ++k) {
            put_lines(layout, paint, filters.at(i), (layout.rows - rows) * (2 * k + 1) / (2 * samples),
                      std::span(lines.at(i)).subspan(static_cast<std::size_t>(k) * size, size));
        }
    });
    const std::size_t enough = layout.bits == 16 ? size_by_zlib(lines.back()) : std::string::npos;
    for (int level = 1;; ++level) {
        std::array<std::string, filters.size()> packed;
        parallel_for(filters.size(), [&](std::size_t i) { add_png_image(packed.at(i), lines.at(i), level); });
        const auto best = std::ranges::min_element(packed, {}, &std::string::size) - packed.begin();
        if (packed.at(best).size() <= enough || level == slowest_level) {
            return {filters.at(best), level};
        }
    }
}

/// Some lines, packed so that others can follow them. libdeflate cannot do that.
class PackedStrip {
  public:
    /// `next_line` is called `count` times.
    PackedStrip(int count, const std::function<std::span<std::uint8_t>()>& next_line) {
        constexpr int memory_level = 6;
        z_stream stream{};
        if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, memory_level, Z_RLE) != Z_OK) {
            throw std::bad_alloc();
        }
        const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
        std::array<Bytef, 1 << 14> piece{};
        for (int i = 1; i <= count; ++i) {
            const std::span line = next_line();
            checksum = libdeflate_adler32(checksum, line.data(), line.size());
            unpacked += static_cast<z_off_t>(line.size());
            stream.next_in = line.data();
            stream.avail_in = static_cast<uInt>(line.size());
            for (stream.avail_out = 0; stream.avail_out == 0;) {
                stream.next_out = piece.data();
                stream.avail_out = piece.size();
                deflate(&stream, i == count ? Z_SYNC_FLUSH : Z_NO_FLUSH);
                bytes.append(piece.begin(), piece.end() - stream.avail_out);
            }
        }
    }

    std::string bytes;
    std::uint32_t checksum = 1;
    z_off_t unpacked = 0;
};

/// Each byte is stored less the same to its left, so that the background is zeros.
PackedStrip sparse_strip(const PngLayout& layout, std::span<const std::uint8_t> background, Window strip,
                         std::span<const Window> parts, const PaintPixels& paint) {
    const std::size_t pixel = background.size();
    std::vector<std::uint8_t> line(line_size(layout) + pixel);
    std::vector<std::uint8_t> bytes;
    int row = strip.row;
    const auto next_line = [&] {
        std::ranges::fill(line, 0);
        line.front() = static_cast<std::uint8_t>(Filter::left);
        std::ranges::copy(background, line.begin() + 1);
        for (const Window part : parts) {
            if (const Window run = part.clipped({0, row, layout.columns, 1}); !run.empty()) {
                bytes.resize((run.size() + 2) * pixel);
                std::ranges::copy(background, bytes.begin());
                std::ranges::copy(background, bytes.end() - std::ssize(background));
                paint(run, std::span(bytes).subspan(pixel, run.size() * pixel));
                const auto out =
                    std::span(line).subspan(1 + static_cast<std::size_t>(run.column) * pixel, bytes.size() - pixel);
                const std::span<const std::uint8_t> in(bytes);
                for (std::size_t i = 0; i < out.size(); ++i) {
                    out[i] += in[i + pixel] - in[i];
                }
            }
        }
        ++row;
        return std::span(line).first(line_size(layout));
    };
    return {strip.rows, next_line};
}

} // namespace

std::size_t PngLayout::pixel_size() const {
    const int colours = colour == PngColour::rgb ? 3 : 4;
    return static_cast<std::size_t>((colour == PngColour::grey ? 1 : colours) * bits / 8);
}

std::string png_file(const PngLayout& layout, const PaintPixels& paint, std::string_view comment) {
    const Packing packing = best_packing(layout, paint);
    const auto offset = [&](int rows) { return static_cast<std::size_t>(rows) * line_size(layout); };
    const auto space = std::make_unique_for_overwrite<std::uint8_t[]>(offset(layout.rows)); // NOLINT(*-avoid-c-arrays)
    const std::span lines(space.get(), offset(layout.rows));
    parallel_for(strip_count(layout), [&](std::size_t i) {
        const Window strip = strip_of(layout, i);
        put_lines(layout, paint, packing.filter, strip.row, lines.subspan(offset(strip.row), offset(strip.rows)));
    });
    std::string file = png_head(layout);
    if (!comment.empty()) {
        add_chunk(file, "tEXt", (std::string("Comment") + '\0').append(comment));
    }
    add_png_image(file, lines, packing.level);
    add_chunk(file, "IEND", "");
    return file;
}

std::string sparse_png_file(const PngLayout& layout, std::span<const std::uint8_t> background,
                            std::span<const Window> parts, const PaintPixels& paint) {
    const PackedStrip blank = sparse_strip(layout, background, strip_of(layout, 0), {}, paint);
    std::vector<PackedStrip> strips(strip_count(layout), blank);
    parallel_for(strips.size(), [&](std::size_t i) {
        const Window strip = strip_of(layout, i);
        std::vector<Window> within;
        std::ranges::copy_if(parts, std::back_inserter(within),
                             [&](Window part) { return !part.clipped(strip).empty(); });
        if (!within.empty() || strip.rows != strip_of(layout, 0).rows) {
            strips[i] = sparse_strip(layout, background, strip, within, paint);
        }
    });
    std::string packed = "\x78\x01"; // zlib's header.
    uLong checksum = 1;
    for (const PackedStrip& strip : strips) {
        packed += strip.bytes;
        checksum = adler32_combine(checksum, strip.checksum, strip.unpacked);
    }
    packed += std::string{3, 0} + big_endian(checksum); // An empty block ends the stream.
    std::string file = png_head(layout);
    add_image_chunks(file, packed);
    add_chunk(file, "IEND", "");
    return file;
}

void add_png_image(std::string& file, std::span<const std::uint8_t> lines, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        allocated(libdeflate_alloc_compressor(level)), libdeflate_free_compressor);
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), lines.size());
    const auto space = std::make_unique_for_overwrite<char[]>(room); // NOLINT(*-avoid-c-arrays): left untouched.
    add_image_chunks(
        file, {space.get(), libdeflate_zlib_compress(compressor.get(), lines.data(), lines.size(), space.get(), room)});
}

} // namespace headwater
