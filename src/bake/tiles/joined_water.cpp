#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "bake/folder.hpp"
#include "bake/tiles/joined_files.hpp"
#include "headwater/identity.hpp"
#include "io/input_file.hpp"
#include "io/water/glb_frame.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

using WaterJson = nlohmann::ordered_json;

/// A JSON list that is held as text, which takes a tenth of the room.
struct TextList {
    std::size_t add(const WaterJson& item) {
        text += count == 0 ? "" : separator;
        text += item.dump();
        return count++;
    }

    const char* separator = ",";
    std::string text;
    std::size_t count = 0;
};

/// One glTF file from the tiles'. The bytes of each mesh are copied as they are.
class JoinedGlb {
  public:
    /// `culverts` is how many the earlier tiles have.
    void add(const BakedTile& tile, const Grid& grid, std::size_t culverts) {
        std::ifstream stream(sources_.emplace_back(Source{.file = tile.folder / files::mesh}).file, std::ios::binary);
        const glb::Frame frame(stream);
        const WaterJson from = WaterJson::parse(frame.json);
        bytes_start_ = frame.bytes_start;
        const Vec2 corner = grid.local(tile.window.column, tile.window.end_row() - 1);
        for (std::size_t number = 0; const WaterJson& scene : from.at("scenes")) {
            if (number == scenes_.size()) {
                scenes_.push_back({{"name", scene.at("name")}});
            }
            for (const WaterJson& index : scene.value("nodes", WaterJson::array())) {
                WaterJson node = item(from, "nodes", index);
                node["name"] = renamed(node.at("name"), tile, culverts);
                node["mesh"] = add_mesh(from, node.at("mesh"), node.at("name"));
                // In the whole map, a node stands on whole metres.
                const auto [x, y, z] = node.value("translation", std::array<double, 3>{});
                node["translation"] = {std::round(x + corner.x) + 0.0, y, std::round(z - corner.y) + 0.0};
                scenes_[number]["nodes"].push_back(lists_["nodes"].add(node));
            }
            ++number;
        }
    }

    void write(const std::filesystem::path& file, std::uint64_t world, const Context& context) {
        const WaterJson asset{{"extras", {{"world", id_text(world)}}}, {"generator", "Headwater"}, {"version", "2.0"}};
        std::string json = fmt::format(R"({{"asset":{},"scene":0,"scenes":{})", asset.dump(), scenes_.dump());
        if (size_ > 0) {
            lists_["buffers"].add({{"byteLength", size_}});
        }
        for (auto& [name, list] : lists_) {
            json.append(",\"").append(name).append("\":[").append(std::exchange(list.text, {})).append("]");
        }
        json += '}';
        const std::uint64_t total = glb::file_size(json, size_);
        if (total > std::numeric_limits<std::uint32_t>::max()) {
            throw InputError(fmt::format("{} would take {:.1f} GB, over the format's limit of 4 GB. Lower `lods` or "
                                         "`spray_per_km`, or bake fewer rivers.",
                                         files::mesh, static_cast<double>(total) / 1e9));
        }
        std::ofstream stream(file, std::ios::binary);
        glb::write_start(stream, json, size_);
        for (const Source& source : sources_) {
            context.check_cancel();
            std::ifstream part(source.file, std::ios::binary);
            for (const auto& [offset, length] : source.spans) {
                stream.write(glb::read_at<char>(part, offset, length).data(), static_cast<std::streamsize>(length));
            }
        }
        if (!stream.flush()) {
            refuse(file, "could not be written. Check the folder's free space and permissions.");
        }
    }

  private:
    struct Source {
        std::filesystem::path file;
        std::vector<std::pair<std::uint64_t, std::size_t>> spans; ///< The offset and length of each part to copy.
    };

    static const WaterJson& item(const WaterJson& from, const char* list, const WaterJson& index) {
        return from.at(list).at(index.get<std::size_t>());
    }

