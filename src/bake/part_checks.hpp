#pragma once

#include "bake/water_files.hpp"
#include "io/ground_record.hpp"

namespace headwater {

/// Puts the part that a folder holds back into its rim, and measures the ground and any water that it answers for.
[[nodiscard]] std::vector<Check> check_part(const World& part, const std::filesystem::path& folder,
                                            const RimRecord& rim, const std::vector<Fingerprint>& uncarved,
                                            const EditedGround* edited, std::optional<WrittenWater> water,
                                            const Context& context);

} // namespace headwater
