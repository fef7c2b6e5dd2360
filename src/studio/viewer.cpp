#include "studio/viewer.hpp"

#include "bake/folder.hpp"
#include "bake/water_files.hpp"
#include "io/places/found_places.hpp"
#include "io/water/water_record.hpp"
#include "io/whole_file.hpp"
#include "studio/globe.hpp"
#include "studio/place_records.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

constexpr std::uintmax_t most_file_megabytes = 4294;

std::string records_in(const std::filesystem::path& file) {
    const JsonValue water = JsonValue::parse(read_whole_file(file, most_file_megabytes));
    return json_text({{"waterfalls", water.value("waterfalls", JsonValue::array())},
                      {"culverts", water.value("culverts", JsonValue::array())}});
}

std::string folder_name(const std::filesystem::path& folder) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(folder)).filename().string();
}

} // namespace

Viewer::Viewer(const std::filesystem::path& folder, const Context& context)
    : Site("view", folder_name(folder)), folder_(std::filesystem::weakly_canonical(std::filesystem::absolute(folder))),
      world_(open_world(folder, context)), places_(read_found_places(folder / files::places)),
      has_water_(read_water(folder).has_value()) { // So only what has been read as water is ever served.
    show(has_water_ ? Edition::of_bake(world_, read_whole_file(folder / files::mesh, most_file_megabytes),
                                       records_in(folder / files::water))
                    : Edition::of_bake(world_, {}, water_records_json({})));
    board().post({{"world", 1}, {"checking", true}});
    checker_ = std::thread([this, folder] { check(folder); });
}

Viewer::~Viewer() {
    closing_ = true;
    checker_.join();
}

void Viewer::check(const std::filesystem::path& folder) {
    try {
        show(report_on(world_, folder, {}, {.cancel = &closing_}), 1);
    } catch (const std::exception&) {
        board().post({{"checking", false}, {"error", current_problem()}});
    }
}

JsonValue Viewer::digest() const {
    return digest_of(world_, has_water_ ? std::string_view(edition()->chunk("baked")) : std::string_view(""));
}

JsonValue Viewer::perform(const std::string& command, const JsonValue& body) {
    const std::scoped_lock lock(export_mutex_);
    if (command == "export") {
        export_.start("export", folder_.parent_path(), body.value("folder", ""),
                      [baked = folder_, options = export_asked(body)](const std::filesystem::path& out,
                                                                      const Context& context) mutable {
                          options.out = out;
                          return export_world(baked, options, context).report;
                      });
    } else if (command == "cancel-bake") {
        export_.cancel();
    } else {
        return Site::perform(command, body);
    }
    return JsonValue::object();
}

JsonValue Viewer::disks() const { return disk_records(places_, {}); }

PlanetViewer::PlanetViewer(const std::filesystem::path& folder) : Site("view", folder_name(folder)) {
    board().post({{"planet", true}, {"working", progress_json("Starting", 0)}});
    opener_ = std::thread([this, folder] { open(folder); });
}

PlanetViewer::~PlanetViewer() {
    closing_ = true;
    opener_.join();
}

void PlanetViewer::open(const std::filesystem::path& folder) {
    const auto tell = [this](std::string_view stage, double done) {
        board().post({{"working", progress_json(stage, done)}});
    };
    try {
        show(Globe::of_folder(folder, {.on_progress = tell, .cancel = &closing_}));
        board().post({{"working", nullptr}, {"globe", 1}});
    } catch (const std::exception&) {
        board().post({{"working", nullptr}, {"error", current_problem()}});
    }
}

} // namespace headwater::studio