    /// A chunk may lie in several tiles, so its parts are told apart. A culvert goes by its place in water.json.
    static std::string renamed(const std::string& name, const BakedTile& tile, std::size_t culverts) {
        if (!name.starts_with("culvert_") && !name.starts_with("blocker_")) {
            return fmt::format("{}_tile_{}", name, tile.name);
        }
        const std::size_t first = name.find('_') + 1;
        std::size_t digits = 0;
        const std::size_t number = std::stoul(name.substr(first), &digits);
        return fmt::format("{}{}{}", name.substr(0, first), culverts + number, name.substr(first + digits));
    }

    std::size_t add_view(const WaterJson& from, const WaterJson& index) {
        WaterJson view = item(from, "bufferViews", index);
        const std::size_t padded = (view.at("byteLength").get<std::size_t>() + 3) / 4 * 4;
        sources_.back().spans.emplace_back(bytes_start_ + view.value("byteOffset", std::uint64_t{0}), padded);
        view["byteOffset"] = std::exchange(size_, size_ + padded);
        return lists_["bufferViews"].add(view);
    }

    std::size_t add_with_view(const WaterJson& from, const char* list, const WaterJson& index) {
        WaterJson copy = item(from, list, index);
        copy["bufferView"] = add_view(from, copy.at("bufferView"));
        return lists_[list].add(copy);
    }

    std::size_t add_material(const WaterJson& from, const WaterJson& index) {
        WaterJson material = item(from, "materials", index);
        const std::string name = material.at("name");
        if (const auto known = materials_.find(name); known != materials_.end()) {
            return known->second;
        }
        if (const WaterJson::json_pointer place("/pbrMetallicRoughness/baseColorTexture/index");
            material.contains(place)) {
            WaterJson texture = item(from, "textures", material[place]);
            texture["source"] = add_with_view(from, "images", texture.at("source"));
            texture["sampler"] = lists_["samplers"].add(item(from, "samplers", texture.at("sampler")));
            material[place] = lists_["textures"].add(texture);
        }
        return materials_[name] = lists_["materials"].add(material);
    }

    std::size_t add_mesh(const WaterJson& from, const WaterJson& index, const std::string& name) {
        WaterJson mesh = item(from, "meshes", index);
        mesh["name"] = name;
        for (WaterJson& primitive : mesh.at("primitives")) {
            primitive["material"] = add_material(from, primitive.at("material"));
            primitive["indices"] = add_with_view(from, "accessors", primitive.at("indices"));
            for (WaterJson& accessor : primitive.at("attributes")) {
                accessor = add_with_view(from, "accessors", accessor);
            }
        }
        return lists_["meshes"].add(mesh);
    }

    std::map<std::string, TextList> lists_;
    WaterJson scenes_ = WaterJson::array();
    std::map<std::string, std::size_t> materials_;
    std::vector<Source> sources_;
    std::uint64_t bytes_start_ = 0; ///< In the last source.
    std::uint64_t size_ = 0;
};

} // namespace

void join_water(const std::filesystem::path& folder, const BakedTiles& baked, const Context& context) {
    JoinedGlb mesh;
    WaterJson record;
    TextList falls{.separator = ",\n    "};
    TextList culverts{.separator = ",\n    "};
    for (const BakedTile& tile : baked.tiles) {
        context.check_cancel();
        mesh.add(tile, baked.grid, culverts.count);
        record = WaterJson::parse(std::ifstream(tile.folder / files::water, std::ios::binary));
        for (const WaterJson& fall : record.at("waterfalls")) {
            falls.add(fall);
        }
        for (WaterJson& culvert : record.at("culverts")) {
            for (WaterJson& cell : culvert.at("hole")) {
                cell = {cell.at(0).get<int>() + tile.window.column, cell.at(1).get<int>() + tile.window.row};
            }
            culverts.add(culvert);
        }
    }
    mesh.write(folder / files::mesh, baked.world, context);

    record["world"] = id_text(baked.world);
    record["origin"] = {baked.grid.origin().x, baked.grid.origin().y};
    for (const char* key : {"flow_map", "waterfalls", "culverts"}) {
        record.erase(key);
    }
    const std::string head = record.dump(2);
    create_file(folder / files::water,
                fmt::format("{},\n  \"waterfalls\": [\n    {}\n  ],\n  \"culverts\": [\n    {}\n  ]\n}}\n",
                            head.substr(0, head.rfind('\n')), falls.text, culverts.text));
}

} // namespace headwater
