#include "io/engines/collada.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <set>

namespace headwater {
namespace {

/// `names` has a letter for each number that `read` gives.
template <typename Read>
std::string collada_source(const std::string& id, const Mesh& mesh, std::string_view names, const Read& read) {
    std::string text = fmt::format(R"(<source id="{0}"><float_array id="{0}-array" count="{1}">)", id,
                                   mesh.vertices.size() * names.size());
    for (const Vertex& vertex : mesh.vertices) {
        for (const double number : read(vertex)) {
            fmt::format_to(std::back_inserter(text), "{} ", static_cast<float>(number));
        }
    }
    text += fmt::format(R"(</float_array><technique_common><accessor source="#{}-array" count="{}" stride="{}">)", id,
                        mesh.vertices.size(), names.size());
    for (const char name : names) {
        text += fmt::format(R"(<param name="{}" type="float"/>)", name);
    }
    return text + "</accessor></technique_common></source>\n";
}

std::string collada_geometry(const std::string& id, const MeshPart& part, Vec2 origin) {
    const Mesh& mesh = part.mesh;
    const bool tinted = part.material == Material::curtain || part.material == Material::spray;
    std::string text = fmt::format(R"(<geometry id="{0}" name="{0}"><mesh>)", id);
    text += collada_source(id + "-at", mesh, "XYZ", [origin](const Vertex& v) {
        return std::array{v.at.x - origin.x, v.at.y - origin.y, v.at.z};
    });
    text += collada_source(id + "-normal", mesh, "XYZ",
                           [](const Vertex& v) { return std::array{v.normal.x, v.normal.y, v.normal.z}; });
    text += collada_source(id + "-uv", mesh, "ST", [](const Vertex& v) { return std::array{v.uv.x, 1 - v.uv.y}; });
    if (tinted) {
        text += collada_source(id + "-tint", mesh, "RGBA", [&](const Vertex& v) { return tint_of(v, part.material); });
    }
    text += fmt::format(
        R"(<vertices id="{0}-vertices"><input semantic="POSITION" source="#{0}-at"/></vertices>)"
        R"(<triangles material="{1}" count="{2}"><input semantic="VERTEX" source="#{0}-vertices" offset="0"/>)"
        R"(<input semantic="NORMAL" source="#{0}-normal" offset="0"/>)"
        R"(<input semantic="TEXCOORD" source="#{0}-uv" offset="0" set="0"/>)",
        id, collada_name_of(part.material), mesh.triangles.size());
    text += tinted ? fmt::format(R"(<input semantic="COLOR" source="#{}-tint" offset="0" set="0"/><p>)", id) : "<p>";
    for (const Triangle& triangle : mesh.triangles) {
        fmt::format_to(std::back_inserter(text), "{} ", fmt::join(triangle, " "));
    }
    return text + "</p></triangles></mesh></geometry>\n";
}

} // namespace

std::string collada_name_of(Material material) {
    return fmt::format("headwater_{}", material_names.at(static_cast<std::size_t>(material)));
}

std::string collada(std::span<const MeshNode* const> nodes, Vec2 origin) {
    std::set<Material> used;
    std::string geometries;
    std::string instances;
    for (std::size_t number = 0; const MeshNode* node : nodes) {
        for (const MeshPart& part : node->parts) {
            used.insert(part.material);
            // Torque takes a number at the end of a name for a level of detail.
            const std::string id = fmt::format("part{}_{}", number++, collada_name_of(part.material));
            geometries += collada_geometry(id, part, origin);
            instances +=
                fmt::format(R"(<node id="{0}-node" name="{0}"><instance_geometry url="#{0}"><bind_material>)"
                            R"(<technique_common><instance_material symbol="{1}" target="#{1}"/></technique_common>)"
                            "</bind_material></instance_geometry></node>\n",
                            id, collada_name_of(part.material));
        }
    }
    std::string effects;
    std::string materials;
    for (const Material material : used) {
        const std::string name = collada_name_of(material);
        effects +=
            fmt::format(R"(<effect id="{}-effect"><profile_COMMON><technique sid="common"><lambert><diffuse><color>{})"
                        "</color></diffuse></lambert></technique></profile_COMMON></effect>\n",
                        name, fmt::join(tint_of(material), " "));
        materials +=
            fmt::format(R"(<material id="{0}" name="{0}"><instance_effect url="#{0}-effect"/></material>)", name);
    }
    // The format demands dates, and real ones would change the bytes.
    return fmt::format(R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><created>2000-01-01T00:00:00</created><modified>2000-01-01T00:00:00</modified><unit name="meter" meter="1"/><up_axis>Z_UP</up_axis></asset>
<library_effects>{}</library_effects>
<library_materials>{}</library_materials>
<library_geometries>{}</library_geometries>
<library_visual_scenes><visual_scene id="scene">{}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
)",
                       effects, materials, geometries, instances);
}

} // namespace headwater
