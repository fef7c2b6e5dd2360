#include "io/edit/toml_edit.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "headwater/error.hpp"
#include "io/document/spelling.hpp"
#include "io/edit/toml_outline.hpp"
#include "io/edit/toml_text.hpp"

namespace headwater {
namespace {

using Form = Outline::Form;

/// A list that grows goes on in a new line from this length.
constexpr std::size_t long_line = 100;

[[noreturn]] void refuse_path() { throw InputError("The recipe has no such item. It may just have been removed."); }

TomlPath parent_of(const TomlPath& path) { return {path.begin(), path.end() - 1}; }

TomlPath with_step(TomlPath path, TomlPath::value_type step) {
    path.push_back(std::move(step));
    return path;
}

bool is_list_of_tables(const JsonValue& value) {
    return value.is_array() && !value.empty() && std::ranges::all_of(value, &JsonValue::is_object);
}

/// The values that follow an equals sign in a table's own lines or braces, in the order of the text.
std::vector<const Outline*> own_values(const Outline& table) {
    std::vector<const Outline*> values;
    for (const Outline& part : table.parts) {
        if (part.is_literal()) {
            values.push_back(&part);
        } else if (part.form == Form::dotted) {
            std::ranges::copy(own_values(part), std::back_inserter(values));
        }
    }
    std::ranges::sort(values, {}, &Outline::begin);
    return values;
}

/// The headers and the values after an equals sign that make up a value.
void gather_statements(const Outline& value, std::vector<const Outline*>& statements) {
    if (value.is_literal() || value.form == Form::section) {
        statements.push_back(&value);
    }
    if (!value.is_literal()) {
        for (const Outline& part : value.parts) {
            gather_statements(part, statements);
        }
    }
}

std::vector<const Outline*> statements_of(const Outline& value) {
    std::vector<const Outline*> statements;
    gather_statements(value, statements);
    std::ranges::sort(statements, {}, &Outline::begin);
    return statements;
}

std::string section_text(const std::string& header, const JsonValue& table) {
    if (!table.is_object()) {
        throw InputError(fmt::format("{} is a table, so it needs keys and values.", header));
    }
    std::string text = header + '\n';
    for (const auto& [key, value] : table.items()) {
        text += fmt::format("{} = {}\n", plain_key(key), toml_literal(value));
    }
    return text;
}

/// One change at the end of a path, or as far along it as the text goes.
class Surgery {
  public:
    Surgery(const std::string& text, const TomlPath& path) : top_(outline_of(text)), text_(text, top_.begin) {
        if (path.empty()) {
            refuse_path();
        }
        for (; found_ < path.size(); ++found_) {
            const auto* key = std::get_if<std::string>(&path[found_]);
            if (key == nullptr) {
                enter_item(std::get<std::size_t>(path[found_]));
            } else if (!enter_member(*key)) {
                break;
            }
        }
    }

    /// How many steps of the path exist.
    [[nodiscard]] std::size_t found() const { return found_; }
    [[nodiscard]] const Outline& here() const { return *trail_.back(); }
    [[nodiscard]] const Outline& parent() const { return *trail_.at(trail_.size() - 2); }
    [[nodiscard]] std::string result() const { return text_.changed(); }

    void overwrite(const JsonValue& value) { overwrite(here(), value); }

    void add_key(const std::string& key, const JsonValue& value) {
        const bool at_top = trail_.size() == 1;
        if (at_top && value.is_object()) {
            add_section(section_text(fmt::format("[{}]", plain_key(key)), value));
        } else if (here().form == Form::section && is_list_of_tables(value)) {
            const std::string header = fmt::format("[[{}{}{}]]", dotted_name(0), at_top ? "" : ".", plain_key(key));
            std::string sections;
            for (const JsonValue& table : value) {
                sections += fmt::format("{}{}", sections.empty() ? "" : "\n", section_text(header, table));
            }
            add_section(sections);
        } else {
            const std::size_t owner = owner_of(trail_.size() - 1);
            const std::string prefix = dotted_name(owner);
            add_statement(*trail_[owner], fmt::format("{}{}{} = {}", prefix, prefix.empty() ? "" : ".", plain_key(key),
                                                      toml_literal(value)));
        }
    }

