#pragma once

#include <string>

// What the program needs of the system that it runs on.
namespace headwater::cli {

/// Readies the console for UTF-8. Returns whether standard error is a terminal that obeys escape codes.
[[nodiscard]] bool set_up_terminal();

/// A closed pipe or a file over its size limit then fails the write, so that the program can clean up.
void survive_failed_writes();

/// A terminal that closes then stops the program as Ctrl-C does, unless `nohup` has said otherwise.
void stop_on_hang_up();

/// An attempt to show a page in the user's browser.
class BrowserStart {
  public:
    explicit BrowserStart(std::string address);

    /// True once only, when the attempt is found to have failed.
    [[nodiscard]] bool has_just_failed();

  private:
    int process_ = 0; ///< Of the opener, while it runs.
    bool failed_ = false;
};

} // namespace headwater::cli
