#pragma once

#include <initializer_list>
#include <string_view>

#include "io/places/geometry.hpp"
#include "io/sketch/csv_table.hpp"

namespace headwater {

/// Where a table keeps its coordinates.
struct CsvLayout {
    char separator = ',';
    std::size_t first_row = 0;
    std::size_t columns = 0;
    std::size_t x = 0;
    std::size_t y = 1;
    bool degrees = false;
    std::optional<std::size_t> wkt;
    std::optional<std::size_t> name;
    std::vector<std::string> header; ///< Empty if it has none.
};

/// A comma is tried late, because the others allow decimal commas.
inline constexpr std::string_view csv_separators = ";\t|, ";

/// The rows among which a header may be.
[[nodiscard]] std::vector<CsvRow> top_rows(const CsvTable& table, char separator);
/// The column with the first of these titles that the row has. They are in lower case, with no spaces.
[[nodiscard]] std::optional<std::size_t> column_named(const CsvRow& header,
                                                      std::initializer_list<std::string_view> names);

[[nodiscard]] CsvLayout layout_of(const std::filesystem::path& file, const CsvTable& table);
void for_each_record(const CsvTable& table, const CsvLayout& layout, const std::function<void(const CsvRow&)>& visit);

/// Empty if there is no such column.
[[nodiscard]] std::string cell_of(const CsvRow& row, std::optional<std::size_t> column);
[[nodiscard]] double coordinate(const std::filesystem::path& file, const CsvLayout& layout, const CsvRow& row,
                                std::size_t column);
/// What the row's WKT describes; null if the cell is empty.
[[nodiscard]] Geometry geometry_in(const std::filesystem::path& file, const CsvLayout& layout, const CsvRow& row);
/// Refuses a row that decimal commas have split into too many cells.
void require_columns(const std::filesystem::path& file, const CsvLayout& layout, const CsvRow& row);

} // namespace headwater
