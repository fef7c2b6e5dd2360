#include "io/terrain/materials_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/document/field.hpp"
#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/png.hpp"

namespace headwater {
namespace {

constexpr const char* material_map_file = "materials.png";
constexpr const char* material_names_file = "materials.json";
constexpr std::string_view materials_format = "headwater-materials";
constexpr std::uint64_t materials_version = 1;
constexpr std::size_t longest_material_name = 255;

std::vector<std::string> material_names_in(const std::filesystem::path& file) {
    const Document document = read_json(file, 1);
    const Field root(document);
    if (root.at("format").text() != materials_format || root.at("version").whole_number() != materials_version) {
        root.refuse("it is not a list of materials that this version of Headwater reads. Bake again.");
    }
    std::vector<std::string> names;
    for (const Field& name : root.at("names").items(ter_hole)) {
        if (names.emplace_back(name.is_null() ? "" : name.text()).size() > longest_material_name) {
            name.expected(fmt::format("at most {} bytes", longest_material_name));
        }
    }
    return names;
}

} // namespace

void write_materials(const OutputFolder& out, const GroundMaterials& materials) {
    const Window all = materials.grid.whole();
    out.write(material_map_file, png_file({all.columns, all.rows}, [&](Window run, std::span<std::uint8_t> bytes) {
                  std::ranges::copy(std::span(materials.indices).subspan(all.slot(0, run.row), run.size()),
                                    bytes.begin());
              }));
    std::vector<std::string> names(materials.names.size());
    std::ranges::transform(materials.names, names.begin(),
                           [](const std::string& name) { return name.empty() ? "null" : string_literal(name); });
    out.write(material_names_file, fmt::format(R"({{"format": "{}", "version": {}, "names": [{}]}}{})",
                                               materials_format, materials_version, fmt::join(names, ", "), '\n'));
}

std::optional<GroundMaterials> read_materials(const std::filesystem::path& folder, const Grid& grid) {
    if (!exists(folder / material_names_file)) {
        return std::nullopt;
    }
    GroundMaterials materials{grid, std::vector<std::uint8_t>(grid.whole().size()),
                              material_names_in(folder / material_names_file)};
    const std::filesystem::path file = folder / material_map_file;
    require_readable(file);
    const GdalScope gdal;
    const Dataset map = open_raster(file);
    if (GDALGetRasterXSize(map.get()) != grid.columns || GDALGetRasterYSize(map.get()) != grid.rows ||
        GDALGetRasterCount(map.get()) != 1) {
        refuse(file, fmt::format("is not a grey picture of {} x {} samples. Bake again.", grid.columns, grid.rows));
    }
    if (GDALRasterIO(GDALGetRasterBand(map.get(), 1), GF_Read, 0, 0, grid.columns, grid.rows, materials.indices.data(),
                     grid.columns, grid.rows, GDT_Byte, 0, 0) != CE_None) {
        refuse_damaged(file, gdal.reason());
    }
    return materials;
}

} // namespace headwater
