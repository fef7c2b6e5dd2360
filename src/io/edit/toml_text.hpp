#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/edit/json.hpp"

namespace headwater {

/// The bytes from `begin` up to `end`.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A value as it is written after an equals sign. Its lines end in "\n". Throws `InputError` if TOML cannot hold it.
[[nodiscard]] std::string toml_literal(const JsonValue& value);

/// Throws `InputError` unless it is a word in lower case, which needs no quotes.
[[nodiscard]] std::string plain_key(const std::string& key);

/// The lines and punctuation of a TOML text, and changes to it that do not overlap. Places refer to the text as it was.
class TomlText {
  public:
    /// `start` is just after any byte order mark.
    TomlText(std::string_view text, std::size_t start) : text_(text), start_(start) {}

    [[nodiscard]] std::string_view operator[](TextSpan span) const {
        return text_.substr(span.begin, span.end - span.begin);
    }
    [[nodiscard]] std::size_t size() const { return text_.size(); }
    [[nodiscard]] std::size_t line_begin(std::size_t place) const;
    /// Before its line break.
    [[nodiscard]] std::size_t line_end(std::size_t place) const;
    [[nodiscard]] std::size_t next_line(std::size_t place) const;
    [[nodiscard]] std::string indent_at(std::size_t place) const;
    [[nodiscard]] bool starts_line(std::size_t place) const;
    [[nodiscard]] std::size_t after_spaces(std::size_t place) const;
    [[nodiscard]] std::size_t before_spaces(std::size_t place) const;
    /// Past spaces, line breaks and comments.
    [[nodiscard]] std::size_t next_token(std::size_t place) const;
    /// The first letter of the key of the value that begins here.
    [[nodiscard]] std::size_t key_of(std::size_t value) const;
    /// The start of the comment lines directly above a header, or of its own line.
    [[nodiscard]] std::size_t above_comments(std::size_t header) const;
    /// The start of the blank lines directly above a line, or of that line.
    [[nodiscard]] std::size_t above_blanks(std::size_t line) const;
    [[nodiscard]] bool holds(std::size_t place, char letter) const { return place < size() && text_[place] == letter; }

    /// Each "\n" of the new text becomes the file's own line break.
    void insert(std::size_t place, const std::string& text) { changes_.push_back({{place, place}, text}); }
    /// Whole lines, at the start of a line or the end of the text.
    void insert_lines(std::size_t place, const std::string& lines);
    /// Comments in the span move to lines of their own above the one that holds `statement`.
    void replace(TextSpan span, const std::string& text, std::size_t statement);
    /// The same with no new text. The spaces after it go too, and so does a line that this leaves blank.
    void erase(TextSpan span, std::size_t statement);

    [[nodiscard]] std::string changed() const;

  private:
    struct Change {
        TextSpan span;
        std::string text;
    };

    [[nodiscard]] std::size_t after_string(std::size_t quote) const;

    std::string_view text_;
    std::size_t start_;
    std::vector<Change> changes_;
};

} // namespace headwater
