#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/geometry.hpp"
#include "io/document/document.hpp"

namespace headwater {

/// The values that a number may take, both ends included.
struct Range {
    double low = std::numeric_limits<double>::lowest();
    double high = std::numeric_limits<double>::max();
    std::string_view unit;
};

inline constexpr Range coordinate_range{.low = -1e9, .high = 1e9};

/// A node and the way to it. Each accessor gives what is asked for, or throws an `InputError` that names the place.
/// Keys and words match in any letter case.
class Field {
  public:
    explicit Field(const Document& document) : Field(document, document.root, {}) {}

    [[nodiscard]] const std::filesystem::path& file() const { return document_->file; }
    [[nodiscard]] int line() const { return node_->line; }
    /// The same field, under a name that means more to the user than its place does.
    [[nodiscard]] Field called(std::string name) const { return {*document_, *node_, std::move(name)}; }
    [[noreturn]] void refuse(std::string_view problem_and_remedy) const;
    /// Refuses with "expected `wanted`, found" and what is there.
    [[noreturn]] void expected(std::string_view wanted) const;

    template <typename Value> [[nodiscard]] bool is() const { return std::holds_alternative<Value>(node_->value); }
    [[nodiscard]] bool is_null() const { return is<std::monostate>(); }

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(const Range& range = {}) const;
    [[nodiscard]] std::optional<double> number_or_null(const Range& range) const;
    [[nodiscard]] std::uint64_t whole_number(std::uint64_t low = 0,
                                             std::uint64_t high = std::numeric_limits<std::uint64_t>::max()) const;
    /// Never empty.
    [[nodiscard]] const std::string& text() const;
    /// `words` are in the order of the enumerators.
    template <typename Enum> [[nodiscard]] Enum choice(std::span<const std::string_view> words) const {
        return static_cast<Enum>(index_among(words));
    }
    [[nodiscard]] Vec2 point() const;

    [[nodiscard]] std::vector<Field> items(std::size_t most = std::numeric_limits<std::size_t>::max()) const;
    /// What `number` and `choice` give for each of the items, in much less time.
    [[nodiscard]] std::vector<double> numbers(const Range& range) const;
    [[nodiscard]] std::vector<std::size_t> choices(std::span<const std::string_view> words) const;
    /// The items of a list of two. `form` shows the user what is wanted: "[low, high]".
    [[nodiscard]] std::vector<Field> pair(std::string_view form) const;

    [[nodiscard]] std::optional<Field> find(std::string_view key) const;
    /// The key must be there.
    [[nodiscard]] Field at(std::string_view key) const;
    /// Refuses any other key, and suggests the nearest.
    void allow_only(std::span<const std::string_view> keys) const;

  private:
    Field(const Document& document, const DocumentNode& node, std::string path)
        : document_(&document), node_(&node), path_(std::move(path)) {}

    template <typename Value> [[nodiscard]] const Value& as(std::string_view wanted) const;
    [[nodiscard]] const DocumentNode::Table& members() const;
    [[nodiscard]] Field child(const DocumentNode::Member& member) const;
    [[nodiscard]] std::size_t index_among(std::span<const std::string_view> words) const;

    const Document* document_;
    const DocumentNode* node_;
    std::string path_;
};

/// One key of a table, and how it sets its part of a `Target`.
template <typename Target> struct Key {
    std::string_view name;
    void (*read)(const Field& field, Target& target);
    bool required = false;
};

template <typename Target> using Keys = std::initializer_list<Key<Target>>;

template <typename Target> std::vector<std::string_view> names_of(Keys<Target> keys) {
    std::vector<std::string_view> names;
    for (const Key<Target>& key : keys) {
        names.push_back(key.name);
    }
    return names;
}

/// Reads a table's keys in the order of `keys`, so that one may rely on those before it.
template <typename Target> Target read_table(const Field& table, Keys<Target> keys, Target target = {}) {
    table.allow_only(names_of(keys));
    for (const Key<Target>& key : keys) {
        if (const std::optional<Field> field = key.required ? table.at(key.name) : table.find(key.name)) {
            key.read(*field, target);
        }
    }
    return target;
}

} // namespace headwater
