#include "io/water/spray_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "io/document/field.hpp"
#include "io/input_file.hpp"
#include "io/sketch/csv_table.hpp"

namespace headwater {
namespace {

constexpr std::uintmax_t most_spray_megabytes = 4000;
constexpr std::array<std::string_view, 4> columns_read{"x", "y", "z", "radius"};

std::vector<std::size_t> places_in(const CsvRow& header, const std::filesystem::path& file) {
    std::vector<std::size_t> places;
    for (const std::string_view name : columns_read) {
        const auto found = std::ranges::find(header.cells, name);
        if (found == header.cells.end()) {
            refuse(file, fmt::format("its first row names no column \"{}\". Bake again.", name));
        }
        places.push_back(static_cast<std::size_t>(found - header.cells.begin()));
    }
    return places;
}

/// The columns that the checks can do without.
void read_look(Patch& patch, const CsvRow& header, const CsvRow& row) {
    const auto cell = [&](std::string_view name) {
        const auto place = static_cast<std::size_t>(std::ranges::find(header.cells, name) - header.cells.begin());
        return place < std::min(header.cells.size(), row.cells.size()) ? row.cells[place] : std::string();
    };
    const auto number = [&](std::string_view name, double usual) {
        return std::clamp(number_in(cell(name)).value_or(usual), coordinate_range.low, coordinate_range.high);
    };
    patch.height = number("height", 0);
    patch.flow = {number("flow_east", 0), number("flow_north", 0)};
    patch.opacity = number("opacity", 1);
    patch.picture = static_cast<int>(number("picture", 0));
    patch.river = cell("river");
}

} // namespace

std::string text_cell(const std::string& text) {
    std::string cell;
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
    }
    const std::size_t first = cell.find_first_not_of(' ');
    const bool formula = first != std::string::npos && first == cell.find_first_of("=+-@");
    return fmt::format("\"{}{}\"", formula ? "'" : "", cell);
}

std::string spray_csv(std::span<const Patch> patches) {
    // The name is last, so that a reader which only splits at commas still finds every number.
    std::string text = "x,y,z,radius,height,flow_east,flow_north,opacity,picture,river\n";
    for (const Patch& patch : patches) {
        fmt::format_to(std::back_inserter(text), "{:.4f},{:.4f},{:.4f},{:.4f},{:.3f},{:.3f},{:.3f},{:.3f},{},{}\n",
                       patch.at.x, patch.at.y, patch.at.z, patch.radius, patch.height, patch.flow.x, patch.flow.y,
                       patch.opacity, patch.picture, text_cell(patch.river));
    }
    return text;
}

std::vector<Patch> read_spray(const std::filesystem::path& file) {
    std::vector<std::size_t> places;
    std::vector<Patch> patches;
    CsvRow header;
    CsvTable(file, most_spray_megabytes).for_each_row(',', [&](const CsvRow& row) {
        if (places.empty()) {
            places = places_in(row, file);
            header = row;
            return true;
        }
        const auto number = [&](std::size_t column) {
            const std::size_t place = places[column];
            const auto value = place < row.cells.size() ? number_in(row.cells[place]) : std::nullopt;
            if (!value || std::abs(*value) > coordinate_range.high) {
                refuse(file, fmt::format("row {} has no usable number under \"{}\". Mend it, or bake again.",
                                         row.number, columns_read.at(column)));
            }
            return *value;
        };
        patches.push_back({.at = {number(0), number(1), number(2)}, .radius = number(3)});
        read_look(patches.back(), header, row);
        return true;
    });
    if (places.empty()) {
        refuse(file, "is empty. Bake again.");
    }
    return patches;
}

} // namespace headwater
