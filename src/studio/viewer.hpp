#pragma once

#include <atomic>
#include <filesystem>
#include <thread>

#include "studio/background_bake.hpp"
#include "studio/site.hpp"

namespace headwater::studio {

/// A finished bake, which is checked in the background.
class Viewer final : public Site {
  public:
    /// Throws `InputError` or `Cancelled`.
    explicit Viewer(const std::filesystem::path& folder, const Context& context = {});
    ~Viewer() override;

    void read(const std::function<void(const World&)>& reader) const override { reader(world_); }
    [[nodiscard]] JsonValue digest() const override;
    [[nodiscard]] JsonValue disks() const override;
    JsonValue perform(const std::string& command, const JsonValue& body) override;

  private:
    void check(const std::filesystem::path& folder);

    std::filesystem::path folder_;
    World world_;
    std::vector<FoundPlace> places_;
    bool has_water_ = false;
    std::atomic<bool> closing_ = false;
    std::thread checker_;
    std::mutex export_mutex_;
    BackgroundBake export_{board()};
};

/// A planet's folder, which is opened in the background so that the page can show the progress.
class PlanetViewer final : public Site {
  public:
    explicit PlanetViewer(const std::filesystem::path& folder);
    ~PlanetViewer() override;

    void read(const std::function<void(const World&)>& /*reader*/) const override {}
    [[nodiscard]] JsonValue digest() const override { return {}; }

  private:
    void open(const std::filesystem::path& folder);

    std::atomic<bool> closing_ = false;
    std::thread opener_;
};

} // namespace headwater::studio
