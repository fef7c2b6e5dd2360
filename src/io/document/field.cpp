#include "io/document/field.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "headwater/error.hpp"
#include "io/document/spelling.hpp"

namespace headwater {
namespace {

/// Past this, a number written with a decimal point may have been rounded.
constexpr double last_exact_whole = 0x1p53;

/// What a node holds, in words.
struct Describe {
    std::string operator()(std::monostate /*null*/) const { return "null"; }
    std::string operator()(const std::string& text) const { return fmt::format("the text \"{:.60}\"", text); }
    std::string operator()(const DocumentNode::List& list) const { return fmt::format("a list of {}", list.size()); }
    std::string operator()(const DocumentNode::Table& /*table*/) const { return "a table"; }
    std::string operator()(const auto& plain) const { return fmt::to_string(plain); }
};

std::string in_words(const Range& range) {
    const std::string unit = range.unit.empty() ? "" : fmt::format(" ({})", range.unit);
    return range.high == Range{}.high ? "a number" + unit
                                      : fmt::format("a number from {} to {}{}", range.low, range.high, unit);
}

std::optional<double> number_within(const DocumentNode& node, const Range& range) {
    double value = std::numeric_limits<double>::quiet_NaN();
    if (const auto* whole = std::get_if<std::uint64_t>(&node.value)) {
        value = static_cast<double>(*whole);
    } else if (const auto* real = std::get_if<double>(&node.value)) {
        value = *real;
    }
    return value >= range.low && value <= range.high ? std::optional(value) : std::nullopt;
}

/// Keeps the word nearest to what was typed; of equally near ones, the first.
class Nearest {
  public:
    Nearest(std::string_view typed, std::span<const std::string_view> words) : typed_(typed) {
        for (const std::string_view word : words) {
            offer(word);
        }
    }
    /// True if the word is the nearest so far.
    bool offer(std::string_view word) {
        const std::optional<std::size_t> slips = slips_between(typed_, word);
        if (!slips || *slips >= slips_) {
            return false;
        }
        slips_ = *slips;
        word_ = word;
        return true;
    }
    [[nodiscard]] std::string_view word() const { return word_; }
    [[nodiscard]] std::string question() const {
        return word_.empty() || slips_ == 0 ? "" : fmt::format("Did you mean '{}'? ", word_);
    }

