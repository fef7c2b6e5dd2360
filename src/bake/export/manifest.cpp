#include "bake/export/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "headwater/identity.hpp"
#include "io/places/geometry.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

ExportJson curves_json(const Delivery& delivery) {
    const EngineFrame& frame = delivery.frame;
    ExportJson rivers = ExportJson::array();
    for (std::size_t i = 0; i < delivery.curves.size(); ++i) {
        ExportJson points = ExportJson::array();
        for (const CurvePoint& point : delivery.curves[i]) {
            points.push_back({{"at", json_vector(frame.point(point.at))},
                              {"tangent", json_vector(frame.vector(point.tangent))},
                              {"width", frame.length(point.width)},
                              {"depth", frame.length(point.depth)},
                              {"velocity", frame.length(point.velocity)}});
        }
        rivers.push_back(
            {{"name", delivery.reaches[i].name}, {"river", delivery.reaches[i].river}, {"points", std::move(points)}});
    }
    return rivers;
}

bool is_on_a_river(const Lake& lake, const Solution& solution) {
    return !lake.outlet.empty() || std::ranges::any_of(solution.rivers, [&](const River& river) {
        return (river.mouth.into == Mouth::Into::lake && river.mouth.name == lake.name) ||
               std::ranges::any_of(river.stations,
                                   [&](const Station& s) { return s.kind == Kind::lake && s.surface == lake.level; });
    });
}

ExportJson lakes_json(const Delivery& delivery) {
    const EngineFrame& frame = delivery.frame;
    ExportJson lakes = ExportJson::array();
    for (const Lake& lake : delivery.source->world.solution.lakes) {
        Ring ring = ring_with_slack(lake.outline, delivery.grid().cell() / 4);
        if (frame.engine == Engine::unreal) {
            std::ranges::reverse(ring); // Its y runs south.
        }
        ExportJson outline = ExportJson::array();
        for (const Vec2 point : ring) {
            outline.push_back(json_vector(frame.point(lifted(point, lake.level))));
        }
        lakes.push_back({{"name", lake.name},
                         {"level", frame.length(lake.level)},
                         {"depth", frame.length(greatest_depth_of(lake, delivery.source->world.ground))},
                         {"on_river", is_on_a_river(lake, delivery.source->world.solution)},
                         {"outline", std::move(outline)}});
    }
    return lakes;
}

/// Samples that a ray cannot miss: inside the corners, on a lattice, and in beds and on banks.
ExportJson probes_json(const Delivery& delivery, const Heightmap& stored) {
    const Grid& grid = delivery.grid();
    ExportJson probes = ExportJson::array();
    const auto add = [&](Vec2 index) {
        const auto column = static_cast<int>(std::round(std::clamp(index.x, -1.0, 1.0 * grid.columns)));
        const auto row = static_cast<int>(std::round(std::clamp(index.y, -1.0, 1.0 * grid.rows)));
        bool solid = true;
        for_each_sample(Window{column, row, 1, 1}.grown(1), [&](int c, int r) {
            solid = solid && !std::isnan(stored.at(c, r)) && delivery.source->maps.hole.at(c, r) == 0;
        });
        if (solid) {
            probes.push_back(json_vector(delivery.place_of(column, row, stored.at(column, row))));
        }
    };
    const auto add_lattice = [&](int count, double margin) {
        for_each_sample({0, 0, count, count}, [&](int x, int y) {
            const auto share = [&](int i) { return (i + margin) / (count - 1 + 2 * margin); };
            add({mix(1, grid.columns - 2, share(x)), mix(1, grid.rows - 2, share(y))});
        });
    };
    add_lattice(2, 0);
    add_lattice(6, 0.5);
    constexpr std::size_t most_sections_a_reach = 8;
    for (const EngineReach& reach : delivery.reaches) {
        const std::vector<Station>& stations = reach.stations;
        for (std::size_t i = 1; i < stations.size(); i += stations.size() / most_sections_a_reach + 1) {
            const Vec2 left =
                left_of(unit(stations[i].at - stations[i - 1].at)) * (stations[i].width / 2 + grid.cell());
            for (const double side : {0, 1, -1}) {
                add(grid.index(stations[i].at + left * side - grid.origin()));
            }
        }
    }
    return probes;
}

ExportJson sea_json(const Delivery& delivery) {
    const Heightmap& ground = delivery.source->world.ground;
    const auto samples = ground.samples();
    const auto highest =
        std::ranges::max_element(samples, {}, [](float height) { return std::isnan(height) ? -HUGE_VALF : height; });
    const auto [row, column] = std::div(highest - samples.begin(), std::ptrdiff_t{ground.window().columns});
    return {{"level", delivery.frame.length(delivery.source->world.solution.sea_level.value_or(0))},
            {"land", json_vector(delivery.place_of(static_cast<double>(column), static_cast<double>(row), *highest))}};
}

std::string forms_text(std::span<const ImportForm> forms) {
    std::string text;
    for (const ImportForm& form : forms) {
        text += fmt::format("{}| {} | Value |\n|---|---|", text.empty() ? "" : "\n\n", form.title);
        for (const auto& [name, value] : form.fields) {
            text += fmt::format("\n| {} | {} |", name, value);
        }
    }
    return text;
}

std::string corners_text(const Delivery& delivery, const Heightmap& stored) {
    constexpr std::array names{"North-west", "North-east", "South-west", "South-east"};
    std::string text = "| Corner of the map | X | Y | Z |\n|---|---|---|---|";
    for_each_sample({0, 0, 2, 2}, [&](int x, int y) {
        const int column = x * (delivery.grid().columns - 1);
        const int row = y * (delivery.grid().rows - 1);
        const Vec3 at = delivery.place_of(column, row, stored.at(column, row));
        const auto cell = [](double number) { return std::isnan(number) ? "a hole" : fmt::format("{:.2f}", number); };
        text += fmt::format("\n| {} | {} | {} | {} |", names.at(Window{0, 0, 2, 2}.slot(x, y)), cell(at.x), cell(at.y),
                            cell(at.z));
    });
    return text;
}

} // namespace

double greatest_depth_of(const Lake& lake, const Heightmap& ground) {
    double depth = 0;
    for_each_lake_sample(lake, ground.grid(),
                         [&](int column, int row) { depth = std::fmax(depth, lake.level - ground.at(column, row)); });
    return depth;
}

std::string export_manifest(const Delivery& delivery, const Heightmap& stored) {
    const Solution& solution = delivery.source->world.solution;
    const EngineFrame& frame = delivery.frame;
    ExportJson json{{"format", "headwater-export"},
                    {"version", 1},
                    {"engine", name_of(frame.engine)},
                    {"world", id_text(solution.world)},
                    {"origin", {frame.origin.x, frame.origin.y}},
                    {"step", frame.engine == Engine::godot ? 0 : frame.length(delivery.coding.step)}};
    json.update(delivery.manifest);
    json.update({{"has_sea", solution.sea_level.has_value()},
                 {"sea", sea_json(delivery)},
                 {"probes", probes_json(delivery, stored)},
                 {"rivers", curves_json(delivery)},
                 {"lakes", lakes_json(delivery)}});
    return json.dump() + '\n';
}

std::string filled_how_to(std::string text, const Delivery& delivery, const Heightmap& stored) {
    for (const auto& [mark, table] :
         {std::pair<std::string_view, std::string>("{{numbers}}", forms_text(delivery.forms)),
          {"{{corners}}", corners_text(delivery, stored)}}) {
        if (const std::size_t at = text.find(mark); at != std::string::npos) {
            text.replace(at, mark.size(), table);
        }
    }
    return text;
}

} // namespace headwater
