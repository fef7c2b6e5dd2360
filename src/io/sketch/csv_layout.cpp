#include "io/sketch/csv_layout.hpp"

#include <cpl_string.h>
#include <fmt/core.h>
#include <ogr_api.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <span>
#include <string_view>

#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr std::size_t most_title_rows = 100;
constexpr std::string_view name_the_columns =
    "Add a header row that names the columns x and y, easting and northing, lon and lat, or WKT.";

std::optional<CsvLayout> layout_under(const CsvRow& header, char separator) {
    CsvLayout layout{.separator = separator,
                     .first_row = header.number + 1,
                     .columns = header.cells.size(),
                     .wkt = column_named(header, {"wkt", "wktgeom", "geometry", "geom", "thegeom"}),
                     .name = column_named(header, {"river", "rivername", "name", "line"}),
                     .header = header.cells};
    auto x = column_named(header, {"x", "xm", "easting", "east", "pointx", "xcoord", "posx"});
    auto y = column_named(header, {"y", "ym", "northing", "north", "pointy", "ycoord", "posy"});
    if (!layout.wkt && !(x && y)) {
        x = column_named(header, {"lon", "long", "lng", "longitude"});
        y = column_named(header, {"lat", "latitude"});
        layout.degrees = true;
    }
    layout.x = x.value_or(0);
    layout.y = y.value_or(0);
    return layout.wkt || (x && y) ? std::optional(layout) : std::nullopt;
}

bool all_numbers(const CsvRow& row) {
    return row.cells.size() >= 2 &&
           std::ranges::all_of(row.cells, [](const std::string& cell) { return number_in(cell).has_value(); });
}

/// Rows of x, y and perhaps a height, if that is the only way to read them.
std::optional<CsvLayout> headerless_layout(const std::filesystem::path& file, const std::vector<CsvRow>& rows,
                                           char separator) {
    const auto first = std::ranges::find_if(rows, all_numbers);
    if (first == rows.end()) {
        return std::nullopt;
    }
    const std::size_t columns = first->cells.size();
    const bool numbered = columns == 3 && std::adjacent_find(first, rows.end(), [](const CsvRow& a, const CsvRow& b) {
                                              return number_in(a.cells[0]).value_or(0) + 1 != number_in(b.cells[0]);
                                          }) == rows.end();
    const bool unknown_header = first != rows.begin() && std::prev(first)->cells.size() == columns;
    if (columns > 3 || numbered || unknown_header) {
        refuse(file, fmt::format("row {} does not show which columns hold the coordinates. {}",
                                 (unknown_header ? std::prev(first) : first)->number, name_the_columns));
    }
    return CsvLayout{.separator = separator, .first_row = first->number, .columns = columns};
}

/// Two stray quotes at the edges of cells look like a note of several lines, but for the coordinates between them.
bool holds_rows(const std::string& cell, char separator) {
    if (cell.find('\n') == std::string::npos) {
        return false;
    }
    const CPLStringList parts(
        CSLTokenizeString2(cell.c_str(), std::string{separator, '\n'}.c_str(), CSLT_STRIPLEADSPACES));
    return std::ranges::count_if(std::span(parts.List(), static_cast<std::size_t>(parts.size())),
                                 [](const char* part) { return number_in(part).has_value(); }) >= 2;
}

} // namespace

std::optional<std::size_t> column_named(const CsvRow& header, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        for (std::size_t i = 0; i < header.cells.size(); ++i) {
            // A unit may follow the name: "X (m)".
            std::string title = lower_case(header.cells[i].substr(0, header.cells[i].find_first_of("([")));
            std::erase_if(title, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
            if (title == name) {
                return i;
            }
        }
    }
    return std::nullopt;
}

std::vector<CsvRow> top_rows(const CsvTable& table, char separator) {
    std::vector<CsvRow> rows;
    table.for_each_row(separator, [&](const CsvRow& row) {
        rows.push_back(row);
        return rows.size() < most_title_rows;
    });
    return rows;
}

