#include "io/output_folder.hpp"

#include <algorithm>
#include <fstream>
#include <future>
#include <map>
#include <memory>
#include <set>
#include <span>

#include <fmt/core.h>
#include <xxhash.h>

#include "io/whole_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view work_name = ".headwater-staging";
constexpr std::string_view unfinished_name = ".headwater-unfinished";
constexpr std::string_view manifest_name = ".headwater-files";

/// The hash of each file that a job wrote, by name. For a folder that it adopted, the hash of that one's manifest.
using Manifest = std::map<std::string, std::string>;

struct Move {
    fs::path from;
    fs::path to;
};

/// A link counts, even one that leads nowhere.
bool is_taken(const fs::path& file) { return fs::exists(fs::symlink_status(file)); }

/// Empty for anything but a readable file.
std::string file_hash(const fs::path& file) {
    if (!fs::is_regular_file(file)) {
        return {};
    }
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset(state.get());
    std::vector<char> block(std::size_t{1} << 18);
    std::ifstream stream(file, std::ios::binary);
    while (stream) {
        stream.read(block.data(), std::ssize(block));
        XXH3_64bits_update(state.get(), block.data(), static_cast<std::size_t>(stream.gcount()));
    }
    return stream.eof() ? fmt::format("{:016x}", XXH3_64bits_digest(state.get())) : "";
}

Manifest read_manifest(const fs::path& file) {
    Manifest manifest;
    if (fs::is_regular_file(file)) {
        std::ifstream stream(file);
        for (std::string hash, name; stream >> hash >> std::ws && std::getline(stream, name);) {
            manifest[name] = hash;
        }
    }
    return manifest;
}

std::string text_of(const Manifest& manifest) {
    std::string text;
    for (const auto& [name, hash] : manifest) {
        text += fmt::format("{}  {}\n", hash, name);
    }
    return text;
}

/// The names come from the folder, never from a manifest, so none can lead out of it.
std::set<std::string> names_in(const fs::path& folder) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.insert(entry.path().filename().string());
    }
    return names;
}

/// "height.tif" becomes "height.kept-1.tif", or the first such name that is free.
fs::path spare_name(const fs::path& file) {
    for (int number = 1;; ++number) {
        fs::path spare = fs::path(file).replace_extension(fmt::format("kept-{}{}", number, file.extension().string()));
        if (!is_taken(spare)) {
            return spare;
        }
    }
}