    void add_item(std::size_t index, const JsonValue& item) {
        if (!here().is_list() || index > here().parts.size()) {
            refuse_path();
        }
        if (here().form == Form::list) {
            insert_items(here(), index, {toml_literal(item)});
            return;
        }
        const std::string section = section_text(fmt::format("[[{}]]", dotted_name(0)), item);
        if (index == here().parts.size()) {
            add_section(section);
        } else {
            text_.insert(text_.above_comments(here().parts[index].begin), section + '\n');
        }
    }

    /// Turns a lone table with a header or braces into a list of one.
    void enlist() {
        text_.insert(here().begin, "[");
        text_.insert(here().end, "]");
    }

    /// Of a dotted table in braces, it removes only the first key.
    void remove() {
        const Outline& owner = *trail_[owner_of(trail_.size() - 2)];
        if (owner.form == Form::list) {
            const auto index = static_cast<std::size_t>(&here() - owner.parts.data());
            erase_items(owner, index, index + 1);
        } else if (owner.form == Form::braces) {
            erase_member(owner, *statements_of(here()).front());
        } else {
            std::ranges::for_each(statements_of(here()), [this](const Outline* each) { erase_statement(*each); });
        }
    }

  private:
    void enter_item(std::size_t index) {
        if (here().is_list() && index < here().parts.size()) {
            trail_.push_back(&here().parts[index]);
        } else if (!here().is_table() || index > 0 || here().key.empty()) {
            refuse_path();
        }
    }

    bool enter_member(const std::string& key) {
        if (!here().is_table()) {
            refuse_path();
        }
        const auto& parts = here().parts;
        const auto member = std::ranges::find_if(parts, [&](const Outline& part) { return same_word(part.key, key); });
        if (member != parts.end()) {
            trail_.push_back(&*member);
        }
        return member != parts.end();
    }

    /// The last place on the trail, up to `step`, that has text of its own.
    [[nodiscard]] std::size_t owner_of(std::size_t step) const {
        while (trail_[step]->form == Form::dotted) {
            --step;
        }
        return step;
    }

    /// The keys of the trail after `step`.
    [[nodiscard]] std::string dotted_name(std::size_t step) const {
        std::string name;
        for (const Outline* part : std::span(trail_).subspan(step + 1)) {
            name += (name.empty() || part->key.empty() ? "" : ".") + part->key;
        }
        return name;
    }

    /// A place on the first line of the `key = value` that the trail ends in.
    [[nodiscard]] std::size_t statement() const { return (*std::ranges::find_if(trail_, &Outline::is_literal))->begin; }

    void overwrite(const Outline& old, const JsonValue& value) {
        if (old.form == Form::list && value.is_array()) {
            overwrite_items(old, value);
        } else if (old.value() != value) {
            text_.replace({old.begin, old.end}, toml_literal(value), statement());
        }
    }

    /// The items that the two lists share at their start and their end are left as they are.
    void overwrite_items(const Outline& list, const JsonValue& items) {
        std::size_t old_end = list.parts.size();
        std::size_t new_end = items.size();
        std::size_t index = 0;
        while (index < std::min(old_end, new_end) && list.parts[index].value() == items[index]) {
            ++index;
        }
        while (index < std::min(old_end, new_end) && list.parts[old_end - 1].value() == items[new_end - 1]) {
            --old_end;
            --new_end;
        }
        for (; index < std::min(old_end, new_end); ++index) {
            overwrite(list.parts[index], items[index]);
        }
        if (index < old_end) {
            erase_items(list, index, old_end);
        } else if (index < new_end) {
            std::vector<std::string> added;
            for (std::size_t i = index; i < new_end; ++i) {
                added.push_back(toml_literal(items[i]));
            }
            insert_items(list, index, added);
        }
    }

