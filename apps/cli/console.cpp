#include "console.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include <fmt/core.h>

#include "system/desktop.hpp"

namespace headwater::cli {
namespace {

constexpr int bar_length = 30;
constexpr std::string_view erase_line = "\r\x1b[K";

std::atomic<bool> interrupted{false};
/// The progress bar that is on the terminal now.
std::string bar_shown;
std::atomic<bool> out_of_room{false};

/// A closed pipe must not stop a bake, so only a lack of room is noted.
void put(std::FILE* stream, std::string_view text) {
    const bool failed = std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0;
    if (failed && stream == stdout && (errno == ENOSPC || errno == EFBIG)) {
        out_of_room = true;
    }
}

void show_bar(const std::string& bar) {
    if (bar != bar_shown) {
        put(stderr, std::string(erase_line) + bar);
        bar_shown = bar;
    }
}

void show_progress(std::string_view stage, double done) {
    done = done > 0 ? std::min(done, 1.0) : 0;
    const std::string filled(static_cast<std::size_t>(done * bar_length), '#');
    show_bar(fmt::format("[{:<{}}] {:3.0f}% {:.40}", filled, bar_length, done * 100, printable(stage)));
}

void put_line(std::FILE* stream, std::string_view line) {
    show_bar({});
    put(stream, printable(line) + '\n');
}

} // namespace

std::string printable(std::string_view text) {
    const auto byte_at = [text](std::size_t i) -> unsigned {
        return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
    };
    std::string shown;
    for (std::size_t i = 0; i < text.size(); ++i) {
        // UTF-8 writes the second block of control characters, U+0080 to U+009F, as C2 80 to C2 9F.
        if (byte_at(i) == 0xC2 && byte_at(i + 1) >= 0x80 && byte_at(i + 1) <= 0x9F) {
            shown += fmt::format("\\x{:02x}", byte_at(++i));
        } else if (byte_at(i) < 0x20 || byte_at(i) == 0x7F) {
            shown += fmt::format("\\x{:02x}", byte_at(i));
        } else {
            shown += text[i];
        }
    }
    return shown;
}

void say(std::string_view line) { put_line(stdout, line); }

bool output_is_cut_short() { return out_of_room; }

void warn(std::string_view message) {
    for (std::size_t end = 0; (end = message.find("\n  ")) != std::string_view::npos; message.remove_prefix(end + 1)) {
        put_line(stderr, message.substr(0, end));
    }
    put_line(stderr, message);
}

Context console_context() {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int /*signal*/) { interrupted = true; });
    }
    survive_failed_writes();
    Context context{.on_notice = [](const std::string& text) { warn("notice: " + text); }, .cancel = &interrupted};
    if (set_up_terminal()) {
        context.on_progress = show_progress;
    }
    return context;
}

} // namespace headwater::cli
