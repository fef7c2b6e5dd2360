#include "io/gdal_access.hpp"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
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

/// Formats whose files describe a service or a catalogue instead of holding samples.
constexpr std::array remote_drivers = std::to_array<std::string_view>(
    {"DAAS", "EEDAI", "GDALG", "GTI", "HTTP", "KMLSUPEROVERLAY", "NGW", "OGCAPI", "PLMOSAIC", "PLSCENES",
     "PostGISRaster", "STACIT", "STACTA", "WCS", "WMS", "WMTS"});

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
        GDALDriverH driver = GDALIdentifyDriverEx(gdal_path(next).c_str(), GDAL_OF_RASTER, nullptr, nullptr);
        const std::string_view format = driver != nullptr ? GDALGetDriverShortName(driver) : "";
        if (std::ranges::count(remote_drivers, format) > 0) {
            refuse(next, "describes an online service or a catalogue. Save its heights as a GeoTIFF and use that.");
        }
        if (format == "VRT") {
            std::ranges::copy(sources_of(next), std::back_inserter(pending));
        }
    }
}

} // namespace

GdalScope::GdalScope() {
    CPLPushErrorHandlerEx(remember_failure, &failure_);
    static std::once_flag started;
    std::call_once(started, GDALAllRegister);
    failure_.clear();
    CPLHTTPPushFetchCallback(decline_fetch, nullptr);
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
