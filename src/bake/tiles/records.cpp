#include "bake/tiles/records.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "headwater/identity.hpp"
#include "io/document/json_whole.hpp"
#include "io/output_folder.hpp"

namespace headwater {
namespace {

using RecordJson = nlohmann::ordered_json;

constexpr std::string_view tile_list_format = "headwater-tiles";
constexpr std::string_view tile_record_format = "headwater-tile";

std::uint64_t hash_in(const RecordJson& text) { return id_from_text(text.get<std::string>()).value_or(0); }

/// A notice may quote text from a file that is not UTF-8.
std::string record_text(const RecordJson& json) {
    return json.dump(2, ' ', false, RecordJson::error_handler_t::replace) + '\n';
}

template <typename Read>
auto read_record(const std::filesystem::path& file, std::string_view format, const Read& read)
    -> std::optional<decltype(read(RecordJson()))> {
    try {
        if (std::error_code missing; is_regular_file(file, missing)) {
            const RecordJson json = RecordJson::parse(std::ifstream(file, std::ios::binary));
            if (json.at("format").get<std::string>() == format && json.at("version") == 1) {
                return read(json);
            }
        }
    } catch (const RecordJson::exception&) {
        return std::nullopt;
    } catch (const std::domain_error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

} // namespace

std::string tile_list_json(const TileList& list, const TileLayout& layout) {
    RecordJson tiles = RecordJson::array();
    for (std::size_t i = 0; i < list.tiles.size(); ++i) {
        const Window window = layout.windows().at(i);
        tiles.push_back({{"folder", std::string(files::tiles) + "/" + layout.name(i)},
                         {"column", window.column},
                         {"row", window.row},
                         {"columns", window.columns},
                         {"rows", window.rows},
                         {"made_from", id_text(list.tiles[i])}});
    }
    RecordJson json{{"format", tile_list_format},
                    {"version", 1},
                    {"world", id_text(list.world)},
                    {"request", id_text(list.request)},
                    {"solved_from", id_text(list.solved_from)},
                    {"solution", id_text(list.solution)},
                    {"tile_size", list.tile_size},
                    {"tiles", std::move(tiles)},
                    {"solve_notices", list.solve_notices}};
    if (!list.input_files.empty()) {
        json["notices"] = list.notices;
        json["input_files"] = list.input_files;
    }
    return record_text(json);
}

std::optional<TileList> read_tile_list(const std::filesystem::path& file) {
    return read_record(file, tile_list_format, [](const RecordJson& json) {
        using Texts = std::vector<std::string>;
        TileList list{.world = hash_in(json.at("world")),
                      .request = hash_in(json.at("request")),
                      .solved_from = hash_in(json.at("solved_from")),
                      .solution = hash_in(json.at("solution")),
                      .tile_size = whole_in<int>(json.at("tile_size"))};
        list.solve_notices = json.at("solve_notices").get<Texts>();
        list.notices = json.value("notices", Texts());
        list.input_files = json.value("input_files", Texts());
        for (const RecordJson& tile : json.at("tiles")) {
            list.tiles.push_back(hash_in(tile.at("made_from")));
        }
        return list;
    });
}

std::string tile_record_json(const TileRecord& record) {
    return record_text({{"format", tile_record_format},
                        {"version", 1},
                        {"made_from", id_text(record.made_from)},
                        {"files", record.files}});
}

bool is_intact_tile(const std::filesystem::path& folder, std::uint64_t made_from) {
    auto record = read_record(folder / files::tile_record, tile_record_format, [](const RecordJson& json) {
        return TileRecord{hash_in(json.at("made_from")), json.at("files").get<std::vector<std::string>>()};
    });
    if (!record || record->made_from != made_from) {
        return false;
    }
    const std::set<std::string> intact = OutputFolder::intact_files(folder);
    const auto is_intact = [&](const std::string& name) { return intact.contains(name); };
    return is_intact(files::tile_record) && std::ranges::all_of(record->files, is_intact);
}

} // namespace headwater
