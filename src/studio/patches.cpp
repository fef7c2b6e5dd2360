#include "studio/patches.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/parallel.hpp"
#include "studio/live_checks.hpp"
#include "studio/refusal.hpp"
#include "studio/site.hpp"

namespace headwater::studio {
namespace {

constexpr std::size_t most_patches_held = 3;

class PatchSite final : public Site {
  public:
    PatchSite(const std::string& name, LiveState state, const Context& context)
        : Site("view", name), state_(std::move(state)) {
        show(Edition().next(state_, {.all_ground = true}));
        board().post({{"world", 1}, {"notices", state_.notices}});
        show(check_live(state_, context), 1);
    }

    void read(const std::function<void(const World&)>& reader) const override { reader(state_.world); }
    [[nodiscard]] JsonValue digest() const override { return digest_of(state_); }

  private:
    LiveState state_;
};

} // namespace

std::shared_ptr<Site> patch_site(const std::string& name, LiveState state, const Context& context) {
    return std::make_shared<PatchSite>(name, std::move(state), context);
}

std::uint64_t Patches::start(Make make) {
    const std::scoped_lock lock(starting_mutex_);
    stop();
    cancel_ = false;
    thread_ = std::thread(&Patches::run, this, ++started_, std::move(make));
    return started_;
}

std::shared_ptr<Site> Patches::site(std::uint64_t number) const {
    const std::scoped_lock lock(held_mutex_);
    const auto found = held_.find(number);
    if (found == held_.end()) {
        throw Refusal(Refusal::Status::missing,
                      fmt::format("Only the latest {} are kept. Open this one again from the globe or the map.",
                                  most_patches_held));
    }
    return found->second;
}

void Patches::close() {
    const std::scoped_lock starting(starting_mutex_);
    stop();
    const std::scoped_lock lock(held_mutex_);
    for (const auto& [number, site] : std::exchange(held_, {})) {
        site->close();
    }
}

void Patches::stop() {
    cancel_ = true;
    if (thread_.joinable()) {
        thread_.join();
    }
}

void Patches::run(std::uint64_t number, const Make& make) {
    const auto tell = [&](const char* status, JsonValue progress, const std::string& message = {}) {
        progress.update({{"number", number}, {"status", status}, {"message", message}});
        board_->post({{"patch", std::move(progress)}});
    };
    const Context context{
        .on_progress = [&](std::string_view stage, double done) { tell("running", progress_json(stage, done)); },
        .cancel = &cancel_};
    try {
        context.progress("Starting", 0);
        std::shared_ptr<Site> site;
        with_threads(0, [&] { site = make(context); });
        const std::scoped_lock lock(held_mutex_);
        held_[number] = std::move(site);
        if (held_.size() > most_patches_held) {
            held_.extract(held_.begin()).mapped()->close();
        }
        tell("done", progress_json({}, 1));
    } catch (const Cancelled&) {
        tell("failed", progress_json({}, 1), "Another was asked for meanwhile.");
    } catch (const std::exception&) {
        tell("failed", progress_json({}, 1), current_problem());
    }
}

} // namespace headwater::studio
