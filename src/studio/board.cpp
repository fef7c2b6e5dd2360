#include "studio/board.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace headwater::studio {
namespace {

constexpr std::chrono::seconds longest_wait{20};
constexpr double steps_of_progress = 20;

} // namespace

Board::Board(const std::string& mode, const std::string& name)
    : state_({{"serial", 1},
              {"mode", mode},
              {"name", name},
              {"planet", false},
              {"globe", 0},
              {"hexes", false},
              {"hex_map", 0},
              {"hex", nullptr},
              {"patch", nullptr},
              {"world", 0},
              {"world_recipe", 0},
              {"recipe", 0},
              {"checks", 0},
              {"working", nullptr},
              {"checking", false},
              {"error", nullptr},
              {"notices", JsonValue::array()},
              {"unsaved", false},
              {"can_undo", false},
              {"can_redo", false},
              {"conflict", false},
              {"bake", nullptr}}) {}

void Board::post(const JsonValue& keys) {
    const std::scoped_lock lock(mutex_);
    bool differs = false;
    for (const auto& [key, value] : keys.items()) {
        differs = differs || state_[key] != value;
        state_[key] = value;
    }
    if (differs) {
        state_["serial"] = ++serial_;
        changed_.notify_all();
    }
}

JsonValue Board::state(std::optional<std::uint64_t> after) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, longest_wait, [&] { return closed_ || after != serial_; });
    return state_;
}

void Board::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
}

JsonValue progress_json(std::string_view stage, double done) {
    const double share = done > 0 ? std::min(done, 1.0) : 0;
    return {{"stage", stage}, {"done", std::floor(share * steps_of_progress) / steps_of_progress}};
}

} // namespace headwater::studio
