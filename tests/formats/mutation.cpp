#include "formats/mutation.hpp"

#include <libdeflate.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <random>
#include <string_view>

namespace headwater::test {
namespace {

using namespace std::string_view_literals;

// clang-format off
constexpr std::array odd_numbers{
    "0", "1", "-1", "2", "3", "0.5", "-0.0", "255", "256", "1000", "30000", "65536", "999999", "1e9", "-1e9", "1e-9",
    "2147483647", "2147483648", "-2147483648", "4294967295", "4294967296", "9223372036854775807",
    "18446744073709551615", "1e30", "1e308", "-1e308", "5e-324", "1e999", "nan", "inf"};
constexpr std::array odd_values{
    "null", "true", "false", "\"\"", "[]", "{}", "[[]]", "[0]", "[0, 0]", "[[0, 0], [0, 0], [0, 0]]", "[null]", "\"..\"",
    "7", "\"\xC3\xA9\"", R"("\u0000")", "\"\"\"a\n\"\"\"", "'a'"};
constexpr std::array odd_marks{
    "\"", "'", "\\", ",", ";", ":", "=", ".", "/", "#", "[", "]", "{", "}", "(", ")", " ", "\t", "\n", "\r", "\r\n", "-",
    "\xEF\xBB\xBF", "\xFF\xFE", "\xC3", "\xC3\xA9", "\xF0\x9F\x8C\x8A"};
// clang-format on
constexpr std::array<std::uint32_t, 11> odd_words{0,          1,          2,          255,        65535,     0x7FFFFFFF,
                                                  0x80000000, 0xFFFFFFFF, 0x7FC00000, 0x7F800000, 0x7F7FFFFF};
constexpr std::array odd_doubles{
    0.0, -1.0, 1e-300, 1e300, std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()};

template <typename Number> void overwrite(std::string& bytes, std::size_t at, Number number, bool big_endian = false) {
    auto own = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    if (big_endian) {
        std::ranges::reverse(own);
    }
    if (at + own.size() <= bytes.size()) {
        bytes.replace(at, own.size(), own.data(), own.size());
    }
}

class Mutator {
  public:
    Mutator(std::string bytes, std::uint64_t seed) : bytes_(std::move(bytes)), random_(seed) {}

    std::string run() && {
        // A GLB starts with text.
        const bool has_text = bytes_.find('\0') == std::string::npos || bytes_.starts_with("glTF");
        for (std::size_t left = below(2) == 0 ? 1 : 1 + below(4); left > 0 && !bytes_.empty(); --left) {
            // Headers are short, and decide the most.
            const std::size_t at = below(below(5) == 0 ? std::min<std::size_t>(bytes_.size(), 100) : bytes_.size());
            if (has_text && below(8) != 0) {
                change_text(at % text_end());
            } else {
                change_bytes(at);
            }
        }
        return std::move(bytes_);
    }

  private:
    /// The standard's distributions differ between libraries.
    std::size_t below(std::size_t count) { return random_() % count; }
    auto one_of(const auto& items) { return items.at(below(items.size())); }
    [[nodiscard]] std::size_t text_end() const {
        return bytes_.starts_with("glTF") ? bytes_.find("BIN") : bytes_.size();
    }

    void change_bytes(std::size_t at) {
        const std::size_t length = 1 + below(16);
        const bool big_endian = below(3) == 0;
        switch (below(10)) {
        case 0:
            bytes_.resize(at);
            break;
        case 1:
            bytes_.erase(at, length);
            break;
        case 2:
            bytes_.insert(at, bytes_.substr(below(bytes_.size()), length));
            break;
        case 3:
            overwrite(bytes_, at, one_of(odd_doubles));
            break;
        case 4:
        case 5:
            overwrite(bytes_, at, one_of(odd_words), big_endian);
            break;
        case 6:
            bytes_[at] = static_cast<char>(below(9));
            break;
        case 7:
            bytes_[at] = static_cast<char>(below(256));
            break;
        default:
            bytes_[at] = static_cast<char>(bytes_[at] ^ (1 << below(8)));
        }
    }

