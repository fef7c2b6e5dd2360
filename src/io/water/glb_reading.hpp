#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "io/input_file.hpp"
#include "io/whole_file.hpp"

namespace headwater::glb {

/// Calls `read(stream)`, and turns the damage that it meets into an `InputError`.
template <typename Read> void read_or_refuse(const std::filesystem::path& file, const Read& read) {
    const auto refuse_for = [&](const char* cause) {
        refuse(file, fmt::format("is damaged, or not as Headwater writes it: {:.200}. Bake again.", cause));
    };
    try {
        constexpr std::uintmax_t most_megabytes = 4295;
        std::ifstream stream = open_to_read(file, most_megabytes);
        read(stream);
    } catch (const std::out_of_range&) {
        refuse_for("it refers to a part that the file lacks");
    } catch (const std::domain_error& error) {
        refuse_for(error.what());
    } catch (const nlohmann::json::exception& error) {
        refuse_for(error.what());
    }
}

} // namespace headwater::glb
