#pragma once

#include <string_view>

#include "headwater/disk.hpp"

namespace headwater {

/// Throws `InputError`: the manifest and the line, the disk, the thing by its kind and name, then `problem`.
[[noreturn]] void refuse_in(const Disk& disk, int line, std::string_view kind, std::string_view name,
                            std::string_view problem);

/// "patch" or "hill".
[[nodiscard]] std::string_view kind_of(const ForcedFeature& feature);

} // namespace headwater