    /// The next number, quoted text or bracketed group that starts with one of these letters. It may be empty.
    [[nodiscard]] std::pair<std::size_t, std::size_t> token_from(std::size_t at, std::string_view starts) const {
        const std::size_t first = std::min(bytes_.find_first_of(starts, at), bytes_.size());
        std::size_t end = first;
        if (bytes_[first] == '"') {
            end = bytes_.find('"', first + 1) + 1;
        } else if ("[{("sv.find(bytes_[first]) != std::string::npos) {
            for (int depth = 0; end < bytes_.size() && (end == first || depth > 0); ++end) {
                depth += static_cast<int>(std::ranges::count("[{("sv, bytes_[end]) -
                                          std::ranges::count("]})"sv, bytes_[end]));
            }
        } else {
            end = bytes_.find_first_not_of("0123456789.e-", first);
        }
        return {first, std::max(first, end) - first};
    }

    void change_text(std::size_t at) {
        constexpr std::string_view digits = "-0123456789";
        const std::string_view starts = one_of(std::array{digits, "\""sv, "[{("sv});
        const auto [first, length] = token_from(at, starts);
        const std::size_t line = bytes_.rfind('\n', at) + 1;
        const std::size_t line_length = bytes_.find('\n', line) - line + 1;
        switch (below(10)) {
        case 0:
            bytes_.erase(line, line_length);
            break;
        case 1:
            bytes_.insert(below(2) == 0 ? line : bytes_.size(), bytes_.substr(line, line_length));
            break;
        case 2:
            bytes_.insert(at, one_of(odd_marks));
            break;
        case 3:
            bytes_.replace(first, length, one_of(odd_values));
            break;
        case 4:
            bytes_.erase(first, length + 1);
            break;
        case 5:
        case 6: {
            const auto [other, other_length] = token_from(below(bytes_.size()), starts);
            bytes_.replace(first, length, bytes_.substr(other, other_length));
            break;
        }
        default: {
            const auto [number, number_length] = token_from(at, digits);
            bytes_.replace(number, number_length, one_of(odd_numbers));
        }
        }
    }

    std::string bytes_;
    std::mt19937_64 random_;
};

void reseal_png(std::string& bytes) {
    for (std::size_t chunk = 8; chunk + 12 <= bytes.size();) {
        std::size_t length = 0;
        for (const char byte : bytes.substr(chunk, 4)) {
            length = length << 8U | static_cast<unsigned char>(byte);
        }
        if (chunk + length + 12 <= bytes.size()) {
            overwrite(bytes, chunk + length + 8, libdeflate_crc32(0, &bytes[chunk + 4], length + 4), true);
        }
        chunk += length + 12;
    }
}

} // namespace

std::string mutated(std::string bytes, std::uint64_t seed) { return Mutator(std::move(bytes), seed).run(); }

std::string resealed(std::string bytes) {
    if (bytes.starts_with("\x89PNG")) {
        reseal_png(bytes);
    } else if (bytes.starts_with("headwater-undo")) {
        overwrite(bytes, bytes.size() - 4, libdeflate_crc32(0, bytes.data(), bytes.size() - 4));
    } else if (const std::size_t body = bytes.find('\n') + 9; bytes.starts_with("headwater-") && body < bytes.size()) {
        overwrite(bytes, body - 8, XXH3_64bits(&bytes[body], bytes.size() - body));
    } else if (const std::size_t binary = bytes.find("BIN\0"sv, 24);
               bytes.starts_with("glTF") && binary != std::string::npos) {
        overwrite(bytes, 8, static_cast<std::uint32_t>(bytes.size()));
        overwrite(bytes, 12, static_cast<std::uint32_t>(binary - 24));
    }
    return bytes;
}

} // namespace headwater::test