    [[nodiscard]] bool has_own_line(const Outline& item) const {
        const std::size_t comma = text_.after_spaces(item.end);
        const std::size_t next = text_.holds(comma, ',') ? comma + 1 : comma;
        return text_.starts_line(item.begin) && text_.next_token(next) > text_.line_end(item.end);
    }

    /// New items follow their neighbour's layout.
    void insert_items(const Outline& list, std::size_t index, const std::vector<std::string>& items) {
        const Outline& neighbour = list.parts.empty() ? list : list.parts[std::min(index, list.parts.size() - 1)];
        const bool own_lines = !list.parts.empty() && has_own_line(neighbour);
        const bool on_first_line = neighbour.begin < text_.line_end(list.begin);
        const std::string new_line = '\n' + text_.indent_at(neighbour.begin) + (on_first_line ? "  " : "");
        std::size_t column = neighbour.end - text_.line_begin(neighbour.end);
        std::string text; // Each item, after what parts it from the one before.
        for (const std::string& item : items) {
            const bool breaks = own_lines || column + item.size() > long_line;
            column = (breaks ? new_line.size() : column + 2) + item.size();
            text += ',' + (breaks ? new_line : " ") + item;
        }
        const std::size_t first_item = text.find_first_not_of(", \t\n");
        if (list.parts.empty()) {
            text_.insert(list.begin + 1, text.substr(first_item));
        } else if (index < list.parts.size()) {
            text_.insert(neighbour.begin, text.substr(first_item) + text.substr(0, first_item));
        } else if (!own_lines) {
            text_.insert(neighbour.end, text);
        } else if (text_.holds(text_.after_spaces(neighbour.end), ',')) {
            text_.insert(text_.line_end(neighbour.end), text.substr(1) + ',');
        } else {
            text_.insert(neighbour.end, ",");
            text_.insert(text_.line_end(neighbour.end), text.substr(1));
        }
    }

    void erase_items(const Outline& list, std::size_t first, std::size_t end) {
        erase_with_comma({list.parts[first].begin, list.parts[end - 1].end},
                         first > 0 ? &list.parts[first - 1] : nullptr);
    }

    void erase_member(const Outline& table, const Outline& value) {
        const std::vector<const Outline*> values = own_values(table);
        const auto place = std::ranges::find(values, &value);
        erase_with_comma({text_.key_of(value.begin), value.end}, place == values.begin() ? nullptr : *(place - 1));
    }

    /// The comma is the one after the span or, failing that, the one after `previous`.
    void erase_with_comma(TextSpan span, const Outline* previous) {
        if (const std::size_t comma = text_.next_token(span.end); text_.holds(comma, ',')) {
            text_.erase({span.begin, comma + 1}, statement());
            return;
        }
        const std::size_t comma = previous != nullptr ? text_.next_token(previous->end) : span.begin;
        if (text_.line_end(comma) > span.begin) {
            text_.replace({comma, span.end}, {}, statement());
        } else {
            text_.replace({comma, comma + 1}, {}, statement());
            text_.erase(span, statement());
        }
    }

    void erase_statement(const Outline& part) {
        if (part.is_literal()) {
            text_.erase({text_.key_of(part.begin), part.end}, part.begin);
            return;
        }
        // The gap above a header goes with it, unless comments stay that would then join the table before.
        const std::size_t line = text_.line_begin(part.begin);
        const TextSpan section{line, text_.line_end(statements_of(part).back()->end)};
        if (text_[section].find('#') == std::string_view::npos) {
            text_.replace({text_.above_blanks(line), line}, {}, line);
        }
        text_.erase({part.begin, part.end}, part.begin);
    }

    void add_statement(const Outline& table, const std::string& statement) {
        const std::vector<const Outline*> values = own_values(table);
        if (table.form == Form::braces) {
            text_.insert(values.empty() ? table.begin + 1 : values.back()->end,
                         values.empty() ? ' ' + statement + ' ' : ", " + statement);
        } else if (values.empty() && &table == &top_) {
            const std::size_t first = text_.next_token(top_.begin);
            text_.insert_lines(first == text_.size() ? first : text_.above_comments(first), statement + "\n\n");
        } else {
            const Outline& last = values.empty() ? table : *values.back();
            text_.insert_lines(text_.next_line(last.end), text_.indent_at(last.begin) + statement + '\n');
        }
    }

