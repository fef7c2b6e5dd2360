#include "page.hpp"

// The assembler copies a file in at once, where the compiler would take long over an array of its bytes.
#ifdef __APPLE__
#define HEADWATER_CONSTANTS "__TEXT,__const"
#else
#define HEADWATER_CONSTANTS ".rodata"
#endif

// NOLINTBEGIN(*-avoid-c-arrays, *-macro-parentheses)
#define HEADWATER_EMBED(name, file)                                                                                    \
    asm(".pushsection " HEADWATER_CONSTANTS "\n"                                                                       \
        ".globl " #name "\n"                                                                                           \
        ".globl " #name "_end\n" #name ":\n"                                                                           \
        ".incbin \"" HEADWATER_PAGE "/" file "\"\n" #name "_end:\n"                                                    \
        ".byte 0\n"                                                                                                    \
        ".popsection");                                                                                                \
    extern "C" const char name[] asm(#name);                                                                           \
    extern "C" const char name##_end[] asm(#name "_end")

HEADWATER_EMBED(headwater_html, "index.html");
HEADWATER_EMBED(headwater_script, "studio.js");
HEADWATER_EMBED(headwater_style, "studio.css");
// NOLINTEND(*-avoid-c-arrays, *-macro-parentheses)

namespace headwater::cli {

studio::PageFiles embedded_page() {
    return {{headwater_html, headwater_html_end},
            {headwater_script, headwater_script_end},
            {headwater_style, headwater_style_end}};
}

} // namespace headwater::cli
