#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace headwater {

/// A value of nlohmann's JSON as a whole number, or `std::domain_error`. Its own conversion is a bare cast, which
/// wraps an integer that does not fit and is undefined for such a float.
template <std::integral Whole, typename Json> [[nodiscard]] Whole whole_in(const Json& value) {
    const auto checked = [](auto number, bool is_whole = true) {
        if (!is_whole || !std::in_range<Whole>(number)) {
            throw std::domain_error("a count or an index is not a usable whole number");
        }
        return static_cast<Whole>(number);
    };
    if (value.is_number_unsigned()) {
        return checked(value.template get<std::uint64_t>());
    }
    const auto number = value.template get<double>();
    const bool is_whole = std::abs(number) <= 0x1p53 && std::floor(number) == number;
    return checked(is_whole ? static_cast<std::int64_t>(number) : 0, is_whole);
}

/// The same for a member that may be left out.
template <std::integral Whole, typename Json>
[[nodiscard]] Whole whole_in(const Json& object, const char* key, Whole otherwise) {
    return object.contains(key) ? whole_in<Whole>(object.at(key)) : otherwise;
}

} // namespace headwater
