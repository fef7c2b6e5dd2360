#include "io/disks/sealed.hpp"

#include <cpl_vsi.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "io/input_file.hpp"
#include "io/png_chunks.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_megabytes_in_disk_file = 256;

/// Headers, georeferencing, and the parts of a Shapefile.
constexpr std::array side_endings =
    std::to_array<std::string_view>({".aux.xml", ".hdr", ".prj", ".wld", ".tfw", ".tifw", ".pgw", ".pngw", ".jgw",
                                     ".bpw", ".blw", ".shp", ".shx", ".dbf", ".cpg", ".qix", ".sbn", ".sbx"});

constexpr std::array sealed_raster_drivers = std::to_array<const char*>(
    {"GTiff",          "PNG",  "PNM",  "JPEG",  "BMP",     "GIF",  "TGA",     "WEBP", "AAIGrid",
     "GRASSASCIIGrid", "GSAG", "GSBG", "GS7BG", "SRTMHGT", "DTED", "USGSDEM", "BT",   "Terragen",
     "Leveller",       "HF2",  "EHdr", "ENVI",  "XYZ",     nullptr});

/// In name order. Links count, also those that lead nowhere.
std::vector<fs::path> side_files_of(const fs::path& file) {
    constexpr std::size_t most_entries = 10'000;
    const std::array stems{lower_case(file.stem().string()), lower_case(file.filename().string())};
    std::vector<fs::path> found;
    std::size_t count = 0;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(file).parent_path(), unreadable)) {
        if (++count > most_entries) {
            refuse(file, fmt::format("its folder is over a disk's limit of {} files. Remove some.", most_entries));
        }
        const std::string name = lower_case(entry.path().filename().string());
        const auto adds_ending_to = [&](const std::string& stem) {
            return name.starts_with(stem) && std::ranges::count(side_endings, name.substr(stem.size())) > 0;
        };
        if (entry.path().filename() != file.filename() && std::ranges::any_of(stems, adds_ending_to)) {
            found.push_back(file.parent_path() / entry.path().filename());
        }
    }
    if (unreadable) {
        refuse(file, "its folder cannot be listed. Check its permissions.");
    }
    std::ranges::sort(found);
    return found;
}

bool resolves_within(const fs::path& path, const fs::path& folder) {
    std::error_code lost;
    const fs::path root = fs::canonical(folder, lost);
    const fs::path target = lost ? fs::path() : fs::canonical(path, lost);
    return !lost && std::ranges::mismatch(root, target).in1 == root.end();
}

std::string path_in_memory(const std::string& folder, const fs::path& file) {
    const std::u8string name = file.filename().u8string();
    return folder + "/" + std::string(name.begin(), name.end());
}

} // namespace

bool is_file_within(const fs::path& file, const fs::path& folder) {
    std::error_code lost;
    // Its own folder too, since side files are looked for there.
    return resolves_within(file.parent_path(), folder) && resolves_within(file, folder) && is_regular_file(file, lost);
}

std::vector<fs::path> files_in_disk(const Field& field) {
    const std::string& text = field.text();
    if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' ' || letter == '\\'; })) {
        field.refuse(R"(the path has a backslash in it. Write it with forward slashes, as in "maps/valley.png".)");
    }
    const fs::path named(std::u8string(text.begin(), text.end()));
    if (named.has_root_path() || text.find(':') != std::string::npos || std::ranges::count(named, fs::path("..")) > 0) {
        field.refuse("a disk reads nothing outside its folder, so a path may not be absolute or hold \"..\" or \":\". "
                     "Copy the file into the folder, and give its path from there.");
    }
    const fs::path folder = field.file().parent_path();
    std::vector files{folder / named};
    if (!is_file_within(files[0], folder)) {
        field.refuse(
            fmt::format("'{}' is not a file in the disk's folder: it is missing, or a link leads out. Copy the "
                        "file itself there, and check its name's letter case.",
                        text));
    }
    std::ranges::copy(side_files_of(files[0]), std::back_inserter(files));
    for (const fs::path& file : files) {
        if (!is_file_within(file, folder)) {
            field.refuse(fmt::format("its side file '{}' is not a file in the disk's folder. Replace the link by a "
                                     "copy, or remove it.",
                                     file.filename().string()));
        }
        if (fs::file_size(file) > most_megabytes_in_disk_file * 1'000'000) {
            field.refuse(fmt::format("'{}' is over the limit of {} MB for a file in a disk. Crop or compress it.",
                                     file.filename().string(), most_megabytes_in_disk_file));
        }
    }
    return files;
}

SealedRaster::SealedRaster(fs::path file) : file_(std::move(file)) {
    static std::atomic<std::uint64_t> made;
    folder_ = fmt::format("/vsimem/headwater-disk-{}", ++made);
}

SealedRaster::~SealedRaster() {
    const GdalScope gdal;
    VSIRmdirRecursive(folder_.c_str());
}

Dataset SealedRaster::open() const {
    require_true_png_chunks(file_);
    const GdalScope gdal;
    std::vector<fs::path> files = side_files_of(file_);
    files.push_back(file_);
    for (const fs::path& file : files) {
        const std::string bytes = read_whole_file(file, most_megabytes_in_disk_file);
        const std::unique_ptr<VSILFILE, decltype(&VSIFCloseL)> copy(
            VSIFOpenL(path_in_memory(folder_, file).c_str(), "wb"), VSIFCloseL);
        if (!copy || VSIFWriteL(bytes.data(), 1, bytes.size(), copy.get()) != bytes.size()) {
            refuse(file, fmt::format("does not fit in memory{}. Crop it.", gdal.reason()));
        }
    }
    Dataset dataset(GDALOpenEx(path_in_memory(folder_, file_).c_str(), GDAL_OF_RASTER, sealed_raster_drivers.data(),
                               nullptr, nullptr));
    if (!dataset) {
        refuse(file_, "is damaged, or is not in a format that a disk may use: one that names no other file, as VRT "
                      "does. Save it as GeoTIFF, PNG, ASCII grid, EXR or r16.");
    }
    // Any format's metadata may name this file, which GDAL would open with any driver at the first look for a mask.
    if (GDALGetMetadataItem(dataset.get(), "OVERVIEW_FILE", "OVERVIEWS") != nullptr) {
        refuse(file_, "names another file as its overviews, which a disk may not. Save it again without overviews.");
    }
    return dataset;
}

} // namespace headwater
