#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/edit/json.hpp"

namespace headwater {

/// A value of a TOML text, with how and where it is written. Places are counted in bytes.
struct Outline {
    enum class Form : std::uint8_t {
        scalar,
        list,     ///< In square brackets.
        braces,   ///< An inline table.
        dotted,   ///< A table that exists only as the first part of other keys or headers.
        section,  ///< A table under a header, or the top level.
        sections, ///< The tables under a repeated [[header]].
    };

    Form form = Form::scalar;
    std::string key; ///< As it is spelt. Empty for an item of a list.
    /// Of the value, or of a section's header. They mean nothing for `dotted` and `sections`.
    std::size_t begin = 0;
    std::size_t end = 0;
    JsonValue scalar;
    std::vector<Outline> parts; ///< In the order of the text.

    [[nodiscard]] bool is_table() const {
        return form == Form::braces || form == Form::dotted || form == Form::section;
    }
    [[nodiscard]] bool is_list() const { return form == Form::list || form == Form::sections; }
    /// Whether it is one stretch of text after an equals sign or in a list.
    [[nodiscard]] bool is_literal() const { return form == Form::scalar || form == Form::list || form == Form::braces; }
    /// With keys in lower case.
    [[nodiscard]] JsonValue value() const;
};

/// The top level's `begin` and `end` are both just after any byte order mark. Throws `InputError`.
[[nodiscard]] Outline outline_of(std::string_view text);

} // namespace headwater
