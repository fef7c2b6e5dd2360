#pragma once

#include <filesystem>

namespace headwater::test {

namespace fs = std::filesystem;

inline const fs::path formats_folder = fs::path(HEADWATER_SOURCE) / "tests" / "formats";
inline const fs::path saved_folder = formats_folder / "saved";

} // namespace headwater::test
