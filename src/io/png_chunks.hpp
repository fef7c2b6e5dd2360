#pragma once

#include <filesystem>

namespace headwater {

/// Refuses a PNG in which a chunk before the image claims more bytes than the file has, since libpng would first fill
/// that much memory. Any other file passes.
void require_true_png_chunks(const std::filesystem::path& file);

} // namespace headwater
