#include "io/engines/height_files.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <Iex.h>

#include <fstream>
#include <stdexcept>
#include <vector>

#include "io/input_file.hpp"
#include "io/png.hpp"
#include "io/terrain/stored_raster.hpp"

namespace headwater {

std::string grey16_png(std::span<const std::uint16_t> values, Window window) {
    return png_file({window.columns, window.rows, PngColour::grey, 16}, [&](Window run, std::span<std::uint8_t> bytes) {
        const auto row = values.subspan(static_cast<std::size_t>(run.row) * run.size(), run.size());
        for (std::size_t i = 0; i < row.size(); ++i) {
            bytes[2 * i] = static_cast<std::uint8_t>(row[i] >> 8U);
            bytes[2 * i + 1] = static_cast<std::uint8_t>(row[i]);
        }
    });
}

std::string raw16(std::span<const std::uint16_t> values, Window window, FirstRow first) {
    std::string bytes(2 * window.size(), '\0');
    auto byte = bytes.begin();
    for (int i = 0; i < window.rows; ++i) {
        const int row = first == FirstRow::north ? window.row + i : window.end_row() - 1 - i;
        for (const std::uint16_t value :
             values.subspan(window.slot(window.column, row), static_cast<std::size_t>(window.columns))) {
            *byte++ = static_cast<char>(value);
            *byte++ = static_cast<char>(value >> 8U);
        }
    }
    return bytes;
}

void write_exr(const std::filesystem::path& file, const Heightmap& map) {
    Imf::Header header(map.window().columns, map.window().rows);
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = 1;
    Imf::FrameBuffer frame;
    for (const char* channel : {"R", "G", "B"}) {
        header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
        frame.insert(channel, Imf::Slice::Make(Imf::FLOAT, map.samples().data(), header.dataWindow()));
    }
    std::ofstream stream(file, std::ios::binary);
    try {
        Imf::StdOFStream exr_stream(stream, "heightmap");
        Imf::OutputFile output(exr_stream, header);
        output.setFrameBuffer(frame);
        output.writePixels(map.window().rows);
    } catch (const Iex::BaseExc&) {
        stream.setstate(std::ios::failbit);
    }
    if (stream.close(); !stream) {
        refuse(file, "could not be written. Check the folder's free space and permissions.");
    }
}

void read_back(const WrittenHeights& written, Heightmap& map) {
    const Window window = written.window;
    TerrainFile file{.file = written.file};
    if (extension_of(file.file) == ".raw") {
        file.samples = {window.columns, window.rows};
        file.byte_order = ByteOrder::little;
    }
    const std::unique_ptr<StoredRaster> raster = open_stored_raster(file, {});
    if (raster->header().columns != window.columns || raster->header().rows != window.rows) {
        throw std::logic_error("a written heightmap has not the size that the engine is told");
    }
    constexpr int rows_at_once = 64;
    std::vector<float> values;
    for (int top = 0; top < window.rows; top += rows_at_once) {
        const Window strip{0, top, window.columns, std::min(rows_at_once, window.rows - top)};
        values.resize(strip.size());
        raster->read(strip, values);
        for_each_sample(strip, [&](int x, int y) {
            const int column = window.column + x;
            const int row = written.first == FirstRow::north ? window.row + y : window.end_row() - 1 - y;
            if (map.window().contains(column, row)) {
                map(column, row) = static_cast<float>(written.low + written.step * values[strip.slot(x, y)]);
            }
        });
    }
}

} // namespace headwater
