#include "studio/refusal.hpp"

#include <filesystem>
#include <new>

#include <fmt/core.h>

#include "headwater/error.hpp"

namespace headwater::studio {

std::string current_problem() {
    try {
        throw;
    } catch (const InputError& error) {
        return error.what();
    } catch (const std::filesystem::filesystem_error& error) {
        return fmt::format("{}: {}. Check the path.", error.path1().string(), error.code().message());
    } catch (const std::bad_alloc&) {
        return "Out of memory. Use a smaller map or larger cells ([terrain] resample or cell_size).";
    } catch (const std::exception& error) {
        return fmt::format("Internal error: {}. This is a fault in Headwater; please report it with the recipe.",
                           error.what());
    }
}

} // namespace headwater::studio
