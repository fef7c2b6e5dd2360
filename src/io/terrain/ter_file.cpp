#include "io/terrain/ter_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "headwater/sparse_grid.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr std::uint64_t ter_header_bytes = 5;
constexpr int oldest_ter_version = 7;
constexpr int newest_ter_version = 9;
constexpr std::uint64_t largest_ter_side = 16384;
/// The engine's own, where a level names none: a step of 1/32 m.
constexpr double usual_max_height = 2048;

class TerReader {
  public:
    explicit TerReader(std::filesystem::path file) : file_(std::move(file)), input_(file_, std::ios::binary) {
        version_ = static_cast<int>(number_at(0, 1));
        if (version_ < oldest_ter_version || version_ > newest_ter_version) {
            refuse(file_, fmt::format("is a version {} terrain, and only versions {} to {} are known. Save it again in "
                                      "BeamNG's World Editor, or export its heightmap as a PNG.",
                                      version_, oldest_ter_version, newest_ter_version));
        }
        const std::uint64_t side = number_at(1, 4);
        if (side < 2 || side > largest_ter_side || file_size(file_) < ter_header_bytes + 3 * side * side) {
            refuse_damaged(file_, fmt::format(" (it claims {0} x {0} samples)", side));
        }
        side_ = static_cast<int>(side);
    }

    [[nodiscard]] int side() const { return side_; }

    std::string bytes_at(std::uint64_t offset, std::size_t count) {
        std::string bytes(count, '\0');
        if (!input_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) {
            refuse_damaged(file_, "");
        }
        return bytes;
    }

    std::string material_row(int row) {
        const Window all{0, 0, side_, side_};
        return bytes_at(ter_header_bytes + 2 * all.size() + all.slot(0, side_ - 1 - row),
                        static_cast<std::size_t>(side_));
    }

    std::vector<std::string> material_names() {
        const std::uint64_t samples = Window{0, 0, side_, side_}.size();
        std::uint64_t offset = ter_header_bytes + 3 * samples;
        // Version 8 may have four more bytes for each sample here.
        if (version_ == 8 && file_size(file_) >= offset + 4 * samples + 4) {
            offset += 4 * samples;
        }
        const std::uint64_t count = number_at(offset, 4);
        if (count > ter_hole) {
            refuse_damaged(file_, fmt::format(" (it claims {} materials)", count));
        }
        std::vector<std::string> names(count);
        offset += 4;
        for (std::string& name : names) {
            name = bytes_at(offset + 1, number_at(offset, 1));
            offset += 1 + name.size();
        }
        return names;
    }

  private:
    std::uint64_t number_at(std::uint64_t offset, std::size_t size) {
        std::uint64_t number = 0;
        for (unsigned shift = 0; const char byte : bytes_at(offset, size)) {
            number |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
            shift += 8;
        }
        return number;
    }

    std::filesystem::path file_;
    std::ifstream input_;
    int version_ = 0;
    int side_ = 0;
};

class TerRaster final : public StoredRaster {
  public:
    explicit TerRaster(const std::filesystem::path& file)
        : reader_(file), header_{.format = "ter",
                                 .columns = reader_.side(),
                                 .rows = reader_.side(),
                                 .range = SampleRange::of_bits(16),
                                 .shades = true,
                                 .value_at_top = ter_value_at_max_height,
                                 .usual_range = {0, usual_max_height},
                                 .files = {file}} {}

    [[nodiscard]] const RasterHeader& header() const override { return header_; }

    void read(Window window, std::span<float> values) override {
        auto value = values.begin();
        for (int row = window.row; row < window.end_row(); ++row) {
            const std::string line = reader_.bytes_at(ter_height_offset(reader_.side(), window.column, row),
                                                      2 * static_cast<std::size_t>(window.columns));
            for (std::size_t i = 0; i < line.size(); i += 2) {
                *value++ = static_cast<float>(static_cast<unsigned char>(line[i]) +
                                              256 * static_cast<unsigned char>(line[i + 1]));
            }
        }
    }

  private:
    TerReader reader_;
    RasterHeader header_;
};

void append_little_endian(std::string& bytes, std::size_t number, unsigned size) {
    for (unsigned i = 0; i < size; ++i) {
        bytes += static_cast<char>(number >> (8 * i));
    }
}

} // namespace

GroundMaterials GroundMaterials::on(const Grid& other) const {
    GroundMaterials moved{other, std::vector<std::uint8_t>(other.whole().size()), names};
    const Vec2 shift = other.origin() - grid.origin();
    const auto nearest = [](double index, int count) {
        return static_cast<int>(std::clamp(std::floor(index + 0.5), 0.0, count - 1.0));
    };
    for_each_sample(other.whole(), [&](int column, int row) {
        const Vec2 index = grid.index(other.local(column, row) + shift);
        moved.indices[other.whole().slot(column, row)] =
            indices[grid.whole().slot(nearest(index.x, grid.columns), nearest(index.y, grid.rows))];
    });
    return moved;
}

bool is_ter_file(const std::filesystem::path& file) {
    return extension_of(file) == ".ter" && std::ifstream(file, std::ios::binary).peek() < ' ';
}

std::uint64_t ter_height_offset(int side, int column, int row) {
    return ter_header_bytes + 2 * Window{0, 0, side, side}.slot(column, side - 1 - row);
}

std::unique_ptr<StoredRaster> open_ter_raster(const std::filesystem::path& file) {
    return std::make_unique<TerRaster>(file);
}

GroundMaterials read_ter_materials(const std::filesystem::path& file, double cell_size) {
    TerReader reader(file);
    GroundMaterials materials{.grid = Grid::plain(reader.side(), reader.side(), cell_size),
                              .names = reader.material_names()};
    materials.indices.reserve(materials.grid.whole().size());
    for (int row = 0; row < reader.side(); ++row) {
        const std::string line = reader.material_row(row);
        materials.indices.insert(materials.indices.end(), line.begin(), line.end());
    }
    return materials;
}

std::string ter_bytes(std::span<const std::uint16_t> heights, const GroundMaterials& materials) {
    const Window all = materials.grid.whole();
    std::string bytes;
    bytes.reserve(3 * all.size() + 256 * (materials.names.size() + 1));
    append_little_endian(bytes, newest_ter_version, 1);
    append_little_endian(bytes, static_cast<std::size_t>(all.columns), 4);
    for_each_sample(all, [&](int x, int y) { append_little_endian(bytes, heights[all.slot(x, all.rows - 1 - y)], 2); });
    for_each_sample(
        all, [&](int x, int y) { bytes += static_cast<char>(materials.indices[all.slot(x, all.rows - 1 - y)]); });
    append_little_endian(bytes, materials.names.size(), 4);
    for (const std::string& name : materials.names) {
        append_little_endian(bytes, name.size(), 1);
        bytes += name;
    }
    return bytes;
}

} // namespace headwater
