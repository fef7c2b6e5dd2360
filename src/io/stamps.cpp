#include "io/stamps.hpp"

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

#include "headwater/identity.hpp"
#include "io/gdal_access.hpp"

namespace headwater {
namespace {

/// Stops the parser at the text under the first key of a name.
struct StampFinder final : nlohmann::json::json_sax_t {
    explicit StampFinder(std::string_view name) : wanted(name) {}

    bool key(string_t& name) override {
        at_stamp = name == wanted;
        return true;
    }
    bool string(string_t& text) override {
        id = at_stamp ? id_from_text(text).value_or(0) : 0;
        return !at_stamp;
    }
    bool null() override { return !at_stamp; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return true; }
    bool end_object() override { return true; }
    bool start_array(std::size_t /*size*/) override { return true; }
    bool end_array() override { return true; }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return false;
    }

    std::string_view wanted;
    bool at_stamp = false;
    std::uint64_t id = 0;
};

std::uint64_t stamp_in_geotiff(const std::filesystem::path& file) {
    const GdalScope gdal;
    const std::array<const char*, 2> drivers{"GTiff", nullptr};
    const Dataset dataset(GDALOpenEx(gdal_path(file).c_str(), GDAL_OF_RASTER, drivers.data(), nullptr, nullptr));
    const char* text = dataset ? GDALGetMetadataItem(dataset.get(), world_item, nullptr) : nullptr;
    return text != nullptr ? id_from_text(text).value_or(0) : 0;
}

} // namespace

std::uint64_t stamp_in(const std::filesystem::path& file, std::string_view key) {
    if (std::error_code missing; !is_regular_file(file, missing)) {
        return 0;
    }
    if (file.extension() == ".tif") {
        return stamp_in_geotiff(file);
    }
    constexpr int glb_headers = 20;
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(file.extension() == ".glb" ? glb_headers : 0);
    StampFinder finder(key);
    nlohmann::json::sax_parse(stream, &finder);
    return finder.id;
}

} // namespace headwater
