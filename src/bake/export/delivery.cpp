#include "bake/export/delivery.hpp"

#include <fmt/core.h>

#include <map>

#include "core/parallel.hpp"

namespace headwater {

void Delivery::fit_curves(Stretches stretches, Tangents tangents) {
    reaches = engine_reaches(source->world, source->water.culverts, stretches);
    curves.resize(reaches.size());
    parallel_for(reaches.size(), *context, "Fitting curves",
                 [&](std::size_t i) { curves[i] = fit_curve(reaches[i], tangents); });
}

void Delivery::write_maps(Window samples, Green green, std::initializer_list<std::string_view> masks) {
    const WaterMaps& maps = source->maps;
    const double scale = flow_scale_of(maps.flow);
    manifest["flow"] = {{"file", "flow.png"}, {"scale", scale}};
    write_later("flow.png", [=, &maps] { return flow_png(maps.flow, scale, samples, green); });
    const std::map<std::string_view, const Mask*> known{{"water", &maps.water},
                                                        {"bed", &maps.bed},
                                                        {"bank", &maps.bank},
                                                        {"foam", &maps.foam},
                                                        {"corridor", &maps.corridor}};
    for (const std::string_view name : masks) {
        write_later(fmt::format("mask_{}.png", name),
                    [mask = known.at(name), samples] { return mask_png(*mask, samples); });
    }
}

std::string typed(double number) { return fmt::format("{:.10g}", number + 0.0); }

std::string typed(Vec3 vector) { return fmt::format("{}, {}, {}", typed(vector.x), typed(vector.y), typed(vector.z)); }

} // namespace headwater
