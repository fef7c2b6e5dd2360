#ifdef _WIN32

#include <windows.h>

// It needs the header above.
#include <shellapi.h>

#include <csignal>
#include <utility>

#include "desktop.hpp"

namespace headwater::cli {

bool set_up_terminal() {
    SetConsoleOutputCP(CP_UTF8);
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

// No signal comes of them here.
void survive_failed_writes() {}

void stop_on_hang_up() {
    const auto on_event = [](DWORD event) -> BOOL {
        if (event == CTRL_CLOSE_EVENT) {
            std::raise(SIGTERM);
            Sleep(INFINITE); // The process would end as soon as this returned.
        }
        return FALSE;
    };
    SetConsoleCtrlHandler(on_event, TRUE);
}

BrowserStart::BrowserStart(std::string address) {
    constexpr INT_PTR last_error_code = 32;
    const HINSTANCE result = ShellExecuteA(nullptr, "open", address.c_str(), nullptr, nullptr, SW_SHOWNORMAL);
    failed_ = reinterpret_cast<INT_PTR>(result) <= last_error_code;
}

bool BrowserStart::has_just_failed() { return std::exchange(failed_, false); }

} // namespace headwater::cli

#endif
