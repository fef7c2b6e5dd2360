#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <Iex.h>
#include <bit>
#include <map>

#include "headwater/sparse_grid.hpp"
#include "io/input_file.hpp"
#include "io/terraform/sample_file.hpp"
#include "io/whole_file.hpp"

// Every channel is read in its own type, and written again under the file's own header.
namespace headwater {
namespace {

bool is_lossless_exr(Imf::Compression compression, Imf::PixelType type) {
    return compression <= Imf::PIZ_COMPRESSION || (compression == Imf::PXR24_COMPRESSION && type != Imf::FLOAT);
}

class ExrSamples final : public PixelFile {
  public:
    ExrSamples(const std::filesystem::path& file, const RasterHeader& header)
        : PixelFile(file), map_{0, 0, header.columns, header.rows} {
        Imf::InputFile input(file.string().c_str());
        header_ = input.header();
        tiled_ = Imf::isTiled(input.version());
        if (Imf::isMultiPart(input.version()) || Imf::isNonImage(input.version()) ||
            (tiled_ && header_.tileDescription().mode != Imf::ONE_LEVEL)) {
            refuse_to_edit(file, "is an EXR with several parts, levels of detail or deep samples");
        }
        for (auto entry = header_.channels().begin(); entry != header_.channels().end(); ++entry) {
            add_plane(entry.name(), entry.channel());
        }
        choose_heights(header.coloured);
        input.setFrameBuffer(frame_);
        input.readPixels(header_.dataWindow().min.y, header_.dataWindow().max.y);
    }

    std::vector<StoredSample> read(Window window) override {
        std::vector<StoredSample> samples;
        samples.reserve(window.size());
        for_each_sample(window, [&](int column, int row) {
            std::string bytes;
            for (const std::string* plane : heights_) {
                bytes.append(*plane, map_.slot(column, row) * format_.channel_bytes, format_.channel_bytes);
            }
            samples.push_back(sample_of(std::move(bytes), false));
        });
        return samples;
    }

    void save(std::span<const SampleChange> changes, const std::filesystem::path& draft) override {
        const std::size_t size = format_.channel_bytes;
        for (const SampleChange& change : changes) {
            for (std::size_t i = 0; i < heights_.size(); ++i) {
                heights_[i]->replace(map_.slot(change.column, change.row) * size, size, change.after.bytes, i * size,
                                     size);
            }
        }
        // In memory, since the writers finish a file in their destructors and hide a failure there.
        Imf::StdOSStream stream;
        if (tiled_) {
            Imf::TiledOutputFile output(stream, header_);
            output.setFrameBuffer(frame_);
            output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
        } else {
            Imf::OutputFile output(stream, header_);
            output.setFrameBuffer(frame_);
            output.writePixels(map_.rows);
        }
        create_file(draft, stream.str());
    }

  private:
    void add_plane(const char* name, const Imf::Channel& channel) {
        if (!is_lossless_exr(header_.compression(), channel.type) || channel.xSampling != 1 || channel.ySampling != 1) {
            refuse_to_edit(file_, "is an EXR with lossy compression, which would change other samples too");
        }
        std::string& plane = planes_[name];
        plane.resize(map_.size() * (channel.type == Imf::HALF ? 2 : 4));
        frame_.insert(name, Imf::Slice::Make(channel.type, plane.data(), header_.dataWindow()));
    }

    void choose_heights(bool coloured) {
        std::vector<std::string> names{"R", "G", "B"};
        if (!coloured) {
            const std::string other = planes_.contains("Y") ? "Y" : planes_.begin()->first;
            names = {planes_.contains("R") ? "R" : other};
        }
        const Imf::PixelType type = header_.channels()[names[0]].type;
        for (const std::string& name : names) {
            if (type == Imf::UINT || header_.channels()[name].type != type) {
                refuse_to_edit(file_, "is an EXR whose heights are not floats of one size");
            }
            heights_.push_back(&planes_[name]);
        }
        format_ = {.channel_bytes = type == Imf::HALF ? 2U : 4U,
                   .channels = names.size(),
                   .big_endian = std::endian::native == std::endian::big};
    }

    Window map_;
    Imf::Header header_;
    bool tiled_ = false;
    std::map<std::string, std::string> planes_;
    std::vector<std::string*> heights_;
    Imf::FrameBuffer frame_;
};

} // namespace

std::unique_ptr<SampleFile> open_exr_samples(const std::filesystem::path& file, const RasterHeader& header) {
    try {
        return std::make_unique<ExrSamples>(file, header);
    } catch (const Iex::BaseExc& failure) {
        refuse_damaged(file, fmt::format(" ({})", failure.what()));
    }
}

} // namespace headwater
