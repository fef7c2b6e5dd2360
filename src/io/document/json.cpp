#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "headwater/error.hpp"
#include "io/document/json_items.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

using Json = nlohmann::json;

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t longest_problem = 300;

/// Builds the tree from the parser's events. Unlike the library's own tree, it keeps a repeated key for the
/// reader to refuse.
class TreeBuilder : public nlohmann::json_sax<Json> {
  public:
    TreeBuilder(Document& document, const ItemReader& read_item) : document_(&document), read_item_(&read_item) {}

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add({value}); }
    bool number_integer(number_integer_t value) override { return add({static_cast<double>(value)}); }
    bool number_unsigned(number_unsigned_t value) override { return add({value}); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add({value}); }
    bool string(string_t& value) override { return add({std::move(value)}); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open({DocumentNode::Table{}}); }
    bool start_array(std::size_t /*size*/) override { return open({DocumentNode::List{}}); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool key(string_t& name) override {
        std::get<DocumentNode::Table>(open_.back().value).push_back({std::move(name), {}});
        return true;
    }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
        std::string_view problem = error.what();
        problem.remove_prefix(problem.find(' ') + 1); // The library's own number for the error.
        const bool cut_short = problem.find("end of input;") != std::string_view::npos;
        refuse(problem.substr(0, longest_problem),
               cut_short ? "The file is cut short or lacks a closing bracket: mend it or write it again."
                         : "Mend the JSON there, and save the file whole, as UTF-8.");
    }

  private:
    [[noreturn]] void refuse(std::string_view problem, std::string_view remedy) const {
        throw InputError(fmt::format("{}: {}. {}", document_->file.string(), problem, remedy));
    }
    bool add(DocumentNode node) {
        if (open_.empty()) {
            document_->root = std::move(node);
        } else if (auto* list = std::get_if<DocumentNode::List>(&open_.back().value)) {
            list->push_back(std::move(node));
        } else {
            std::get<DocumentNode::Table>(open_.back().value).back().node = std::move(node);
        }
        return true;
    }
    bool open(DocumentNode node) {
        if (open_.size() == deepest_nesting) {
            refuse(fmt::format("brackets are nested more than {} deep", deepest_nesting),
                   "Check that it is the file you meant.");
        }
        open_.push_back(std::move(node));
        return true;
    }
    bool close() {
        DocumentNode node = std::move(open_.back());
        open_.pop_back();
        if (open_.size() == 2) {
            const auto* root = std::get_if<DocumentNode::Table>(&open_[0].value);
            const auto* list = std::get_if<DocumentNode::List>(&open_[1].value);
            if (root != nullptr && list != nullptr) {
                (*read_item_)(root->back().key, list->size(), node);
            }
        }
        return add(std::move(node));
    }

    Document* document_;
    const ItemReader* read_item_;
    std::vector<DocumentNode> open_;
};

} // namespace

Document read_json_by_items(const std::filesystem::path& file, std::uintmax_t most_megabytes,
                            const ItemReader& read_item) {
    Document document{.file = file};
    TreeBuilder builder(document, read_item);
    std::ifstream stream = open_to_read(file, most_megabytes);
    Json::sax_parse(stream, &builder);
    return document;
}

Document read_json(const std::filesystem::path& file, std::uintmax_t most_megabytes) {
    return read_json_by_items(file, most_megabytes, [](std::string_view, std::size_t, DocumentNode&) {});
}

std::string string_literal(const std::string& text) {
    try {
        return Json(text).dump();
    } catch (const Json::type_error&) {
        throw InputError(fmt::format("the name '{}' is not UTF-8. Rename it.", text));
    }
}

} // namespace headwater
