#include "io/input_file.hpp"

#include <fmt/core.h>

#include <fstream>

#include "headwater/error.hpp"

namespace headwater {

void refuse(const std::filesystem::path& file, std::string_view problem) {
    throw InputError(fmt::format("{}: {}", file.string(), problem));
}

void refuse_damaged(const std::filesystem::path& file, const std::string& reason) {
    refuse(file, fmt::format("is cut short or damaged{}. Save or copy it again.", reason));
}

void require_readable(const std::filesystem::path& file) {
    std::error_code failure;
    const auto status = std::filesystem::status(file, failure);
    if (is_directory(status)) {
        return;
    }
    if (!is_regular_file(status)) {
        refuse(file, "there is no such file. Check the path, which must lead to a file on this computer.");
    }
    if (!std::ifstream(file)) {
        refuse(file, "cannot be opened. Check its permissions.");
    }
    if (std::filesystem::file_size(file, failure) == 0) {
        refuse(file, "is empty. Save or copy it again.");
    }
}

std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return text;
}

std::string extension_of(const std::filesystem::path& file) { return lower_case(file.extension().string()); }

} // namespace headwater
