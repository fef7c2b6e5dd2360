#include "io/hexes/heights_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/sketch/csv_layout.hpp"

namespace headwater {
namespace {

/// `csv.x` and `csv.y` hold the hex.
struct HexColumns {
    CsvLayout csv;
    std::size_t height = 2;
    double metres_a_unit = 1;
};

struct ListedHex {
    Hex hex;
    float height = 0; ///< `no_data` if the file leaves it out on purpose.
    std::uint32_t row = 0;
};

std::string_view wanted_header(const HexFile& source) { return source.offset ? "column,row,height" : "q,r,height"; }

/// From a title such as "Height (ft)".
double metres_a_unit_of(const HexFile& source, const CsvRow& header, std::size_t column) {
    constexpr double foot = 0.3048;
    const std::string title = lower_case(header.cells[column]);
    const std::size_t open = title.find_first_of("([");
    const std::string unit =
        open == std::string::npos ? "m" : title.substr(open + 1, title.find_first_of(")] ", open) - open - 1);
    if (unit == "ft" || unit == "feet") {
        return foot;
    }
    if (unit != "m" && !unit.starts_with("met")) {
        refuse(source.file, fmt::format("row {}: the unit in \"{:.40}\" is unknown. Give the heights in (m) or (ft).",
                                        header.number, header.cells[column]));
    }
    return 1;
}

std::optional<HexColumns> hex_columns_under(const HexFile& source, const CsvRow& header, char separator) {
    const auto height = column_named(header, {"height", "heightm", "elevation", "elev", "altitude", "z", "h"});
    const std::array axial{column_named(header, {"q"}), column_named(header, {"r"})};
    const std::array offset{column_named(header, {"column", "col", "x"}), column_named(header, {"row", "y"})};
    const auto& [x, y] = source.offset ? offset : axial;
    if (height && x && y) {
        return HexColumns{
            {.separator = separator, .first_row = header.number + 1, .columns = header.cells.size(), .x = *x, .y = *y},
            *height,
            metres_a_unit_of(source, header, *height)};
    }
    if (const auto& other = source.offset ? axial : offset; height && other[0] && other[1]) {
        refuse(source.file,
               fmt::format("row {} {}", header.number,
                           source.offset
                               ? "names q and r, which need no offset. Remove `offset` from [hexes]."
                               : R"(names columns and rows. Under [hexes], set offset = "odd" or "even": )"
                                 "those rows lie further east, or with flat tops those columns further south."));
    }
    return std::nullopt;
}

/// Three numbers a row, under no header or under titles that cannot be one.
std::optional<HexColumns> unnamed_hex_columns(const std::vector<CsvRow>& rows, char separator) {
    const auto first =
        std::ranges::find_if(rows, [](const CsvRow& row) { return number_in(row.cells[0]).has_value(); });
    if (first == rows.end() || first->cells.size() != 3 || (first != rows.begin() && (first - 1)->cells.size() >= 3)) {
        return std::nullopt;
    }
    return HexColumns{{.separator = separator, .first_row = first->number, .columns = 3}};
}

HexColumns hex_columns_of(const HexFile& source, const CsvTable& table) {
    std::optional<HexColumns> unnamed;
    for (const char separator : csv_separators) {
        const std::vector<CsvRow> rows = top_rows(table, separator);
        for (const CsvRow& row : rows) {
            if (const auto columns = hex_columns_under(source, row, separator)) {
                return *columns;
            }
        }
        unnamed = unnamed ? unnamed : unnamed_hex_columns(rows, separator);
    }
    if (!unnamed) {
        refuse(source.file, fmt::format("does not show which columns hold the hexes and their heights. Start it with "
                                        "the header row {}.",
                                        wanted_header(source)));
    }
    return *unnamed;
}

/// Whether a number's comma could part thousands as well as decimals, as in 1,200.
bool may_group_thousands(std::string_view number) {
    const std::size_t comma = number.find(',');
    return comma + 4 == number.size() && comma > 0 && comma <= 3 && !number.starts_with('0');
}

ListedHex listed_hex(const HexFile& source, const HexLayout& layout, const HexColumns& columns, const CsvRow& row) {
    require_columns(source.file, columns.csv, row);
    const auto whole = [&](std::size_t column) {
        const double value = coordinate(source.file, columns.csv, row, column);
        if (value != std::floor(value) || std::abs(value) > farthest_hex) {
            refuse(source.file, fmt::format("row {}, column {}: {} numbers no hex. Give a whole number from -{} to {}.",
                                            row.number, column + 1, value, farthest_hex, farthest_hex));
        }
        return static_cast<int>(value);
    };
    const int x = whole(columns.csv.x);
    const int y = whole(columns.csv.y);
    ListedHex listed{source.offset ? hex_in(x, y, *source.offset, layout) : Hex{x, y}, no_data,
                     static_cast<std::uint32_t>(row.number)};
    const std::string cell = lower_case(cell_of(row, columns.height));
    if (cell.empty()) {
        refuse(source.file, fmt::format("row {}: hex {},{} has no height. Give it one, or write none to leave it off "
                                        "the map.",
                                        row.number, x, y));
    }
    if (cell != "none") {
        const double height = coordinate(source.file, columns.csv, row, columns.height) * columns.metres_a_unit;
        if (cell == "-9999") {
            refuse(source.file, fmt::format("row {}: -9999 usually marks a missing height. Write none to leave the hex "
                                            "off the map, or -9999.0 if that depth is meant.",
                                            row.number));
        }
        if (height < hex_height_range.low || height > hex_height_range.high) {
            refuse(source.file, fmt::format("row {}: a height of {:g} m is not from {} to {} m. Correct it, or write "
                                            "none to leave the hex off the map.",
                                            row.number, height, hex_height_range.low, hex_height_range.high));
        }
        listed.height = static_cast<float>(height) + 0.0F; // Not -0.
    }
    return listed;
}

/// As the file numbers it.
std::string hex_as_listed(const HexFile& source, const HexLayout& layout, Hex hex) {
    const auto [x, y] = source.offset ? column_and_row(hex, *source.offset, layout) : std::array{hex.q, hex.r};
    return fmt::format("{},{}", x, y);
}

Window range_of_listed(const HexFile& source, const std::vector<ListedHex>& listed) {
    const auto [west, east] = std::ranges::minmax(listed, {}, [](const ListedHex& one) { return one.hex.q; });
    const auto [north, south] = std::ranges::minmax(listed, {}, [](const ListedHex& one) { return one.hex.r; });
    const Window range{west.hex.q, north.hex.r, east.hex.q - west.hex.q + 1, south.hex.r - north.hex.r + 1};
    if (range.size() > most_hexes) {
        refuse(source.file, fmt::format("its hexes span {} x {} in q and r, which is over the limit of {} million. The "
                                        "outermost are in rows {}, {}, {} and {}. Correct those, or split the map.",
                                        range.columns, range.rows, most_hexes / 1'000'000, west.row, east.row,
                                        north.row, south.row));
    }
    return range;
}

/// A hex that is not listed, and that listed ones cut off from the outside. `rows` is 0 for those that are not listed.
std::optional<Hex> first_hex_gap(Window range, const std::vector<std::uint32_t>& rows) {
    const Window around = range.grown(1);
    const auto is_listed = [&](Hex hex) { return range.contains(hex.q, hex.r) && rows[range.slot(hex.q, hex.r)] != 0; };
    std::vector<bool> outside(around.size());
    for (std::vector<Hex> next{{around.column, around.row}}; !next.empty();) {
        const Hex from = next.back();
        next.pop_back();
        for (int side = 0; side < Hex::sides; ++side) {
            const Hex hex = from.beyond(side);
            if (around.contains(hex.q, hex.r) && !outside[around.slot(hex.q, hex.r)] && !is_listed(hex)) {
                outside[around.slot(hex.q, hex.r)] = true;
                next.push_back(hex);
            }
        }
    }
    for (int r = range.row; r < range.end_row(); ++r) {
        for (int q = range.column; q < range.end_column(); ++q) {
            if (!is_listed({q, r}) && !outside[around.slot(q, r)]) {
                return Hex{q, r};
            }
        }
    }
    return std::nullopt;
}

} // namespace

HexHeights read_hex_heights(const HexFile& source, const HexLayout& layout, const Context& context) {
    constexpr std::size_t rows_between_looks = 50'000;
    context.progress("Reading the hexes", 0);
    const GdalScope gdal;
    const CsvTable table(source.file, most_hex_file_megabytes);
    const HexColumns columns = hex_columns_of(source, table);
    std::vector<ListedHex> listed;
    std::optional<CsvRow> grouped; // The first row whose height has a comma.
    bool decimal_commas = false;
    for_each_record(table, columns.csv, [&](const CsvRow& row) {
        if (listed.size() % rows_between_looks == 0) {
            context.check_cancel();
        }
        listed.push_back(listed_hex(source, layout, columns, row));
        if (const std::string& height = row.cells[columns.height]; height.find(',') != std::string::npos) {
            decimal_commas = decimal_commas || !may_group_thousands(height);
            grouped = grouped ? grouped : row;
        }
    });
    if (grouped && !decimal_commas) {
        refuse(source.file, fmt::format("row {}: the comma in {} may part thousands or decimals. Save the heights with "
                                        "no thousands separator, or with a decimal point.",
                                        grouped->number, grouped->cells[columns.height]));
    }
    if (std::ranges::all_of(listed, [](const ListedHex& one) { return std::isnan(one.height); })) {
        refuse(source.file, fmt::format("has no hex with a height. Add a row of {} for each.", wanted_header(source)));
    }
    const Window range = range_of_listed(source, listed);
    HexHeights map{range, std::vector(range.size(), no_data)};
    std::vector<std::uint32_t> rows(range.size());
    for (const ListedHex& one : listed) {
        const std::size_t slot = range.slot(one.hex.q, one.hex.r);
        if (rows[slot] != 0) {
            refuse(source.file, fmt::format("row {}: hex {} is also in row {}. Keep one of the two.", one.row,
                                            hex_as_listed(source, layout, one.hex), rows[slot]));
        }
        rows[slot] = one.row;
        map.heights[slot] = one.height;
    }
    if (const std::optional<Hex> gap = first_hex_gap(range, rows)) {
        refuse(source.file,
               fmt::format("hex {}, next to the one in row {}, is missing from inside the map, so rivers would end in "
                           "the hole. Add a row for it, with the height none if the hole is meant.",
                           hex_as_listed(source, layout, *gap), rows[range.slot(gap->q - 1, gap->r)]));
    }
    return map;
}

} // namespace headwater
