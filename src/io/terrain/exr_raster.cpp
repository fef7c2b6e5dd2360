#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/core.h>

#include <Iex.h>

#include "io/input_file.hpp"
#include "io/terrain/stored_raster.hpp"

namespace headwater {
namespace {

/// The channel of heights, then green and blue if it is red.
std::vector<std::string> channels_to_read(const std::filesystem::path& file, const Imf::ChannelList& list) {
    std::vector<std::string> names;
    std::string listed;
    for (auto channel = list.begin(); channel != list.end(); ++channel) {
        names.emplace_back(channel.name());
        listed += (listed.empty() ? "" : ", ") + names.back();
    }
    const auto has = [&](const char* name) { return list.findChannel(name) != nullptr; };
    if (has("R") && has("G") && has("B")) {
        return {"R", "G", "B"};
    }
    for (const char* name : {"R", "Y"}) {
        if (has(name)) {
            return {name};
        }
    }
    if (names.size() != 1) {
        refuse(file, fmt::format("has the channels {}, and none is plainly the heights. Save them as R, as Y or as "
                                 "the only channel.",
                                 listed));
    }
    return names;
}

class ExrRaster final : public StoredRaster {
  public:
    explicit ExrRaster(const std::filesystem::path& file)
        : file_(file), input_(file.string().c_str()), area_(input_.header().dataWindow()),
          channels_(channels_to_read(file, input_.header().channels())) {
        header_.format = "EXR";
        header_.coloured = channels_.size() == 3;
        header_.columns = area_.max.x - area_.min.x + 1;
        header_.rows = area_.max.y - area_.min.y + 1;
        header_.files = {file};
    }

    [[nodiscard]] const RasterHeader& header() const override { return header_; }

    void read(Window window, std::span<float> values) override {
        const Window lines{0, window.row, header_.columns, window.rows};
        const auto planes = read_lines(lines);
        for_each_sample(window, [&](int column, int row) {
            const std::size_t i = lines.slot(column, row);
            if (planes.size() == 3) {
                require_grey(file_, {planes[0][i], planes[1][i], planes[2][i]}, header_.range);
            }
            values[window.slot(column, row)] = planes[0][i];
        });
    }

  private:
    std::vector<std::vector<float>> read_lines(Window lines) {
        std::vector planes(channels_.size(), std::vector<float>(lines.size()));
        const Imath::Box2i box({area_.min.x, area_.min.y + lines.row},
                               {area_.max.x, area_.min.y + lines.end_row() - 1});
        try {
            Imf::FrameBuffer frame;
            for (std::size_t i = 0; i < planes.size(); ++i) {
                frame.insert(channels_[i], Imf::Slice::Make(Imf::FLOAT, planes[i].data(), box));
            }
            input_.setFrameBuffer(frame);
            input_.readPixels(box.min.y, box.max.y);
        } catch (const Iex::BaseExc& failure) {
            refuse_damaged(file_, fmt::format(" ({})", failure.what()));
        }
        return planes;
    }

    std::filesystem::path file_;
    Imf::InputFile input_;
    Imath::Box2i area_;
    std::vector<std::string> channels_;
    RasterHeader header_;
};

} // namespace

std::unique_ptr<StoredRaster> open_exr_raster(const TerrainFile& settings) {
    try {
        return std::make_unique<ExrRaster>(settings.file);
    } catch (const Iex::BaseExc& failure) {
        refuse_damaged(settings.file, fmt::format(" ({})", failure.what()));
    }
}

} // namespace headwater
