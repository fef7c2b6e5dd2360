#pragma once

#include <gdal.h>

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace headwater {

/// Use GDAL only while one of these lives on the thread. It starts GDAL, keeps it quiet and off the network, and
/// remembers its first failure.
class GdalScope {
  public:
    GdalScope();
    GdalScope(const GdalScope&) = delete;
    GdalScope(GdalScope&&) = delete;
    GdalScope& operator=(const GdalScope&) = delete;
    GdalScope& operator=(GdalScope&&) = delete;
    ~GdalScope();

    /// Sets a configuration option until the scope ends.
    void set(const char* option, const char* value);
    [[nodiscard]] bool failed() const { return !failure_.empty(); }
    /// GDAL's words in brackets after a space, or nothing.
    [[nodiscard]] std::string reason() const { return failed() ? " (" + failure_ + ")" : ""; }

  private:
    std::string failure_;
    std::vector<std::pair<const char*, std::string>> replaced_;
};

struct CloseDataset {
    void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using Dataset = std::unique_ptr<void, CloseDataset>;

/// The absolute path in UTF-8, which GDAL cannot mistake for an address or a connection string.
[[nodiscard]] std::string gdal_path(const std::filesystem::path& file);

/// Before 3.10.1, GDAL gives the samples of an interlaced 16-bit PNG with their bytes swapped.
[[nodiscard]] bool is_read_swapped(const std::filesystem::path& file);

/// Opens a local raster for reading, or throws `InputError`.
[[nodiscard]] Dataset open_raster(const std::filesystem::path& file);

} // namespace headwater
