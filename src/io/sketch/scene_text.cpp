#include "io/sketch/scene_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr std::string_view scene_blanks = " \t\r\n";

std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(scene_blanks)));
    return text.substr(0, text.find_last_not_of(scene_blanks) + 1);
}

/// The first `mark` outside all quotes and brackets. The text's end counts as one, unless it is inside them.
std::size_t unenclosed(std::string_view text, char mark) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (quoted) {
            i += letter == '\\' ? 1 : 0;
            quoted = letter != '"';
        } else if (letter == mark && depth <= 0) {
            return i;
        } else {
            quoted = letter == '"';
            depth += static_cast<int>(std::string_view("([{").find(letter) != std::string_view::npos) -
                     static_cast<int>(std::string_view(")]}").find(letter) != std::string_view::npos);
        }
    }
    return quoted || depth > 0 ? std::string_view::npos : text.size();
}

void add_scene_value(SceneSection& section, std::string_view assignment) {
    if (const std::size_t equals = unenclosed(assignment, '='); equals < assignment.size()) {
        section.values.emplace(without_blanks(assignment.substr(0, equals)),
                               without_blanks(assignment.substr(equals + 1)));
    }
}

SceneSection section_under(std::string_view heading, int line) {
    SceneSection section{.line = line};
    for (heading = heading.substr(1, heading.rfind(']') - 1); !heading.empty();) {
        const std::string_view word = heading.substr(0, unenclosed(heading, ' '));
        if (section.kind.empty()) {
            section.kind = word;
        }
        add_scene_value(section, word);
        heading = without_blanks(heading.substr(word.size()));
    }
    return section;
}

} // namespace

std::string_view SceneSection::value(std::string_view key) const {
    const auto found = values.find(key);
    return found != values.end() ? std::string_view(found->second) : std::string_view();
}

std::vector<SceneSection> scene_sections(std::string_view text, const std::filesystem::path& file) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    std::vector<SceneSection> sections;
    for (int line = 1; !text.empty();) {
        const bool comment = text.starts_with(';');
        const std::size_t end = comment ? std::min(text.find('\n'), text.size()) : unenclosed(text, '\n');
        if (end == std::string_view::npos) {
            refuse(file, fmt::format("line {} opens a quote or a bracket that is never closed. Save the scene again in "
                                     "Godot.",
                                     line));
        }
        const std::string_view statement = without_blanks(text.substr(0, end));
        if (statement.starts_with('[')) {
            sections.push_back(section_under(statement, line));
        } else if (!comment && !sections.empty()) {
            add_scene_value(sections.back(), statement);
        }
        line += 1 + static_cast<int>(std::ranges::count(text.substr(0, end), '\n'));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return sections;
}

std::string inside_of(std::string_view value) {
    value = without_blanks(value);
    if (value.starts_with('"')) {
        std::string text;
        for (std::size_t i = 1; i + 1 < value.size(); ++i) {
            text += value[value[i] == '\\' ? ++i : i];
        }
        return text;
    }
    const std::size_t opening = value.find_first_of("([");
    if (opening == std::string_view::npos) {
        return std::string(value);
    }
    value.remove_prefix(opening + 1);
    const std::string_view inside = without_blanks(value.substr(0, value.find_first_of(")]")));
    return inside.starts_with('"') ? inside_of(inside) : std::string(inside);
}

} // namespace headwater
