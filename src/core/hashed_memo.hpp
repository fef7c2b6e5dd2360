#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "core/random.hpp"

namespace headwater {

/// A hash with more added to it. The order counts.
constexpr std::uint64_t folded(std::uint64_t hash, std::uint64_t more) {
    return stir(hash, static_cast<std::int64_t>(more));
}
constexpr std::uint64_t folded(std::uint64_t hash, std::initializer_list<double> numbers) {
    for (const double number : numbers) {
        hash = stir(hash, std::bit_cast<std::int64_t>(number));
    }
    return hash;
}

/// A `Memo` for large questions and answers: it keeps a hash of the one, and shares the other.
template <typename Answer> class HashedMemo {
  public:
    explicit HashedMemo(bool keeps) : keeps_(keeps) {}

    template <typename Work> std::shared_ptr<const Answer> recall(std::uint64_t hash, const Work& work) {
        if (!keeps_) {
            return std::make_shared<const Answer>(work());
        }
        std::unique_lock lock(mutex_);
        if (const auto found = earlier_.find(hash); found != earlier_.end()) {
            return asked_[hash] = found->second;
        }
        lock.unlock();
        auto answer = std::make_shared<const Answer>(work());
        lock.lock();
        ++worked_;
        return asked_[hash] = earlier_[hash] = std::move(answer);
    }

    /// Drops what nobody has asked for since the last call.
    void forget_unasked() { earlier_ = std::exchange(asked_, {}); }

    /// How many answers it has ever had to work out.
    [[nodiscard]] std::size_t worked() const { return worked_; }

  private:
    bool keeps_;
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, std::shared_ptr<const Answer>> earlier_;
    std::unordered_map<std::uint64_t, std::shared_ptr<const Answer>> asked_;
    std::size_t worked_ = 0;
};

} // namespace headwater