    /// After all of the table or list at the trail's end, and after the comments that close it.
    void add_section(const std::string& section) {
        const std::size_t next = text_.next_token(statements_of(here()).back()->end);
        const std::size_t place = next == text_.size() ? next : text_.above_blanks(text_.above_comments(next));
        text_.insert_lines(place, '\n' + section);
    }

    Outline top_;
    TomlText text_;
    std::vector<const Outline*> trail_{&top_};
    std::size_t found_ = 0;
};

/// `value` inside the tables that the path names from `step` on.
JsonValue nested(const TomlPath& path, std::size_t step, const JsonValue& value) {
    if (step == path.size()) {
        return value;
    }
    if (!std::holds_alternative<std::string>(path[step])) {
        refuse_path();
    }
    return JsonValue::object({{std::get<std::string>(path[step]), nested(path, step + 1, value)}});
}

} // namespace

std::string toml_set(const std::string& text, const TomlPath& path, const JsonValue& value) {
    Surgery surgery(text, path);
    if (surgery.found() < path.size()) {
        surgery.add_key(std::get<std::string>(path[surgery.found()]), nested(path, surgery.found() + 1, value));
    } else if (surgery.here().is_table() && value.is_object()) {
        std::string result = text;
        for (const auto& [key, member] : value.items()) {
            result = toml_set(result, with_step(path, key), member);
        }
        return result;
    } else if (surgery.here().is_literal()) {
        surgery.overwrite(value);
    } else if (std::holds_alternative<std::string>(path.back())) {
        return surgery.here().value() == value ? text : toml_set(toml_remove(text, path), path, value);
    } else {
        throw InputError("That item is a table, so it needs keys and values.");
    }
    return surgery.result();
}

std::string toml_remove(const std::string& text, const TomlPath& path) {
    Surgery surgery(text, path);
    if (surgery.found() < path.size()) {
        nested(path, surgery.found(), {}); // A missing item is an error, though a missing key is not.
        return text;
    }
    if (!surgery.here().key.empty() && std::holds_alternative<std::size_t>(path.back())) {
        return toml_remove(text, parent_of(path));
    }
    surgery.remove();
    std::string result = surgery.result();
    if (surgery.here().form == Form::dotted) {
        result = toml_remove(result, path);
    }
    // A dotted table vanishes with its last key, but an empty [network] is not the same as none.
    if (surgery.parent().form == Form::dotted && surgery.parent().parts.size() == 1) {
        const TomlPath table = parent_of(path);
        return toml_set(result, std::holds_alternative<std::size_t>(table.back()) ? parent_of(table) : table,
                        JsonValue::object());
    }
    return result;
}

std::string toml_insert(const std::string& text, const TomlPath& path, const JsonValue& item) {
    if (path.size() < 2 || !std::holds_alternative<std::size_t>(path.back())) {
        refuse_path();
    }
    const TomlPath list = parent_of(path);
    const std::size_t index = std::get<std::size_t>(path.back());
    Surgery surgery(text, list);
    if (surgery.found() < list.size() && index == 0) {
        return toml_set(text, list, JsonValue::array({item}));
    }
    if (surgery.found() < list.size() || !std::holds_alternative<std::string>(list.back())) {
        refuse_path();
    }
    if (surgery.here().form == Form::dotted) {
        return toml_insert(toml_set(text, list, JsonValue::array({surgery.here().value()})), path, item);
    }
    if (surgery.here().is_table()) {
        surgery.enlist();
        return toml_insert(surgery.result(), path, item);
    }
    surgery.add_item(index, item);
    return surgery.result();
}

std::string toml_append(const std::string& text, const TomlPath& path, const JsonValue& item) {
    const Surgery surgery(text, path);
    const std::size_t count = surgery.here().is_table() ? 1 : surgery.here().parts.size();
    return toml_insert(text, with_step(path, surgery.found() < path.size() ? 0 : count), item);
}

} // namespace headwater
