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

} // namespace

Document parse_toml(std::string_view text, const std::filesystem::path& file) {
    try {
        return {.file = file, .root = node_of(toml::parse(text))};
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}:{}: {}. {}", file.string(), error.source().begin.line,
                                     error.source().begin.column, error.description(),
                                     remedy_for(error.description())));
    }
}

} // namespace headwater
