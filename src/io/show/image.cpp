#include "io/show/image.hpp"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/format.h>
#include <gdal.h>

#include <memory>
#include <stdexcept>

#include "io/gdal_access.hpp"

namespace headwater::show {
namespace {

template <typename Value> using Buffer = std::unique_ptr<Value, decltype(&VSIFree)>;

} // namespace

std::string Image::encoded(const char* format, const char* option) const {
    const GdalScope gdal;
    const Dataset source(GDALCreate(GDALGetDriverByName("MEM"), "", frame_.columns, frame_.rows, 0, GDT_Byte, nullptr));
    for (const std::uint8_t& first : pixels_.front()) {
        const std::string pointer = fmt::format("DATAPOINTER={}", fmt::ptr(&first));
        const std::array<const char*, 3> layout{pointer.c_str(), "PIXELOFFSET=3", nullptr};
        GDALAddBand(source.get(), GDT_Byte, layout.data());
    }
    const std::string name = fmt::format("/vsimem/picture-{}", fmt::ptr(this));
    const std::array<const char*, 2> options{option, nullptr};
    const bool written = Dataset(GDALCreateCopy(GDALGetDriverByName(format), name.c_str(), source.get(), TRUE,
                                                options.data(), nullptr, nullptr)) != nullptr;
    vsi_l_offset size = 0;
    const Buffer<GByte> bytes(VSIGetMemFileBuffer(name.c_str(), &size, TRUE), VSIFree);
    if (!written) {
        throw std::runtime_error(fmt::format("cannot encode a {}{}", format, gdal.reason()));
    }
    return {bytes.get(), bytes.get() + size};
}

std::string Image::png() const { return encoded("PNG", "ZLEVEL=1"); }

std::string Image::data_uri() const {
    const std::string jpeg = encoded("JPEG", "QUALITY=88");
    const std::vector<GByte> bytes(jpeg.begin(), jpeg.end());
    const Buffer<char> text(CPLBase64Encode(static_cast<int>(bytes.size()), bytes.data()), VSIFree);
    return std::string("data:image/jpeg;base64,") + text.get();
}

} // namespace headwater::show
