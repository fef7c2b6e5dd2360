#include "core/sample_mask.hpp"

#include <numeric>

namespace headwater {

SampleMask::SampleMask(Window extent, std::span<const Window> windows, int margin)
    : extent_(extent), lines_(static_cast<std::size_t>(std::max(0, extent.rows)) + 1) {
    const auto line_of = [&](int row) -> std::size_t& { return lines_[static_cast<std::size_t>(row - extent.row)]; };
    std::vector<Window> parts;
    for (const Window window : windows) {
        if (const Window part = window.grown(margin).clipped(extent); !part.empty()) {
            parts.push_back(part);
            line_of(part.row) = line_of(part.end_row()) = 1;
        }
    }
    std::partial_sum(lines_.begin(), lines_.end(), lines_.begin());
    const Window all{extent.column, 0, extent.columns, static_cast<int>(lines_.back()) + 1};
    marks_.resize(all.size());
    for (const Window part : parts) {
        for (std::size_t line = line_of(part.row); line < line_of(part.end_row()); ++line) {
            std::fill_n(&marks_[all.slot(part.column, static_cast<int>(line))], part.columns, 1);
        }
    }
}

} // namespace headwater
