#include <algorithm>
#include <random>
#include <set>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "io/edit/editable_recipe.hpp"

namespace headwater {
namespace {

/// Its keys have no order.
using Values = nlohmann::json;

/// Makes up recipes, writes them in every form that TOML has, and makes up edits.
class Author {
  public:
    explicit Author(unsigned seed) : random_(seed), line_break_(one_in(3) ? "\r\n" : "\n") {}

    [[nodiscard]] const std::string& line_break() const { return line_break_; }

    Values recipe() {
        Values values{{"terrain", {{"size", 1000}}}};
        for (const std::string key : {"river", "river", "spring", "lake"}) {
            if (!one_in(3)) {
                values[key].push_back(item_of(key));
            }
        }
        if (one_in(2)) {
            values["network"] = {{"runoff", 0.5}};
        }
        return values;
    }

    std::string text_of(const Values& values) {
        const std::string text = (one_in(3) ? "\xEF\xBB\xBF" : "") + line_ending() + body("", values);
        return one_in(3) ? text.substr(0, text.size() - line_break_.size()) : text;
    }

    /// Also makes the edit to `values`.
    Values operation(Values& values) {
        const std::size_t river = below(values.value("river", Values::array()).size() + 1);
        if (!values.contains("river") || river == values["river"].size()) {
            return one_in(2) ? list_edit(values, Values::array(), std::array{"river", "lake", "spring"}.at(below(3)))
                             : top_edit(values);
        }
        Values& table = values["river"][river];
        const Values path{"river", river};
        switch (below(6)) {
        case 0:
            return list_edit(table, path, "pin");
        case 1:
            return key_edit(table, path, "width", one_in(2) ? Values(1 + below(9)) : Values{2, 3 + below(9)});
        case 2:
            return one_in(3) ? key_edit(table, path, "name", name())
                             : key_edit(table["carve"], {"river", river, "carve"}, one_in(2) ? "berm" : "freeboard",
                                        1 + below(9));
        case 3:
            table["sketch"] = one_in(2) ? line() : Values{table["sketch"].front(), table["sketch"].back()};
            return {{"op", "set"}, {"path", {"river", river, "sketch"}}, {"value", table["sketch"]}};
        default:
            return list_edit(table, path, "sketch");
        }
    }

  private:
    std::size_t below(std::size_t count) { return random_() % count; }
    bool one_in(std::size_t count) { return below(count) == 0; }
    std::string name() { return fmt::format("é \"{}\" # = [{{,\\", ++serial_); }
    Values point() { return {++serial_ * 0.25, below(500)}; }

    Values line() {
        Values points;
        for (std::size_t count = 2 + below(7); count > 0; --count) {
            points.push_back(point());
        }
        return points;
    }

    Values item_of(const std::string& list) {
        if (list == "sketch") {
            return point();
        }
        if (list != "river") {
            return list == "spring" ? Values{{"at", point()}} : Values{{"at", point()}, {"level", 5}};
        }
        Values river{{"sketch", line()}, {"name", name()}, {"width", {2, 5}}};
        for (std::size_t count = below(3); count > 0; --count) {
            river["pin"].push_back(item_of("pin"));
        }
        if (one_in(2)) {
            river["carve"] = {{"berm", 2}, {"freeboard", 1}};
        }
        return river;
    }

    Values key_edit(Values& table, Values path, const std::string& key, const Values& value) {
        path.push_back(key);
        if (one_in(3)) {
            if (table.is_object()) {
                table.erase(key);
            }
            return {{"op", "remove"}, {"path", path}};
        }
        table[key] = value;
        return {{"op", "set"}, {"path", path}, {"value", value}};
    }

    Values top_edit(Values& values) {
        if (one_in(3)) {
            return key_edit(values, Values::array(), "seed", below(100));
        }
        if (values.contains("network") && one_in(2)) {
            return key_edit(values["network"], {"network"}, "runoff", 0.25);
        }
        return key_edit(values, Values::array(), "network", {{"runoff", 1}});
    }

    Values list_edit(Values& table, Values path, const std::string& key) {
        Values& list = table[key] = table.value(key, Values::array());
        const Values item = item_of(key);
        const std::size_t index = below(list.size() + 1);
        path.push_back(key);
        if (index == list.size()) {
            list.push_back(item);
            return {{"op", "append"}, {"path", path}, {"value", item}};
        }
        path.push_back(index);
        if (one_in(2) && (key != "sketch" || list.size() > 2)) {
            list.erase(index);
            return {{"op", "remove"}, {"path", path}};
        }
        if (key != "river" && one_in(2)) {
            list[index] = item;
            return {{"op", "set"}, {"path", path}, {"value", item}};
        }
        list.insert(list.begin() + static_cast<std::ptrdiff_t>(index), item);
        return {{"op", "insert"}, {"path", path}, {"value", item}};
    }

