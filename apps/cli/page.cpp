#include "page.hpp"

#include "io/embedded_file.hpp"

namespace headwater::cli {

studio::PageFiles embedded_page() {
    const std::vector<EmbeddedFile> files = studio_page_files();
    return {files[0].bytes, files[1].bytes, files[2].bytes};
}

} // namespace headwater::cli
