#include "io/sketch/csv_table.hpp"

#include <cpl_csv.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "io/input_file.hpp"
#include "io/number_text.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

constexpr const char* no_break_space = "\xC2\xA0";

/// Spreadsheets save "Unicode text" as UTF-16 with a byte order mark.
std::string as_utf8(const std::string& bytes) {
    const bool little = bytes.starts_with("\xFF\xFE");
    if (!little && !bytes.starts_with("\xFE\xFF")) {
        return bytes;
    }
    std::wstring wide;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
        wide += static_cast<wchar_t>(static_cast<unsigned char>(bytes[little ? i + 1 : i]) * 256 +
                                     static_cast<unsigned char>(bytes[little ? i : i + 1]));
    }
    const std::unique_ptr<char, decltype(&VSIFree)> text(CPLRecodeFromWChar(wide.c_str(), CPL_ENC_UCS2, CPL_ENC_UTF8),
                                                         VSIFree);
    return text.get();
}

bool parts_cells(char letter) {
    return letter == ',' || letter == ';' || letter == '\t' || letter == '|' || letter == ' ';
}

/// Where the quotes that open at `at` close. GDAL pairs them wherever they stand, so a lone one, as in 6" gun, would
/// swallow the rows up to the next.
std::size_t closing_quote(const std::filesystem::path& file, std::string_view text, std::size_t at, std::size_t row) {
    constexpr std::ptrdiff_t most_lines = 10'000;
    const auto is_edge = [&](std::size_t place) {
        return place >= text.size() || parts_cells(text[place]) ||
               std::string_view("\r\n\"").find(text[place]) != std::string_view::npos;
    };
    const std::size_t end = text.find('"', at + 1);
    const std::string_view inside = text.substr(at, end - at);
    const std::ptrdiff_t breaks = std::max(std::ranges::count(inside, '\n'), std::ranges::count(inside, '\r'));
    const bool is_whole_cell = (at == 0 || is_edge(at - 1)) && is_edge(end + 1);
    if (end == std::string_view::npos || breaks > most_lines || (breaks > 0 && !is_whole_cell)) {
        refuse_stray_quote(file, row);
    }
    return end;
}

/// What GDAL would misread, or read only slowly, whatever the separator.
void require_plain_rows(const std::filesystem::path& file, std::string_view text) {
    constexpr std::size_t most_bytes = 8'000'000;
    constexpr std::size_t most_cells = 500'000;
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::size_t row = 1;
    std::size_t start = 0;
    std::size_t cells = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            at = closing_quote(file, text, at, row);
        } else if (text[at] == '\n' || text[at] == '\r') {
            row += text.substr(at).starts_with("\r\n") ? 0 : 1;
            start = at;
            cells = 0;
        }
        cells += parts_cells(text[at]) ? 1 : 0;
        if (at - start > most_bytes || cells > most_cells) {
            refuse(file, fmt::format("row {} is over the limit of {} MB or {} cells. Simplify its shape, or save the "
                                     "file as a GeoPackage.",
                                     row, most_bytes / 1'000'000, most_cells));
        }
    }
}

} // namespace

void refuse_stray_quote(const std::filesystem::path& file, std::size_t row) {
    refuse(file, fmt::format("row {}: a quotation mark there opens a cell that runs past the row's end. Remove it, or "
                             "double it and put the cell in quotes.",
                             row));
}

CsvTable::CsvTable(const std::filesystem::path& file, std::uintmax_t most_megabytes)
    : file_(file), text_(as_utf8(read_whole_file(file, most_megabytes))) {
    require_plain_rows(file, text_);
}

void CsvTable::for_each_row(char separator, const std::function<bool(const CsvRow&)>& visit) const {
    std::vector<GByte> bytes(text_.begin(), text_.end());
    const std::string name = fmt::format("/vsimem/headwater-{}.csv", static_cast<const void*>(&bytes));
    const std::unique_ptr<VSILFILE, void (*)(VSILFILE*)> stream(
        VSIFileFromMemBuffer(name.c_str(), bytes.data(), bytes.size(), /*bTakeOwnership=*/0),
        [](VSILFILE* open) { static_cast<void>(VSIFCloseL(open)); });
    VSIUnlink(name.c_str());
    for (std::size_t number = 1;; ++number) {
        const CPLStringList cells(CSVReadParseLine2L(stream.get(), separator));
        if (cells.List() == nullptr) {
            return;
        }
        CsvRow row{number, {}};
        for (int i = 0; i < cells.size(); ++i) {
            if (CPLString cell(cells[i]); !cell.replaceAll(no_break_space, ' ').Trim().empty() || separator != ' ') {
                row.cells.push_back(cell);
            }
        }
        while (!row.cells.empty() && row.cells.back().empty()) {
            row.cells.pop_back();
        }
        // Without the space it is data: "#" heads row numbers, and "#N/A" is a spreadsheet's error.
        const bool skip =
            row.cells.empty() || row.cells[0].starts_with("# ") || (row.cells[0] == "#" && separator == ' ');
        if (!skip && !visit(row)) {
            return;
        }
    }
}

std::optional<double> number_in(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    const std::string_view text = std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0);
    const std::optional<double> value = number_from_text<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

} // namespace headwater
