#include "io/edit/toml_outline.hpp"

#include <algorithm>

#include <toml++/toml.h>

#include "headwater/error.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

class Outliner {
  public:
    explicit Outliner(std::string_view text) : text_(text) {
        const std::size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        for (std::size_t i = start; i < text.size(); ++i) {
            if ((static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80U) {
                letters_.push_back(i);
            }
            if (text[i] == '\n') {
                lines_.push_back(letters_.size());
            }
        }
        letters_.push_back(text.size());
    }

    [[nodiscard]] Outline top(const toml::table& table) const {
        return {Outline::Form::section, {}, letters_.front(), letters_.front(), {}, members_of(table)};
    }

  private:
    /// The parser counts lines and letters from 1.
    [[nodiscard]] std::size_t byte_of(toml::source_position place) const {
        return letters_.at(lines_.at(place.line - 1) + place.column - 1);
    }

    [[nodiscard]] std::vector<Outline> members_of(const toml::table& table) const {
        std::vector<Outline> members;
        for (const auto& [key, member] : table) {
            members.push_back(of(member));
            members.back().key = key.str();
        }
        std::ranges::sort(members, {}, &Outline::begin);
        return members;
    }

    [[nodiscard]] Outline::Form form_of_table(const Outline& table) const {
        if (text_[table.begin] == '{') {
            return Outline::Form::braces;
        }
        const bool has_own_header =
            text_[table.begin] == '[' && std::ranges::count(table.parts, table.begin, &Outline::begin) == 0;
        return has_own_header ? Outline::Form::section : Outline::Form::dotted;
    }

    [[nodiscard]] Outline of(const toml::node& node) const {
        Outline outline{.begin = byte_of(node.source().begin), .end = byte_of(node.source().end)};
        if (const toml::table* table = node.as_table()) {
            outline.parts = members_of(*table);
            outline.form = form_of_table(outline);
        } else if (const toml::array* list = node.as_array()) {
            for (const toml::node& item : *list) {
                outline.parts.push_back(of(item));
            }
            const bool headed = !outline.parts.empty() && outline.parts.front().form == Outline::Form::section;
            outline.form = headed ? Outline::Form::sections : Outline::Form::list;
        } else if (const auto* whole = node.as_integer()) {
            outline.scalar = whole->get();
        } else if (const auto* number = node.as_floating_point()) {
            outline.scalar = number->get();
        } else if (const auto* truth = node.as_boolean()) {
            outline.scalar = truth->get();
        } else {
            outline.scalar = node.value_or(text_.substr(outline.begin, outline.end - outline.begin));
        }
        return outline;
    }

    std::string_view text_;
    std::vector<std::size_t> letters_;  ///< The first byte of each.
    std::vector<std::size_t> lines_{0}; ///< The first letter of each.
};

} // namespace

JsonValue Outline::value() const {
    if (form == Form::scalar) {
        return scalar;
    }
    JsonValue whole = is_table() ? JsonValue::object() : JsonValue::array();
    for (const Outline& part : parts) {
        if (is_table()) {
            whole[lower_case(part.key)] = part.value();
        } else {
            whole.push_back(part.value());
        }
    }
    return whole;
}

Outline outline_of(std::string_view text) {
    try {
        return Outliner(text).top(toml::parse(text));
    } catch (const toml::parse_error& error) {
        throw InputError("The edit would not be valid TOML: " + std::string(error.description()));
    }
}

} // namespace headwater
