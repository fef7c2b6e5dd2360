#include <exception>
#include <filesystem>
#include <new>
#include <string>

#include "arguments.hpp"
#include "console.hpp"

namespace headwater::cli {
namespace {

Exit run(int count, const char* const* arguments) {
    using namespace std::string_literals;
    try {
        const Context context = console_context();
        const Job job = parse_arguments(count, arguments);
        const Exit status = job ? job(context) : Exit::done;
        if (!output_is_cut_short()) {
            return status;
        }
        warn("error: the job ran, but its standard output found no room and is cut short. Free some space.");
    } catch (const Cancelled&) {
        warn("Cancelled. Earlier outputs are as they were.");
        return Exit::cancelled;
    } catch (const InputError& error) {
        warn("error: "s + error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        warn("error: " + error.path1().string() + ": " + error.code().message() + ". Check the path.");
    } catch (const std::bad_alloc&) {
        warn("error: out of memory. Use a smaller map or larger cells ([terrain] resample or cell_size).");
    } catch (const std::exception& error) {
        warn("internal error: "s + error.what() + ". This is a fault in Headwater; please report it with the recipe.");
        return Exit::internal_error;
    }
    return Exit::bad_input;
}

} // namespace
} // namespace headwater::cli

int main(int count, char** arguments) { return static_cast<int>(headwater::cli::run(count, arguments)); }
