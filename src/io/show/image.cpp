#include "io/show/image.hpp"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/format.h>
#include <gdal.h>

#include <cstring>
#include <memory>
#include <stdexcept>

#include "io/gdal_access.hpp"
#include "io/png.hpp"

namespace headwater::show {
namespace {

template <typename Value> using Buffer = std::unique_ptr<Value, decltype(&VSIFree)>;

} // namespace

std::string Image::jpeg() const {
    const GdalScope gdal;
    const Dataset source(GDALCreate(GDALGetDriverByName("MEM"), "", frame_.columns, frame_.rows, 0, GDT_Byte, nullptr));
    for (const std::uint8_t& first : pixels_.front()) {
        const std::string pointer = fmt::format("DATAPOINTER={}", fmt::ptr(&first));
        const std::array<const char*, 3> layout{pointer.c_str(), "PIXELOFFSET=3", nullptr};
        GDALAddBand(source.get(), GDT_Byte, layout.data());
    }
    const std::string name = fmt::format("/vsimem/picture-{}", fmt::ptr(this));
    const std::array<const char*, 2> options{"QUALITY=88", nullptr};
    const bool written = Dataset(GDALCreateCopy(GDALGetDriverByName("JPEG"), name.c_str(), source.get(), TRUE,
                                                options.data(), nullptr, nullptr)) != nullptr;
    vsi_l_offset size = 0;
    const Buffer<GByte> bytes(VSIGetMemFileBuffer(name.c_str(), &size, TRUE), VSIFree);
    if (!written) {
        throw std::runtime_error(fmt::format("cannot encode a JPEG{}", gdal.reason()));
    }
    return {bytes.get(), bytes.get() + size};
}

std::string Image::png() const {
    return png_file({frame_.columns, frame_.rows, PngColour::rgb}, [this](Window run, std::span<std::uint8_t> bytes) {
        std::memcpy(bytes.data(), &pixels_[frame_.whole().slot(0, run.row)], bytes.size());
    });
}

std::string Image::data_uri() const {
    const std::string file = jpeg();
    const std::vector<GByte> bytes(file.begin(), file.end());
    const Buffer<char> text(CPLBase64Encode(static_cast<int>(bytes.size()), bytes.data()), VSIFree);
    return std::string("data:image/jpeg;base64,") + text.get();
}

} // namespace headwater::show