bool lies_within(const fs::path& file, const fs::path& folder) {
    std::error_code unreachable;
    const fs::path outer = fs::weakly_canonical(folder);
    const fs::path inner = fs::weakly_canonical(file, unreachable);
    return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

/// Works out a commit, and touches nothing until `carry_out`.
class Changeover {
  public:
    Changeover(fs::path folder, fs::path bin, std::span<const fs::path> inputs)
        : folder_(std::move(folder)), bin_(std::move(bin)), inputs_(inputs),
          earlier_(read_manifest(folder_ / manifest_name)) {}

    void bring_in(const fs::path& staged, std::future<std::string> hash_soon) {
        const std::string name = staged.filename().string();
        const fs::path target = folder_ / name;
        if (fs::is_directory(target)) {
            throw InputError(fmt::format(
                "{}: a folder has the name of an output. Move it, or choose another output folder.", target.string()));
        }
        const std::string old_hash = file_hash(target);
        const std::string hash = hash_soon.get();
        if (is_input(target)) {
            if (hash != old_hash) {
                throw InputError(fmt::format("{}: this file is an input, and an output would replace it. Choose "
                                             "another output folder, or copy the input elsewhere.",
                                             target.string()));
            }
            leave(name);
            return;
        }
        if (is_taken(target)) {
            send_out(name, !fs::is_symlink(target) && (old_hash == hash || is_ours(name, old_hash)));
        }
        incoming_.push_back({staged, target});
        manifest_[name] = hash;
    }

    void adopt(const std::string& name, const fs::path& committed) {
        const fs::path target = folder_ / name;
        manifest_[name] = file_hash(committed / manifest_name);
        if (committed == target) {
            return;
        }
        if (holds_input(target)) {
            throw InputError(fmt::format("{}: this folder holds an input, and an output would replace it. Choose "
                                         "another output folder, or copy the input elsewhere.",
                                         target.string()));
        }
        if (is_taken(target)) {
            send_out(name, is_unedited_folder(name));
        }
        incoming_.push_back({committed, target});
    }

    /// For a subfolder, in which an earlier job may have adopted folders that this one did not.
    void drop_stale_in(const std::string& parent) {
        const auto first = earlier_.lower_bound(parent + "/");
        if (first == earlier_.end() || !first->first.starts_with(parent + "/")) {
            return;
        }
        emptied_.push_back(folder_ / parent);
        for (const std::string& child : names_in(folder_ / parent)) {
            const std::string name = fmt::format("{}/{}", parent, child);
            if (!manifest_.contains(name) && is_unedited_folder(name) && !holds_input(folder_ / name)) {
                send_out(name, true);
            }
        }
    }

    /// For a file in the folder that this job did not write.
    void drop_if_stale(const std::string& name) {
        const fs::path file = folder_ / name;
        if (fs::is_directory(fs::symlink_status(file))) {
            drop_stale_in(name);
        }
        if (!earlier_.contains(name)) {
            return;
        }
        if (is_input(file)) {
            leave(name);
        } else if (!fs::is_symlink(file) && is_ours(name, file_hash(file))) {
            send_out(name, true);
        }
    }

    /// All old files leave before any new one arrives, so the folder never holds some of each.
    void carry_out(const fs::path& staging, const Context& context) {
        create_file(staging / manifest_name, text_of(manifest_));
        if (is_taken(folder_ / manifest_name)) {
            outgoing_.push_back({folder_ / manifest_name, bin_ / manifest_name});
        }
        std::vector<Move> moves = outgoing_;
        moves.push_back({staging / manifest_name, folder_ / manifest_name});
        moves.insert(moves.end(), incoming_.begin(), incoming_.end());
        if (is_taken(folder_ / unfinished_name)) {
            moves.push_back({folder_ / unfinished_name, bin_ / unfinished_name});
        }
        context.check_cancel();
        for (const Move& move : incoming_) {
            fs::create_directory(move.to.parent_path());
        }
        move_all_or_none(moves);
        for (std::error_code not_empty; const fs::path& parent : emptied_) {
            fs::remove(parent, not_empty);
        }
        for (const std::string& text : notices_) {
            context.notice(text);
        }
    }

  private:
    static void move_all_or_none(const std::vector<Move>& moves) {
        std::size_t done = 0;
        try {
            for (; done < moves.size(); ++done) {
                fs::rename(moves[done].from, moves[done].to);
            }
        } catch (const fs::filesystem_error&) {
            for (std::error_code ignored; done-- > 0;) {
                fs::rename(moves[done].to, moves[done].from, ignored);
            }
            throw;
        }
    }
    void send_out(const std::string& name, bool expendable) {
        const fs::path target = folder_ / name;
        outgoing_.push_back({target, expendable ? bin_ / std::to_string(outgoing_.size()) : spare_name(target)});
        if (!expendable) {
            notices_.push_back(fmt::format("{} was edited, or did not come from Headwater, so it is kept as {}.", name,
                                           outgoing_.back().to.filename().string()));
        }
    }
    [[nodiscard]] bool is_unedited_folder(const std::string& name) const {
        const fs::path folder = folder_ / name;
        return fs::is_directory(fs::symlink_status(folder)) && is_ours(name, file_hash(folder / manifest_name)) &&
               OutputFolder::intact_files(folder).size() + 1 == names_in(folder).size();
    }
    [[nodiscard]] bool holds_input(const fs::path& folder) const {
        return std::ranges::any_of(inputs_, [&](const fs::path& input) { return lies_within(input, folder); });
    }
    [[nodiscard]] bool is_input(const fs::path& file) const {
        std::error_code missing;
        return std::ranges::any_of(inputs_,
                                   [&](const fs::path& input) { return fs::equivalent(input, file, missing); });
    }
    [[nodiscard]] bool is_ours(const std::string& name, const std::string& hash) const {
        return earlier_.contains(name) && earlier_.at(name) == hash;
    }
    /// An input keeps its old record, so one that was edited by hand stays the user's.
    void leave(const std::string& name) {
        if (earlier_.contains(name)) {
            manifest_[name] = earlier_.at(name);
        }
    }

    fs::path folder_;
    fs::path bin_;
    std::span<const fs::path> inputs_;
    Manifest earlier_;
    Manifest manifest_;
    std::vector<Move> outgoing_;
    std::vector<Move> incoming_;
    std::vector<fs::path> emptied_; ///< Subfolders that may have nothing left.
    std::vector<std::string> notices_;
};

[[noreturn]] void refuse_folder(const fs::path& folder, const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot write to this folder ({}). Choose one that is writable and has room.",
                                 folder.string(), error.code().message()));
}

