#include "studio/open_recipe.hpp"

#include <utility>

#include <fmt/core.h>

#include "io/recipe_file.hpp"
#include "io/whole_file.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_undo_bytes = 256'000'000;

/// "valley.toml" gives "valley.unsaved-1.toml", or the first such name that is free.
fs::path write_beside(const fs::path& file, std::string_view label, const std::string& text) {
    for (int number = 1;; ++number) {
        fs::path spare = fs::path(file).replace_extension(fmt::format("{}-{}.toml", label, number));
        if (!fs::exists(fs::symlink_status(spare))) {
            create_file(spare, text);
            return spare;
        }
    }
}

/// Generated land is shaped round the sketches. Before a sketch's first edit, this names its present line as the
/// valley, so that the hills keep still while the river moves.
EditableRecipe with_land_held(EditableRecipe recipe, const JsonValue& operation) {
    const JsonValue path = operation.is_object() ? operation.value("path", JsonValue()) : JsonValue();
    const auto& rivers = recipe.recipe().rivers;
    if (!std::holds_alternative<ReliefSettings>(recipe.recipe().terrain) || !path.is_array() || path.size() < 3 ||
        path[0] != "river" || !path[1].is_number_integer() || path[2] != "sketch") {
        return recipe;
    }
    const auto river = path[1].get<std::size_t>();
    if (river >= rivers.size() || !rivers[river].valley.empty()) {
        return recipe;
    }
    return recipe.edited({{"op", "set"},
                          {"path", {"river", river, "valley"}},
                          {"value", recipe.description().at("values").at("river").at(river).at("sketch")}});
}

} // namespace

OpenRecipe::OpenRecipe(fs::path file)
    : file_(std::move(file)), text_(read_whole_file(file_, most_recipe_megabytes)), saved_(text_),
      parsed_(std::in_place, text_, file_) {}

void OpenRecipe::edit(const JsonValue& operations, const std::string& gesture) {
    if (!parsed_) {
        throw Refusal(Refusal::Status::conflict, "The recipe has an error. Mend the file, or undo. " + problem_);
    }
    if (!operations.is_array()) {
        throw InputError("An edit needs a list of operations.");
    }
    EditableRecipe next = *parsed_;
    for (const JsonValue& operation : operations) {
        next = with_land_held(std::move(next), operation).edited(operation);
    }
    if (next.text() == text_) {
        return;
    }
    if (gesture.empty() || gesture != gesture_) {
        begin_step();
    }
    gesture_ = gesture;
    text_ = next.text();
    parsed_ = std::move(next);
    ++revision_;
}

void OpenRecipe::begin_step() {
    undo_.push_back(text_);
    redo_.clear();
    gesture_.clear();
    std::size_t bytes = 0;
    auto oldest = undo_.end();
    while (oldest != undo_.begin() && bytes < most_undo_bytes) {
        bytes += (--oldest)->size();
    }
    undo_.erase(undo_.begin(), oldest);
}

void OpenRecipe::undo() { step_to(undo_, redo_); }
void OpenRecipe::redo() { step_to(redo_, undo_); }

void OpenRecipe::step_to(std::vector<std::string>& from, std::vector<std::string>& onto) {
    if (from.empty()) {
        return;
    }
    onto.push_back(text_);
    load(std::move(from.back()));
    from.pop_back();
    gesture_.clear();
}

void OpenRecipe::load(std::string text) {
    text_ = std::move(text);
    ++revision_;
    try {
        parsed_.emplace(text_, file_);
    } catch (const std::exception&) {
        problem_ = current_problem();
    }
}

std::optional<std::string> OpenRecipe::read_file() const {
    return fs::exists(file_) ? std::optional(read_whole_file(file_, most_recipe_megabytes)) : std::nullopt;
}

void OpenRecipe::set_outside(std::optional<std::string> text) {
    revision_ += text == outside_ ? 0 : 1;
    outside_ = std::move(text);
}

void OpenRecipe::meet(const std::string& on_disk, bool may_reload) {
    if (on_disk == saved_ || on_disk == text_) {
        saved_ = on_disk;
        set_outside({});
    } else if (unsaved() || outside_ || !may_reload) {
        set_outside(on_disk);
    } else {
        begin_step();
        saved_ = on_disk;
        load(on_disk);
    }
}

void OpenRecipe::look_at_file() {
    std::optional<std::string> on_disk;
    try {
        on_disk = read_file();
    } catch (const std::exception&) {
        on_disk.reset(); // An editor may be replacing it. If it stays unreadable, a save says so.
    }
    if (on_disk && on_disk == last_look_) {
        meet(*on_disk, /*may_reload=*/true);
    }
    if (std::error_code unknown; !on_disk && !last_look_ && !fs::exists(file_, unknown)) {
        saved_.clear(); // It was deleted, so this is the only copy.
    }
    last_look_ = std::move(on_disk);
}

void OpenRecipe::write() {
    save_file(file_, text_);
    saved_ = text_;
    gesture_.clear();
    set_outside({});
}

void OpenRecipe::save() {
    if (const std::optional<std::string> on_disk = read_file()) {
        meet(*on_disk, /*may_reload=*/false);
    }
    if (outside_) {
        throw Refusal(Refusal::Status::conflict,
                      fmt::format("{} was changed outside the studio. Choose which to keep.", file_.string()));
    }
    write();
}

std::string OpenRecipe::outside_now() const {
    if (!outside_) {
        throw Refusal(Refusal::Status::conflict, "There is no conflict to resolve.");
    }
    return read_file().value_or(*outside_);
}

fs::path OpenRecipe::keep_mine() {
    fs::path kept = write_beside(file_, "outside", outside_now());
    write();
    return kept;
}

std::optional<fs::path> OpenRecipe::keep_theirs() {
    std::string theirs = outside_now();
    std::optional<fs::path> kept = keep_unsaved();
    saved_ = std::move(theirs);
    begin_step();
    outside_.reset();
    load(saved_);
    return kept;
}

std::optional<fs::path> OpenRecipe::keep_unsaved() const {
    if (!unsaved()) {
        return std::nullopt;
    }
    try {
        return write_beside(file_, "unsaved", text_);
    } catch (const std::exception&) {
        return write_beside(fs::temp_directory_path() / file_.filename(), "unsaved", text_);
    }
}

} // namespace headwater::studio
