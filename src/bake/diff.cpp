#include "headwater/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "bake/folder.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

/// Two files that are both missing are the same.
bool same_bytes(const fs::path& a, const fs::path& b) {
    if (!fs::exists(a) || !fs::exists(b)) {
        return fs::exists(a) == fs::exists(b);
    }
    using Bytes = std::istreambuf_iterator<char>;
    std::ifstream first(a, std::ios::binary);
    std::ifstream second(b, std::ios::binary);
    return fs::file_size(a) == fs::file_size(b) && std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

} // namespace

Diff diff_folders(const fs::path& before, const fs::path& after, const DiffOptions& options, const Context& context) {
    const World first = open_world(before, context);
    const World second = open_world(after, context);
    const Report first_report = report_on(first, before, {}, context);
    const Report second_report = report_on(second, after, {}, context);
    Diff diff;
    try {
        diff = compare(first, first_report, second, second_report, options, context);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} and {}: {}", before.string(), after.string(), error.what()));
    }
    for (const char* name : {files::mesh, files::water, files::spray}) {
        if (!same_bytes(before / name, after / name)) {
            diff.water_files.emplace_back(name);
        }
    }
    return diff;
}

} // namespace headwater
