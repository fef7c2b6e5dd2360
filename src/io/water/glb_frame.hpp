#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <istream>
#include <ostream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

// The container of a binary glTF file: a header, its JSON and its bytes. Damage throws `std::domain_error`.
namespace headwater::glb {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::uint32_t magic = 0x46546C67;
inline constexpr std::uint32_t json_chunk = 0x4E4F534A;
inline constexpr std::uint32_t binary_chunk = 0x004E4942;

inline void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::domain_error(otherwise);
    }
}

template <typename Item> std::vector<Item> read_at(std::istream& stream, std::uint64_t offset, std::size_t count) {
    std::vector<Item> items(count);
    stream.seekg(static_cast<std::streamoff>(offset));
    // NOLINTNEXTLINE(*-reinterpret-cast)
    stream.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * sizeof(Item)));
    require(stream.good(), "it is cut short");
    return items;
}

inline void write_words(std::ostream& stream, std::initializer_list<std::uint64_t> words) {
    for (const std::uint64_t word : words) {
        stream.write(std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(word)).data(), 4);
    }
}

inline std::uint64_t padded(std::uint64_t size) { return (size + 3) / 4 * 4; }

inline std::uint64_t file_size(const std::string& json, std::uint64_t bytes) {
    return 20 + padded(json.size()) + (bytes > 0 ? 8 + bytes : 0);
}

/// All that comes before the bytes, whose count must be a multiple of 4.
inline void write_start(std::ostream& stream, const std::string& json, std::uint64_t bytes) {
    write_words(stream, {magic, 2, file_size(json, bytes), padded(json.size()), json_chunk});
    stream << json << std::string(padded(json.size()) - json.size(), ' ');
    if (bytes > 0) {
        write_words(stream, {bytes, binary_chunk});
    }
}

struct Frame {
    explicit Frame(std::istream& stream) {
        const auto header = read_at<std::uint32_t>(stream, 0, 5);
        const auto size = static_cast<std::uint64_t>(stream.seekg(0, std::ios::end).tellg());
        require(header[0] == magic && header[4] == json_chunk, "it is not binary glTF");
        require(header[2] <= size && header[3] <= size, "it is cut short");
        json = read_at<char>(stream, 20, header[3]);
        bytes_start = std::min<std::uint64_t>(size, 28 + json.size());
        bytes_size = size - bytes_start;
    }

    std::vector<char> json;
    std::uint64_t bytes_start = 0;
    std::uint64_t bytes_size = 0;
};

} // namespace headwater::glb
