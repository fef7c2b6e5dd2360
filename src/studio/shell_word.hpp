#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace headwater::studio {

/// For a POSIX shell.
inline std::string shell_word(const std::string& text) {
    const auto plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("/._-+").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, plain)) {
        return text;
    }
    std::string word = "'";
    for (const char letter : text) {
        word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    }
    return word + "'";
}

} // namespace headwater::studio