  private:
    std::string_view typed_;
    std::string_view word_;
    std::size_t slips_ = std::numeric_limits<std::size_t>::max();
};

std::string advice_on(std::string_view stray, std::span<const std::string_view> keys,
                      std::span<const KnownKey> elsewhere) {
    Nearest nearest(stray, keys);
    bool belongs_elsewhere = false;
    for (const KnownKey& key : elsewhere) {
        belongs_elsewhere = nearest.offer(key.name) || belongs_elsewhere;
    }
    if (!belongs_elsewhere) {
        return fmt::format("{}The keys here are {}.", nearest.question(), fmt::join(keys, ", "));
    }
    std::vector<std::string> places;
    for (const KnownKey& key : elsewhere) {
        if (key.name == nearest.word()) {
            places.push_back(key.heading.empty() ? "at the top level" : fmt::format("under {}", key.heading));
        }
    }
    return fmt::format("{}It belongs {}.", nearest.question(), fmt::join(places, " or "));
}

} // namespace

void Field::refuse(std::string_view problem_and_remedy) const {
    throw InputError(fmt::format("{}{}: {}{}", file().string(), line() > 0 ? fmt::format(":{}", line()) : "",
                                 path_.empty() ? "" : path_ + ": ", problem_and_remedy));
}

void Field::expected(std::string_view wanted) const {
    refuse(fmt::format("expected {}, found {}.", wanted, std::visit(Describe{}, node_->value)));
}

template <typename Value> const Value& Field::as(std::string_view wanted) const {
    if (!is<Value>()) {
        expected(wanted);
    }
    return std::get<Value>(node_->value);
}

bool Field::boolean() const { return as<bool>("true or false, without quotes"); }

double Field::number(const Range& range) const {
    const std::optional<double> value = number_within(*node_, range);
    if (!value) {
        expected(in_words(range) + (is<std::string>() ? " with no quotes or unit" : ""));
    }
    return *value;
}

std::optional<double> Field::number_or_null(const Range& range) const {
    return is_null() ? std::nullopt : std::optional(number(range));
}

std::uint64_t Field::whole_number(std::uint64_t low, std::uint64_t high) const {
    std::optional<std::uint64_t> value;
    if (const auto* whole = std::get_if<std::uint64_t>(&node_->value)) {
        value = *whole;
    } else if (const auto* real = std::get_if<double>(&node_->value);
               real != nullptr && *real >= 0 && *real < last_exact_whole && *real == std::floor(*real)) {
        value = static_cast<std::uint64_t>(*real);
    }
    if (!value || *value < low || *value > high) {
        const bool open_ended = high == std::numeric_limits<std::uint64_t>::max();
        expected(fmt::format("a whole number from {} {}", low, open_ended ? "up" : fmt::format("to {}", high)));
    }
    return *value;
}

const std::string& Field::text() const {
    const auto& value = as<std::string>("text in quotes");
    if (value.empty()) {
        refuse("the text is empty. Fill it in.");
    }
    return value;
}

std::size_t Field::index_among(std::span<const std::string_view> words) const {
    const std::string allowed = fmt::format("one of \"{}\"", fmt::join(words, "\", \""));
    const auto& typed = as<std::string>(allowed);
    const auto match = std::ranges::find_if(words, [&](std::string_view word) { return same_word(word, typed); });
    if (match == words.end()) {
        refuse(fmt::format("\"{:.60}\" is unknown. {}Use {}.", typed, Nearest(typed, words).question(), allowed));
    }
    return static_cast<std::size_t>(match - words.begin());
}

Vec2 Field::point() const {
    const std::vector<Field> parts = pair("a point [x, y]");
    return {parts[0].number(coordinate_range), parts[1].number(coordinate_range)};
}

std::vector<Field> Field::items(std::size_t most) const {
    const auto& list = as<DocumentNode::List>("a list in square brackets");
    if (list.size() > most) {
        refuse(fmt::format("{} entries are over the limit of {}. Use fewer.", list.size(), most));
    }
    std::vector<Field> fields;
    fields.reserve(list.size());
    for (const DocumentNode& item : list) {
        const bool line_tells_which = item.line > 0 && std::holds_alternative<DocumentNode::Table>(item.value);
        fields.push_back({*document_, item, line_tells_which ? path_ : fmt::format("{}[{}]", path_, fields.size())});
    }
    return fields;
}

std::vector<double> Field::numbers(const Range& range) const {
    const auto& list = as<DocumentNode::List>("a list in square brackets");
    std::vector<double> values;
    values.reserve(list.size());
    for (const DocumentNode& item : list) {
        const std::optional<double> value = number_within(item, range);
        values.push_back(value ? *value : items()[values.size()].number(range));
    }
    return values;
}

std::vector<std::size_t> Field::choices(std::span<const std::string_view> words) const {
    const auto& list = as<DocumentNode::List>("a list in square brackets");
    std::vector<std::size_t> indices;
    indices.reserve(list.size());
    for (const DocumentNode& item : list) {
        const auto* typed = std::get_if<std::string>(&item.value);
        const auto match = std::ranges::find_if(
            words, [&](std::string_view word) { return typed != nullptr && same_word(word, *typed); });
        indices.push_back(match != words.end() ? static_cast<std::size_t>(match - words.begin())
                                               : items()[indices.size()].index_among(words));
    }
    return indices;
}

std::vector<Field> Field::pair(std::string_view form) const {
    if (as<DocumentNode::List>(form).size() != 2) {
        expected(form);
    }
    return items();
}

const DocumentNode::Table& Field::members() const { return as<DocumentNode::Table>("a table of keys and values"); }

Field Field::child(const DocumentNode::Member& member) const {
    return {*document_, member.node, fmt::format("{}{}{:.60}", path_, path_.empty() ? "" : ".", member.key)};
}

std::optional<Field> Field::find(std::string_view key) const {
    std::optional<Field> found;
    for (const DocumentNode::Member& member : members()) {
        if (!same_word(member.key, key)) {
            continue;
        }
        if (found) {
            child(member).refuse("the key is given twice (letter case does not count). Keep one spelling of it.");
        }
        found = child(member);
    }
    return found;
}

Field Field::at(std::string_view key) const {
    std::optional<Field> field = find(key);
    if (!field) {
        refuse(fmt::format("the key '{}' is missing. Add it.", key));
    }
    return std::move(*field);
}

void Field::allow_only(std::span<const std::string_view> keys) const {
    for (const DocumentNode::Member& member : members()) {
        if (std::ranges::none_of(keys, [&](std::string_view key) { return same_word(key, member.key); })) {
            child(member).refuse("unknown key. " + advice_on(member.key, keys, document_->known_keys));
        }
    }
}

} // namespace headwater
