#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "bake/export/layout.hpp"
#include "bake/export/source.hpp"
#include "engines/curves.hpp"
#include "engines/frame.hpp"
#include "io/engines/height_files.hpp"
#include "io/output_folder.hpp"
#include "io/water/map_files.hpp"

namespace headwater {

using ExportJson = nlohmann::ordered_json;

/// One export while it is written: what each engine's writer works from, and what it leaves for the checks and the
/// how-to.
struct Delivery {
    const ExportSource* source = nullptr;
    const ExportOptions* options = nullptr;
    const OutputFolder* out = nullptr;
    const Context* context = nullptr;
    const Heightmap* ground = nullptr; ///< The source's, without voids.
    TerrainLayout layout;
    HeightCoding coding;
    EngineFrame frame;

    std::vector<std::function<void()>> jobs; ///< They write the large files, side by side.
    /// Each terrain, as its files. They are read back by the numbers that the engine is given.
    std::vector<std::vector<WrittenHeights>> terrains;
    std::vector<EngineReach> reaches;
    std::vector<EngineCurve> curves;
    std::vector<ImportForm> forms;
    ExportJson manifest = ExportJson::object(); ///< The engine's own part of headwater.json.

    [[nodiscard]] const Grid& grid() const { return source->grid(); }
    /// Where the engine has a sample of the map's grid, at this height.
    [[nodiscard]] Vec3 place_of(double column, double row, double height) const {
        return frame.point(lifted(grid().origin() + grid().local(column, row), height));
    }
    void write_later(std::string name, std::function<std::string()> bytes) {
        jobs.emplace_back(
            [folder = out, name = std::move(name), bytes = std::move(bytes)] { folder->write(name, bytes()); });
    }
    /// Sets `reaches` and `curves`.
    void fit_curves(Stretches stretches, Tangents tangents);
    /// flow.png, and a mask for each of the names, over some samples.
    void write_maps(Window samples, Green green, std::initializer_list<std::string_view> masks);
};

void write_for_unreal(Delivery& delivery);
void write_for_unity(Delivery& delivery);
void write_for_godot(Delivery& delivery);
void write_for_beamng(Delivery& delivery);

[[nodiscard]] inline ExportJson json_vector(Vec3 v) { return {{"x", v.x}, {"y", v.y}, {"z", v.z}}; }

/// With more digits than an engine keeps.
[[nodiscard]] std::string typed(double number);
[[nodiscard]] std::string typed(Vec3 vector);

} // namespace headwater