void refuse_inputs_within(const fs::path& work, std::span<const fs::path> inputs) {
    for (const fs::path& input : inputs) {
        if (lies_within(input, work)) {
            throw InputError(fmt::format("{}: this input lies in a working folder that each job clears. Move it out.",
                                         input.string()));
        }
    }
}

} // namespace

OutputFolder::OutputFolder(fs::path folder, std::vector<fs::path> inputs)
    : folder_(std::move(folder)), work_(folder_ / work_name), staging_(work_ / "new"), inputs_(std::move(inputs)) {
    try {
        refuse_inputs_within(work_, inputs_);
        refuse_inputs_within(unfinished_in(folder_), inputs_);
        fs::path ancestor;
        for (const fs::path& part : fs::absolute(folder_)) {
            ancestor /= part;
            if (!fs::exists(ancestor) && fs::create_directory(ancestor)) {
                created_.insert(created_.begin(), ancestor);
            }
        }
        lock_.emplace(folder_);
        fs::remove_all(work_); // With the lock held, it can only be what a killed job left.
        fs::create_directories(staging_);
    } catch (const fs::filesystem_error& error) {
        clean_up();
        refuse_folder(folder_, error);
    }
}

bool OutputFolder::is_free_or_ours(const fs::path& folder) {
    if (!is_taken(folder)) {
        return true;
    }
    if (!fs::is_directory(folder)) {
        return false;
    }
    std::set<std::string> names = names_in(folder);
    names.erase(std::string(work_name));
    names.erase(std::string(unfinished_name));
    return names.empty() || names.contains(std::string(manifest_name));
}

std::set<std::string> OutputFolder::intact_files(const fs::path& folder) {
    const Manifest manifest = read_manifest(folder / manifest_name);
    std::set<std::string> names;
    std::error_code gone; // Another process may move the folder meanwhile.
    for (fs::directory_iterator entry(folder, gone); entry != fs::directory_iterator(); entry.increment(gone)) {
        const auto listed = manifest.find(entry->path().filename().string());
        if (listed != manifest.end() && listed->second == file_hash(entry->path())) {
            names.insert(listed->first);
        }
    }
    return names;
}

fs::path OutputFolder::unfinished_in(const fs::path& folder) { return folder / unfinished_name; }

OutputFolder::~OutputFolder() { clean_up(); }

void OutputFolder::clean_up() noexcept {
    std::error_code ignored;
    if (lock_) {
        fs::remove_all(work_, ignored);
    }
    for (const fs::path& folder : created_) {
        fs::remove(folder, ignored); // Only if it is empty.
    }
}

void OutputFolder::write(std::string_view name, std::string_view bytes) const { create_file(staging_ / name, bytes); }

void OutputFolder::seal(const std::string& name) {
    if (!hashes_.contains(name)) {
        hashes_[name] = std::async(std::launch::async, file_hash, staging_ / name);
    }
}

void OutputFolder::commit(const Context& context) {
    context.progress("Putting the files in place", 0);
    try {
        Changeover changeover(folder_, work_, inputs_);
        const std::set<std::string> staged = names_in(staging_);
        for (const std::string& name : staged) {
            seal(name);
            changeover.bring_in(staging_ / name, std::move(hashes_.extract(name).mapped()));
        }
        for (const auto& [name, committed] : adopted_) {
            changeover.adopt(name, committed);
        }
        for (const std::string& name : names_in(folder_)) {
            if (!staged.contains(name)) {
                changeover.drop_if_stale(name);
            }
        }
        changeover.carry_out(staging_, context);
    } catch (const fs::filesystem_error& error) {
        refuse_folder(folder_, error);
    }
}

} // namespace headwater
