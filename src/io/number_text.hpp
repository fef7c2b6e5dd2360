#pragma once

#include <charconv>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

namespace headwater {

/// Unset unless all of the text is one number, with no plus sign. The locale has no say.
template <typename Number> std::optional<Number> number_from_text(std::string_view text) {
    Number number{};
    const char* first = std::to_address(text.begin());
    const char* last = first + text.size();
    // Apple's library reads only whole numbers that way.
    if constexpr (requires { std::from_chars(first, last, number); }) {
        const auto [end, failure] = std::from_chars(first, last, number);
        return failure == std::errc{} && end == last ? std::optional(number) : std::nullopt;
    } else {
        std::istringstream stream{std::string(text)};
        stream.imbue(std::locale::classic());
        const bool plain =
            !text.starts_with('+') && text.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
        return plain && stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
    }
}

} // namespace headwater
