#pragma once

#include <stdexcept>

namespace headwater {

/// Something the user can put right. The message names the file, the place in it and the remedy.
class InputError : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// The caller asked, through its `Context`, for the work to stop.
class Cancelled : public std::runtime_error {
  public:
    Cancelled() : std::runtime_error("cancelled") {}
};

} // namespace headwater
