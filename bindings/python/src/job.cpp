#include "job.hpp"

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/parallel.hpp"

namespace headwater::python {
namespace {

/// Hands the work's callbacks to the thread that waits for it, one at a time.
class Mailbox {
  public:
    using Call = std::function<void()>;

    /// Returns once the call has been made, so that a callback which stops the work stops it at that point.
    void post(const Call& call) {
        const std::scoped_lock one_at_a_time(posting_);
        std::unique_lock lock(mutex_);
        call_ = &call;
        changed_.notify_all();
        changed_.wait(lock, [this] { return call_ == nullptr; });
    }
    void answer() {
        const std::scoped_lock lock(mutex_);
        call_ = nullptr;
        changed_.notify_all();
    }
    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }
    /// Waits briefly, without the GIL. False once it is closed; `call` is null if none came.
    bool next(const Call*& call) {
        constexpr std::chrono::milliseconds patience{20};
        const py::gil_scoped_release released;
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, patience, [this] { return closed_ || call_ != nullptr; });
        call = call_;
        return !closed_;
    }

  private:
    std::mutex posting_;
    std::mutex mutex_;
    std::condition_variable changed_;
    const Call* call_ = nullptr;
    bool closed_ = false;
};

Context context_for(const py::object& job, Mailbox& mailbox, const std::atomic<bool>& cancel) {
    Context context{.cancel = &cancel};
    context.on_notice = [&](const std::string& text) { mailbox.post([&] { job.attr("notice")(text_of(text)); }); };
    if (job.attr("progress").is_none()) {
        return context;
    }
    // Each call waits for the GIL, so small steps are left out.
    context.on_progress = [&, told_stage = std::string(), told = 0.0](std::string_view stage, double done) mutable {
        if (constexpr double least_step = 0.01; stage == told_stage && done < 1 && std::abs(done - told) < least_step) {
            return;
        }
        told_stage = stage;
        told = done;
        mailbox.post([&] { job.attr("progress")(text_of(stage), done); });
        Context{.cancel = &cancel}.check_cancel();
    };
    return context;
}

} // namespace

void attend(const py::object& job, const std::function<void(const Context&)>& work) {
    const auto is_stopped = [&job] { return job.attr("is_stopped")().cast<bool>(); };
    std::atomic<bool> cancel = is_stopped();
    Mailbox mailbox;
    const Context context = context_for(job, mailbox, cancel);
    context.check_cancel();

    std::exception_ptr thrown;
    std::thread worker([&, threads = job.attr("threads").cast<int>()] {
        try {
            with_threads(threads, [&] { work(context); });
        } catch (...) {
            thrown = std::current_exception();
        }
        mailbox.close();
    });
    std::exception_ptr raised;
    for (const Mailbox::Call* call = nullptr; mailbox.next(call);) {
        try {
            if (!raised && call != nullptr) {
                (*call)();
            }
            if (!raised && PyErr_CheckSignals() != 0) {
                throw py::error_already_set();
            }
            cancel = cancel || is_stopped();
        } catch (const std::exception&) {
            raised = std::current_exception();
            cancel = true;
        }
        if (call != nullptr) {
            mailbox.answer();
        }
    }
    worker.join();
    if (raised || thrown) {
        std::rethrow_exception(raised ? raised : thrown);
    }
}

py::str text_of(std::string_view bytes) { return py::bytes(bytes).attr("decode")("utf-8", "replace"); }

} // namespace headwater::python
