#include "studio/viewer.hpp"

#include "bake/folder.hpp"
#include "bake/water_files.hpp"
#include "io/water/water_record.hpp"
#include "io/whole_file.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

constexpr std::uintmax_t most_file_megabytes = 4294;

std::string records_in(const std::filesystem::path& file) {
    const JsonValue water = JsonValue::parse(read_whole_file(file, most_file_megabytes));
    return json_text({{"waterfalls", water.value("waterfalls", JsonValue::array())},
                      {"culverts", water.value("culverts", JsonValue::array())}});
}

} // namespace

Viewer::Viewer(const std::filesystem::path& folder, const Context& context)
    : Site("view", std::filesystem::weakly_canonical(std::filesystem::absolute(folder)).filename().string()),
      world_(open_world(folder, context)),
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

} // namespace headwater::studio