    std::string space() { return std::array{"", " ", " ", "\t "}.at(below(4)); }
    std::string comment() { return fmt::format("{}# ü it's [x], \"<{}>{}", space(), ++serial_, line_break_); }
    std::string line_ending() {
        return (one_in(3) ? comment() : line_break_) + (one_in(5) ? comment() : "") + (one_in(5) ? line_break_ : "");
    }
    std::string gap() { return one_in(4) ? line_ending() + space() : space(); }

    /// One key, or several dotted ones.
    std::vector<std::string> assignments(const std::string& key, const Values& value) {
        const Values& lone = value.is_array() && value.size() == 1 && one_in(2) ? value[0] : value;
        const std::string spelt = one_in(5) ? '"' + key + '"' : key;
        if (!lone.is_object() || one_in(2)) {
            return {spelt + space() + '=' + space() + literal(lone)};
        }
        std::vector<std::string> all;
        for (const auto& [inner, member] : lone.items()) {
            for (const std::string& each : assignments(inner, member)) {
                all.push_back(fmt::format("{}{}.{}", spelt, space(), each));
            }
        }
        return all;
    }

    std::string literal(const Values& value) {
        std::string text;
        if (value.is_array()) {
            for (const Values& item : value) {
                text += (text.empty() ? "" : ",") + gap() + literal(item) + (one_in(8) ? gap() : "");
            }
            return '[' + text + (one_in(2) ? "," : "") + gap() + ']';
        }
        if (value.is_object()) {
            for (const auto& [key, member] : value.items()) {
                for (const std::string& each : assignments(key, member)) {
                    text += (text.empty() ? "" : ",") + space() + each;
                }
            }
            return '{' + text + space() + '}';
        }
        const std::string quotes = one_in(2) ? "'" : "'''";
        return value.is_string() && one_in(2) ? quotes + value.get<std::string>() + quotes : value.dump();
    }

    std::string body(const std::string& prefix, const Values& table) {
        std::string lines;
        std::string sections;
        for (const auto& [key, value] : table.items()) {
            const bool tables = value.is_array() && value[0].is_object();
            if ((!tables && !value.is_object()) || one_in(3)) {
                for (const std::string& each : assignments(key, value)) {
                    lines += space() + each + line_ending();
                }
                continue;
            }
            const std::string name = prefix + (one_in(4) ? static_cast<char>(key[0] - 'a' + 'A') + key.substr(1) : key);
            const std::size_t brackets = tables && (value.size() > 1 || one_in(2)) ? 2 : 1;
            for (const Values& item : tables ? value : Values::array({value})) {
                sections += fmt::format("{}{}{}{}{}", space(), std::string(brackets, '['), name,
                                        std::string(brackets, ']'), line_ending());
                sections += body(name + '.', item);
            }
        }
        return lines + sections;
    }

    std::mt19937 random_;
    std::string line_break_;
    int serial_ = 0;
};

/// An empty list or `carve` means the same as none.
Values essence_of(const Values& value) {
    if (!value.is_structured()) {
        return value;
    }
    Values kept = value.is_array() ? Values::array() : Values::object();
    for (const auto& [key, member] : value.items()) {
        if (value.is_array()) {
            kept.push_back(essence_of(member));
        } else if (!member.empty() || key == "network") {
            kept[key] = essence_of(member);
        }
    }
    return kept;
}

std::multiset<std::string> comments_in(const std::string& text) {
    std::multiset<std::string> comments;
    for (std::size_t at = text.find("# ü"); at != std::string::npos; at = text.find("# ü", at + 1)) {
        comments.insert(text.substr(at, text.find_first_of("\r\n", at) - at));
    }
    return comments;
}

void expect_same_dress(const std::string& text, const std::string& original, const std::string& line_break) {
    EXPECT_EQ(comments_in(text), comments_in(original));
    EXPECT_EQ(text.find("\xEF\xBB\xBF"), original.find("\xEF\xBB\xBF"));
    EXPECT_EQ(std::ranges::count(text, '\r'), line_break == "\n" ? 0 : std::ranges::count(text, '\n'));
}

TEST(RecipeEdits, GiveTheIntendedRecipeAndKeepEveryComment) {
    for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
        Author author(seed);
        Values values = author.recipe();
        const std::string original = author.text_of(values);
        EditableRecipe recipe(original, "world.toml");
        for (int step = 0; step < 20 && !HasFailure(); ++step) {
            const Values operation = author.operation(values);
            SCOPED_TRACE(fmt::format("seed {}: {} on\n{}", seed, operation.dump(), recipe.text()));
            ASSERT_NO_THROW(recipe = recipe.edited(JsonValue(operation)));
            EXPECT_EQ(essence_of(Values(recipe.description()["values"])), essence_of(values)) << recipe.text();
            expect_same_dress(recipe.text(), original, author.line_break());
        }
    }
}

} // namespace
} // namespace headwater