CsvLayout layout_of(const std::filesystem::path& file, const CsvTable& table) {
    for (const char separator : csv_separators) {
        std::optional<CsvLayout> layout;
        // Of several rows that could be the header, the earlier ones are titles.
        for (const CsvRow& row : top_rows(table, separator)) {
            const auto found = layout_under(row, separator);
            layout = found ? found : layout;
            if (layout && !found && number_in(row.cells[std::min(layout->x, row.cells.size() - 1)])) {
                break;
            }
        }
        // A lone WKT column reads the same at every separator, and is quoted as for commas.
        if (layout && (layout->columns > 1 || separator == ',')) {
            return *layout;
        }
    }
    for (const char separator : csv_separators) {
        if (const auto layout = headerless_layout(file, top_rows(table, separator), separator)) {
            return *layout;
        }
    }
    refuse(file, fmt::format("has no columns of coordinates. {}", name_the_columns));
}

std::string cell_of(const CsvRow& row, std::optional<std::size_t> column) {
    return column && *column < row.cells.size() ? row.cells[*column] : "";
}

double coordinate(const std::filesystem::path& file, const CsvLayout& layout, const CsvRow& row, std::size_t column) {
    const std::string cell = cell_of(row, column);
    const auto number = number_in(cell);
    // In a file separated by commas, a quoted "1,234" is as likely a thousand as one.
    const bool grouped =
        layout.separator == ',' && cell.size() >= 5 && cell.size() <= 8 && cell[cell.size() - 4] == ',';
    if (!number || grouped) {
        refuse(file, fmt::format("row {}, column {}: \"{}\" is not a plain number. Correct it, with no unit or "
                                 "thousands separator, or remove the row.",
                                 row.number, column + 1, cell.substr(0, 40)));
    }
    return *number;
}

void for_each_record(const CsvTable& table, const CsvLayout& layout, const std::function<void(const CsvRow&)>& visit) {
    double sum = 0;
    table.for_each_row(layout.separator, [&](const CsvRow& row) {
        if (std::ranges::any_of(row.cells,
                                [&](const std::string& cell) { return holds_rows(cell, layout.separator); })) {
            refuse_stray_quote(table.file(), row.number);
        }
        if (row.number >= layout.first_row) {
            const double x = number_in(cell_of(row, layout.x)).value_or(0);
            if (x != 0 && std::abs(x - sum) < 0.01 && lower_case(row.cells[0]).starts_with("total")) {
                refuse(table.file(),
                       fmt::format("row {} is the total of those above, not a point. Remove it.", row.number));
            }
            sum += x;
            visit(row);
        }
        return true;
    });
}

Geometry geometry_in(const std::filesystem::path& file, const CsvLayout& layout, const CsvRow& row) {
    std::string text = cell_of(row, layout.wkt);
    // QGIS writes "LineStringZ", and GDAL reads only "LineString Z".
    if (const std::size_t z = text.find_first_of("Zz"); z < text.find('(')) {
        text.insert(z, 1, ' ');
    }
    char* cursor = text.data();
    OGRGeometryH parsed = nullptr;
    if (!text.empty() && OGR_G_CreateFromWkt(&cursor, nullptr, &parsed) != OGRERR_NONE) {
        refuse(file, fmt::format("row {} holds no valid WKT. Write it in quotes, as \"LINESTRING (0 0, "
                                 "50 20)\".",
                                 row.number));
    }
    return Geometry(parsed);
}

void require_columns(const std::filesystem::path& file, const CsvLayout& layout, const CsvRow& row) {
    if (row.cells.size() > layout.columns && layout.separator == ',') {
        refuse(file, fmt::format("row {} has {} cells instead of {}. If its numbers hold commas, separate "
                                 "the cells with semicolons.",
                                 row.number, row.cells.size(), layout.columns));
    }
}

} // namespace headwater
