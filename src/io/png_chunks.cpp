#include "io/png_chunks.hpp"

#include <cstdint>
#include <fstream>
#include <string>

#include "io/input_file.hpp"

namespace headwater {

void require_true_png_chunks(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string head(8, '\0'); // The signature, and then each chunk's length and type.
    if (!stream.read(head.data(), std::ssize(head)) || !head.starts_with("\x89PNG")) {
        return;
    }
    const std::uintmax_t size = file_size(file);
    while (stream.read(head.data(), std::ssize(head)) && !head.ends_with("IDAT")) {
        std::uint32_t length = 0;
        for (const char byte : head.substr(0, 4)) {
            length = length << 8U | static_cast<unsigned char>(byte);
        }
        if (length > size) {
            refuse_damaged(file, " (a chunk is longer than the file)");
        }
        constexpr std::streamoff checksum_bytes = 4;
        stream.seekg(length + checksum_bytes, std::ios::cur);
    }
}

} // namespace headwater
