#include "options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

namespace headwater::cli {

CLI::Validator within(const Range& range) {
    const auto check = [range](const std::string& text) {
        double value = 0;
        return CLI::detail::lexical_cast(text, value) && value >= range.low && value <= range.high
                   ? ""
                   : fmt::format("expected a number from {} to {}, found '{}'", range.low, range.high, text);
    };
    return {check, ""};
}

CLI::Option* add_height_range(CLI::App& command, std::optional<std::array<double, 2>>& value) {
    const auto set_range = [&value](const std::array<double, 2>& range) {
        if (range[0] >= range[1]) {
            throw CLI::ValidationError("--height-range", "LOW must be below HIGH");
        }
        value = range;
    };
    return command
        .add_option_function<std::array<double, 2>>("--height-range", set_range,
                                                    "Metres at the format's lowest and highest value")
        ->type_name("LOW HIGH")
        ->check(within(level_range));
}

std::vector<CLI::Option*> add_height_options(CLI::App& command, TerrainFile& terrain) {
    return {add_height_range(command, terrain.height_range),
            add_word(command, "--height-unit", terrain.height_unit, height_unit_words, "Of the stored heights"),
            add_word(command, "--byte-order", terrain.byte_order, byte_order_words, "Of a headerless file")};
}

void add_heightmap_options(CLI::App& command, TerrainFile& terrain) {
    add_path(command, "HEIGHTMAP", terrain.file, "Your terrain")->required();
    command
        .add_option_function<double>(
            "--cell-size", [&](double metres) { terrain.cell_size = metres; }, "Between samples")
        ->type_name("METRES")
        ->check(within(cell_size_range));
    add_height_options(command, terrain);
    const auto set_samples = [&terrain](const std::array<int, 2>& counts) { terrain.samples = counts; };
    command.add_option_function<std::array<int, 2>>("--samples", set_samples, "Of a headerless file")
        ->type_name("COLUMNS ROWS")
        ->check(within({.low = 2, .high = most_samples_a_side}));
}

CLI::Option* add_point(CLI::App& command, const char* name, const std::function<void(Vec2)>& set, const char* help) {
    const auto take = [name, set](const std::vector<double>& at) {
        if (at.size() != 2) {
            throw CLI::ValidationError(name, "expected a point X,Y, as in 1200,850.5");
        }
        set({at[0], at[1]});
    };
    return command.add_option_function<std::vector<double>>(name, take, help)
        ->type_name("X,Y")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(within(coordinate_range));
}

} // namespace headwater::cli
