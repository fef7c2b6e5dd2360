#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/edit/editable_recipe.hpp"

namespace headwater::studio {

/// A recipe's text while it is edited: its history, and how it stands to the file. For one thread at a time.
class OpenRecipe {
  public:
    /// Throws `InputError` unless the file is a valid recipe.
    explicit OpenRecipe(std::filesystem::path file);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    /// Counts changes to the text and to `outside()`.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// Unset while a text that came from outside has an error, which `problem` tells.
    [[nodiscard]] const std::optional<EditableRecipe>& parsed() const { return parsed_; }
    [[nodiscard]] const std::string& problem() const { return problem_; }
    [[nodiscard]] bool unsaved() const { return text_ != saved_; }
    [[nodiscard]] bool can_undo() const { return !undo_.empty(); }
    [[nodiscard]] bool can_redo() const { return !redo_.empty(); }
    /// In a conflict, the file's text.
    [[nodiscard]] const std::optional<std::string>& outside() const { return outside_; }

    /// All or none. Edits in a row with the same `gesture`, unless it is empty, are one step of undo.
    void edit(const JsonValue& operations, const std::string& gesture = {});
    void undo();
    void redo();

    /// Takes in a change to the file once two looks in a row find the same, so that a half-written one is not.
    void look_at_file();
    /// Throws `Refusal` in a conflict, which it may be the first to find.
    void save();
    /// These end a conflict. The first saves, and returns the file that it has kept the outside text in.
    std::filesystem::path keep_mine();
    /// Returns the new file that holds the unsaved edits, if there were any.
    std::optional<std::filesystem::path> keep_theirs();
    /// Makes a new revision of the same text, after a file that it names has changed.
    void read_again() { load(text_); }
    /// Copies unsaved edits to a new file beside the recipe, or failing that among the temporary files.
    [[nodiscard]] std::optional<std::filesystem::path> keep_unsaved() const;

  private:
    [[nodiscard]] std::optional<std::string> read_file() const;
    [[nodiscard]] std::string outside_now() const;
    void meet(const std::string& on_disk, bool may_reload);
    void set_outside(std::optional<std::string> text);
    void begin_step();
    void step_to(std::vector<std::string>& from, std::vector<std::string>& onto);
    void load(std::string text);
    void write();

    std::filesystem::path file_;
    std::string text_;
    std::string saved_; ///< The file's text when it was last loaded or saved.
    std::optional<std::string> outside_;
    std::optional<std::string> last_look_;
    std::optional<EditableRecipe> parsed_;
    std::string problem_;
    std::uint64_t revision_ = 1;
    std::vector<std::string> undo_;
    std::vector<std::string> redo_;
    std::string gesture_; ///< Of the last step, while more edits may join it.
};

} // namespace headwater::studio
