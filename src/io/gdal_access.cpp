#include "io/gdal_access.hpp"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <fmt/core.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>

#include "io/input_file.hpp"
#include "io/png_chunks.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

void remember_failure(CPLErr level, CPLErrorNum /*number*/, const char* message) {
    auto& failure = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
    if (level >= CE_Failure && failure.empty()) {
        failure = message;
    }
}

CPLHTTPResult* decline_fetch(const char* /*address*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                             void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                             void* /*data*/) {
    auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("Headwater does not use the network");
    return result;
}

/// Formats whose files describe a service, a catalogue or a cache, which reading would write, instead of holding
/// samples.
constexpr std::array remote_drivers = std::to_array<const char*>(
    {"DAAS", "EEDAI", "GDALG", "GTI", "HTTP", "KMLSUPEROVERLAY", "MRF", "NGW", "OGCAPI", "PLMOSAIC", "PLSCENES",
     "PostGISRaster", "STACIT", "STACTA", "WCS", "WMS", "WMTS", nullptr});

bool is_of_format(const char* name, const char* const* drivers) {
    return GDALIdentifyDriverEx(name, GDAL_OF_RASTER, drivers, nullptr) != nullptr;
}

/// Set only within a `GdalScope`, so that a program which shares GDAL with us can still open what it likes.
constexpr const char* local_only = "HEADWATER_LOCAL_ONLY";

/// A failure here stops GDAL from trying the other drivers.
GDALDataset* decline_remote(GDALOpenInfo* request) {
    if (CPLGetThreadLocalConfigOption(local_only, nullptr) != nullptr) {
        const char* name = request->pszFilename;
        const bool is_address = std::string_view(name).find(':') != std::string_view::npos && name[0] != '/' &&
                                !fs::path(name).is_absolute();
        if (is_address || is_of_format(name, remote_drivers.data())) {
            CPLError(CE_Failure, CPLE_OpenFailed, "%s is not a plain file on this computer", name);
        }
    }
    return nullptr;
}

/// Side files and many formats name other datasets, which GDAL opens with any driver, and some drivers have network
/// code of their own. So each name first meets a driver that only declines.
void start_gdal() {
    GDALAllRegister();
    std::vector<GDALDriverH> others;
    while (GDALGetDriverCount() > 0) {
        GDALDeregisterDriver(others.emplace_back(GDALGetDriver(0)));
    }
    auto guard = std::make_unique<GDALDriver>();
    guard->SetDescription("HeadwaterGuard");
    guard->SetMetadataItem(GDAL_DMD_LONGNAME, "Keeps Headwater off the network");
    guard->SetMetadataItem(GDAL_DCAP_RASTER, "YES");
    guard->SetMetadataItem(GDAL_DCAP_VECTOR, "YES");
    guard->pfnOpen = decline_remote;
    GDALRegisterDriver(guard.release());
    std::ranges::for_each(others, GDALRegisterDriver);
    OSRSetPROJEnableNetwork(0); // Some installations have PROJ fetch its grids.
}

/// The files that a virtual raster draws on.
std::vector<fs::path> sources_of(const fs::path& vrt) {
    const CPLXMLTreeCloser tree(CPLParseXMLFile(gdal_path(vrt).c_str()));
    std::vector<fs::path> sources;
    std::vector<const CPLXMLNode*> pending{tree.get()};
    while (!pending.empty()) {
        const CPLXMLNode* node = pending.back();
        pending.pop_back();
        if (node == nullptr) {
            continue;
        }
        pending.insert(pending.end(), {node->psNext, node->psChild});
        const std::string tag = lower_case(node->pszValue);
        if (node->eType != CXT_Text && (tag == "sourcefilename" || tag == "sourcedataset")) {
            const fs::path source = CPLGetXMLValue(node, nullptr, "");
            const bool relative = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0"));
            sources.push_back(relative ? vrt.parent_path() / source : source);
        }
    }
    return sources;
}

void require_local(const fs::path& file) {
    std::set<fs::path> seen;
    std::vector<fs::path> pending{file};
    while (!pending.empty()) {
        const fs::path next = pending.back();
        pending.pop_back();
        if (std::error_code failure; next != file && !fs::exists(next, failure)) {
            refuse(file, fmt::format("draws on {}, which is not a file on this computer. Copy the data here and "
                                     "point to the copy.",
                                     next.string()));
        }
        require_readable(next);
        require_true_png_chunks(next);
        if (!seen.insert(fs::canonical(next)).second) {
            continue;
        }
        if (is_of_format(gdal_path(next).c_str(), remote_drivers.data())) {
            refuse(next,
                   "describes an online service, a catalogue or a cache. Save its heights as a GeoTIFF and use that.");
        }
        if (next != file && is_read_swapped(next)) {
            refuse(next,
                   "is an interlaced 16-bit PNG, which this GDAL misreads in a VRT. Save it without interlacing.");
        }
        if (is_of_format(gdal_path(next).c_str(), std::array<const char*, 2>{"VRT", nullptr}.data())) {
            std::ranges::copy(sources_of(next), std::back_inserter(pending));
        }
    }
}

} // namespace

GdalScope::GdalScope() {
    CPLPushErrorHandlerEx(remember_failure, &failure_);
    static std::once_flag started;
    std::call_once(started, start_gdal);
    failure_.clear();
    CPLHTTPPushFetchCallback(decline_fetch, nullptr);
    set(local_only, "YES");
    set("GDAL_VRT_ENABLE_PYTHON", "NO");
    // GDAL's network file systems serve only what these two allow, and no address matches them.
    set("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    set("CPL_VSIL_CURL_ALLOWED_EXTENSIONS", "\n");
    set("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
    set("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"); // Otherwise a truncated JPEG reads as grey.
}

GdalScope::~GdalScope() {
    std::ranges::reverse(replaced_);
    for (const auto& [option, old] : replaced_) {
        CPLSetThreadLocalConfigOption(option, old.empty() ? nullptr : old.c_str());
    }
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
}

void GdalScope::set(const char* option, const char* value) {
    replaced_.emplace_back(option, CPLGetThreadLocalConfigOption(option, ""));
    CPLSetThreadLocalConfigOption(option, value);
}

std::string gdal_path(const fs::path& file) {
    const std::u8string text = fs::absolute(file).u8string();
    return {text.begin(), text.end()};
}

bool is_read_swapped(const fs::path& file) {
    if (std::endian::native == std::endian::big ||
        CPLAtof(GDALVersionInfo("VERSION_NUM")) >= GDAL_COMPUTE_VERSION(3, 10, 1)) {
        return false;
    }
    constexpr std::size_t depth_at = 24;
    constexpr std::size_t interlace_at = 28;
    std::string start(interlace_at + 1, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start.starts_with("\x89PNG") && start[depth_at] == 16 && start[interlace_at] != 0;
}

Dataset open_raster(const fs::path& file) {
    GdalScope gdal;
    require_local(file);
    gdal.set("GTIFF_DIRECT_IO", "YES"); // Uncompressed samples go straight to the caller's buffer.
    Dataset dataset(GDALOpenEx(gdal_path(file).c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr));
    if (!dataset) {
        refuse(file, fmt::format("is damaged, or is not a heightmap in a known format{}. Save it again as GeoTIFF, "
                                 "PNG, EXR or r16.",
                                 gdal.reason()));
    }
    return dataset;
}

} // namespace headwater
