#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace headwater {

/// The answers of a pure function, kept from one run to the next. Any threads may ask at once.
template <typename Question, typename Answer> class Memo {
  public:
    /// `name` only narrows the search. Nothing is kept if `work` throws.
    template <typename Work> Answer recall(const std::string& name, Question question, const Work& work) {
        std::unique_lock lock(mutex_);
        for (auto [entry, end] = entries_.equal_range(name); entry != end; ++entry) {
            if (entry->second.question == question) {
                entry->second.asked = true;
                return entry->second.answer;
            }
        }
        lock.unlock();
        Answer answer = work();
        lock.lock();
        entries_.emplace(name, Entry{std::move(question), answer});
        return answer;
    }

    /// Drops what nobody has asked for since the last call.
    void forget_unasked() {
        std::erase_if(entries_, [](const auto& entry) { return !entry.second.asked; });
        for (auto& entry : entries_) {
            entry.second.asked = false;
        }
    }

  private:
    struct Entry {
        Question question;
        Answer answer;
        bool asked = true;
    };

    std::mutex mutex_;
    std::multimap<std::string, Entry> entries_;
};

} // namespace headwater
