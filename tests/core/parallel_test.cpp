#include "core/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <thread>

#include "core/threads.hpp"

namespace headwater {
namespace {

TEST(ParallelFor, AFailureDoesNotCutShortTheLoopWithinAnotherBody) {
    if (threads_for(0) < 2) {
        GTEST_SKIP() << "needs two threads";
    }
    std::atomic<bool> begun = false;
    std::atomic<int> done = 0;
    const auto body = [&](std::size_t job) {
        if (job == 1) {
            begun.wait(false);
            throw std::runtime_error("no room");
        }
        begun = true;
        begun.notify_all();
        parallel_for(100, [&](std::size_t) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            ++done;
        });
    };
    EXPECT_THROW(parallel_for(2, body), std::runtime_error);
    EXPECT_EQ(done, 100);
}

TEST(SideBySide, RunsEveryJobAndThrowsTheFailureOfTheEarliest) {
    std::thread::id first;
    bool last_ran = false;
    EXPECT_THROW(side_by_side({[&] { first = std::this_thread::get_id(); }, [] { throw std::range_error("second"); },
                               [] { throw std::logic_error("third"); }, [&] { last_ran = true; }}),
                 std::range_error);
    EXPECT_EQ(first, std::this_thread::get_id());
    EXPECT_TRUE(last_ran);
}

} // namespace
} // namespace headwater
