#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "headwater/error.hpp"
#include "io/document/document.hpp"

namespace headwater {
namespace {

DocumentNode node_of(const toml::node& source) {
    DocumentNode node{.line = static_cast<int>(source.source().begin.line)};
    source.visit([&node]<typename Value>(const Value& value) {
        if constexpr (toml::is_table<Value>) {
            DocumentNode::Table table;
            for (const auto& [key, member] : value) {
                table.push_back({std::string(key.str()), node_of(member)});
            }
            node.value = std::move(table);
        } else if constexpr (toml::is_array<Value>) {
            DocumentNode::List list;
            for (const toml::node& item : value) {
                list.push_back(node_of(item));
            }
            node.value = std::move(list);
        } else if constexpr (toml::is_integer<Value>) {
            if (*value >= 0) {
                node.value = static_cast<std::uint64_t>(*value);
            } else {
                node.value = static_cast<double>(*value);
            }
        } else if constexpr (toml::is_date<Value> || toml::is_time<Value> || toml::is_date_time<Value>) {
            std::ostringstream text;
            text << *value;
            node.value = text.str();
        } else {
            node.value = *value;
        }
    });
    return node;
}

std::string_view remedy_for(std::string_view problem) {
    const auto mentions = [problem](std::string_view words) { return problem.find(words) != std::string_view::npos; };
    if (mentions("utf-8")) {
        return "Save the file as UTF-8 text.";
    }
    if (mentions("escape sequence") || mentions("unicode scalar")) {
        return R"(A backslash starts an escape in TOML: write paths with forward slashes, as in "maps/valley.png".)";
    }
    if (mentions("redefine")) {
        return "Give each key and each [table] once; a table that repeats has double brackets, as in [[river]].";
    }
    return R"(In TOML each line is key = value, text is in "straight quotes", decimals are as in 0.5, )"
           "and lists are as in [1, 2].";
}

/// The last letter of the string or comment that starts at `at`.
std::size_t end_of_toml_text(std::string_view text, std::size_t at) {
    const char mark = text[at];
    if (mark == '#') {
        return std::min(text.find('\n', at), text.size()) - 1;
    }
    const std::string triple(3, mark);
    const std::string_view closing = std::string_view(triple).substr(0, text.substr(at).starts_with(triple) ? 3 : 1);
    for (at += closing.size(); at < text.size() && !text.substr(at).starts_with(closing); ++at) {
        at += mark == '"' && text[at] == '\\' ? 1 : 0;
    }
    return std::min(text.find_first_not_of(mark, at), text.size()) - 1;
}

/// The parser overflows the stack on a key of many parts, and takes some 150 bytes for each value.
void require_modest_toml(std::string_view text, const std::filesystem::path& file) {
    constexpr int deepest = 32;
    constexpr int most_values = 1'000'000;
    int brackets = 0;
    int dots = 0;
    int values = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto is_among = [letter = text[at]](std::string_view letters) {
            return static_cast<int>(letters.find(letter) != std::string_view::npos);
        };
        brackets += is_among("[{") - is_among("]}");
        dots = is_among(",=\n") != 0 ? 0 : dots + is_among(".");
        values += is_among("[{,=");
        if (brackets > deepest || dots > deepest) {
            throw InputError(fmt::format("{}:{}: keys or brackets are nested more than {} deep. Check that it is the "
                                         "file you meant.",
                                         file.string(), 1 + std::ranges::count(text.substr(0, at), '\n'), deepest));
        }
        if (values > most_values) {
            throw InputError(fmt::format("{}: it is over the limit of {} values. Move long lists of points to files.",
                                         file.string(), most_values));
        }
        at = is_among("#'\"") != 0 ? end_of_toml_text(text, at) : at;
    }
}

} // namespace

Document parse_toml(std::string_view text, const std::filesystem::path& file) {
    require_modest_toml(text, file);
    try {
        return {.file = file, .root = node_of(toml::parse(text))};
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}:{}: {}. {}", file.string(), error.source().begin.line,
                                     error.source().begin.column, error.description(),
                                     remedy_for(error.description())));
    }
}

} // namespace headwater
