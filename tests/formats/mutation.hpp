#pragma once

#include <cstdint>
#include <string>

namespace headwater::test {

/// The bytes with one to four faults, which depend only on the seed. Text mostly gets faults that still parse.
[[nodiscard]] std::string mutated(std::string bytes, std::uint64_t seed);

/// Puts right the checksums and lengths of a damaged file, so that its reader gets past them.
[[nodiscard]] std::string resealed(std::string bytes);

} // namespace headwater::test
