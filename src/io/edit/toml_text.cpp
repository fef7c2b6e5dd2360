#include "io/edit/toml_text.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "headwater/error.hpp"

namespace headwater {
namespace {

constexpr std::size_t points_a_line = 5;

std::string string_in_quotes(const JsonValue& text) {
    std::string quoted;
    // JSON's escapes are TOML's, but for this one control character.
    for (const char letter : json_text(text)) {
        quoted += letter == '\x7f' ? std::string("\\u007f") : std::string(1, letter);
    }
    return quoted;
}

std::string list_literal(const JsonValue& list) {
    const bool wrapped = list.size() > points_a_line;
    std::string text = "[";
    for (std::size_t i = 0; i < list.size(); ++i) {
        text += i == 0 ? "" : ",";
        if (wrapped && i % points_a_line == 0) {
            text += "\n  ";
        } else if (i > 0) {
            text += ' ';
        }
        text += toml_literal(list[i]);
    }
    return text + (wrapped ? ",\n]" : "]");
}

std::string table_literal(const JsonValue& table) {
    std::string text;
    for (const auto& [key, member] : table.items()) {
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", plain_key(key), toml_literal(member));
    }
    return text.empty() ? "{}" : "{ " + text + " }";
}

} // namespace

std::string toml_literal(const JsonValue& value) {
    if (value.is_null()) {
        throw InputError("A value is missing. Give one, or remove the key.");
    }
    if (value.is_structured()) {
        return value.is_array() ? list_literal(value) : table_literal(value);
    }
    if (value.is_number_float()) {
        return fmt::format("{}", value.get<double>() + 0.0); // The sum is never -0.
    }
    return value.is_string() ? string_in_quotes(value) : json_text(value);
}

std::string plain_key(const std::string& key) {
    if (key.empty() || key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos) {
        throw InputError(fmt::format("'{}' is not a key. Keys are in lower case, as in min_catchment.", key));
    }
    return key;
}

std::size_t TomlText::line_begin(std::size_t place) const {
    const std::size_t line_break = text_.substr(0, place).rfind('\n');
    return line_break == std::string_view::npos ? start_ : line_break + 1;
}

std::size_t TomlText::line_end(std::size_t place) const { return std::min(text_.find_first_of("\r\n", place), size()); }

std::size_t TomlText::next_line(std::size_t place) const {
    const std::size_t line_break = text_.find('\n', place);
    return line_break == std::string_view::npos ? size() : line_break + 1;
}

std::string TomlText::indent_at(std::size_t place) const {
    const std::size_t begin = line_begin(place);
    return std::string((*this)[{begin, after_spaces(begin)}]);
}

bool TomlText::starts_line(std::size_t place) const { return before_spaces(place) == line_begin(place); }

std::size_t TomlText::after_spaces(std::size_t place) const {
    return std::min(text_.find_first_not_of(" \t", place), size());
}

std::size_t TomlText::before_spaces(std::size_t place) const {
    return text_.substr(0, place).find_last_not_of(" \t") + 1;
}

std::size_t TomlText::next_token(std::size_t place) const {
    for (place = after_spaces(place); holds(place, '#') || holds(place, '\r') || holds(place, '\n');) {
        place = after_spaces(next_line(place));
    }
    return place;
}

std::size_t TomlText::key_of(std::size_t value) const {
    // No key of a recipe has one of these letters in it.
    return after_spaces(std::max(start_, text_.substr(0, value).find_last_of("\n,{") + 1));
}

std::size_t TomlText::above_comments(std::size_t header) const {
    std::size_t line = line_begin(header);
    while (line > start_) {
        const TextSpan above{line_begin(line - 1), line};
        // The last line of a long string may look like a comment.
        const std::string_view words = (*this)[above];
        if (!holds(after_spaces(above.begin), '#') || words.find("'''") != std::string_view::npos ||
            words.find(R"(""")") != std::string_view::npos) {
            break;
        }
        line = above.begin;
    }
    return line;
}

std::size_t TomlText::above_blanks(std::size_t line) const {
    while (line > start_ && after_spaces(line_begin(line - 1)) == line_end(line_begin(line - 1))) {
        line = line_begin(line - 1);
    }
    return line;
}

std::size_t TomlText::after_string(std::size_t quote) const {
    const char mark = text_[quote];
    const std::string marks(text_.substr(quote, 3) == std::string(3, mark) ? 3 : 1, mark);
    std::size_t place = quote + marks.size();
    while (place < size() && text_.substr(place, marks.size()) != marks) {
        place += mark == '"' && text_[place] == '\\' ? 2 : 1;
    }
    // A long string may end in quotes of its own.
    return marks.size() == 1 ? place + 1 : std::min(text_.find_first_not_of(mark, place), size());
}

void TomlText::insert_lines(std::size_t place, const std::string& lines) {
    insert(place, place > start_ && text_[place - 1] != '\n' ? '\n' + lines : lines);
}

void TomlText::replace(TextSpan span, const std::string& text, std::size_t statement) {
    for (std::size_t place = span.begin; place < span.end;) {
        if (holds(place, '#')) {
            const TextSpan comment{place, line_end(place)};
            insert(line_begin(statement), fmt::format("{}{}\n", indent_at(statement), (*this)[comment]));
            place = comment.end;
        } else {
            place = holds(place, '"') || holds(place, '\'') ? after_string(place) : place + 1;
        }
    }
    changes_.push_back({span, text});
}

void TomlText::erase(TextSpan span, std::size_t statement) {
    span.end = after_spaces(span.end);
    if (span.end == line_end(span.end)) {
        span = {before_spaces(span.begin), starts_line(span.begin) ? next_line(span.end) : span.end};
    }
    replace(span, {}, statement);
}

std::string TomlText::changed() const {
    const std::string_view line_break = holds(line_end(start_), '\r') ? "\r\n" : "\n";
    std::vector<Change> changes = changes_;
    std::ranges::stable_sort(changes, {},
                             [](const Change& change) { return std::pair(change.span.begin, change.span.end); });
    std::string result;
    std::size_t copied = 0;
    for (const Change& change : changes) {
        result += (*this)[{copied, change.span.begin}];
        for (const char& letter : change.text) {
            result += letter == '\n' ? line_break : std::string_view(&letter, 1);
        }
        copied = change.span.end;
    }
    return result += text_.substr(copied);
}

} // namespace headwater
