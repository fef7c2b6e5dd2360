// continents.bin: a line of text, a checksum, then numbers as they are in memory, with a count before each list.
#include <fmt/core.h>
#include <xxhash.h>

#include <bit>
#include <cstring>
#include <functional>

#include "core/hashed_memo.hpp"
#include "headwater/identity.hpp"
#include "headwater/planet_folder.hpp"
#include "io/input_file.hpp"
#include "io/planet/files.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view continents_format = "headwater-continents 1, ";
constexpr std::uintmax_t most_continent_megabytes = 4000;

using FeatureShape = decltype(ForcedFeature::shape);

template <typename Type>
concept PlainNumber = std::is_arithmetic_v<Type> || std::is_enum_v<Type>;
template <typename Given, typename Type>
concept MaybeConst = std::same_as<std::remove_const_t<Given>, Type>;

// Each type's members are listed once, for both `ByteWriter` and `ByteReader`.
void transfer(auto& io, MaybeConst<Vec3> auto& point) { io(point.x, point.y, point.z); }
void transfer(auto& io, MaybeConst<CourseNode> auto& node) { io(node.at, node.discharge, node.catchment); }
void transfer(auto& io, MaybeConst<RiverCourse> auto& course) {
    io(course.name, course.mouth.into, course.mouth.name, course.nodes, course.drawn);
}
void transfer(auto& io, MaybeConst<Hill> auto& hill) {
    io(hill.height, hill.absolute, hill.radii.x, hill.radii.y, hill.rotation, hill.roughness, hill.seed);
}
void transfer(auto& io, MaybeConst<LandscapePatch> auto& patch) {
    io(patch.surface, patch.size.x, patch.size.y, patch.rotation, patch.feather, patch.heights);
}
void transfer(auto& io, MaybeConst<PlanetFeature> auto& laid) {
    io(laid.feature.shape, laid.up, laid.east, laid.reach, laid.anchor_ground);
}
void transfer(auto& io, MaybeConst<PlanetPlace> auto& place) { io(place.name, place.disk, place.at); }
/// All that shapes the heights, and so not the places.
void transfer(auto& io, MaybeConst<Continents> auto& continents) {
    io(continents.size, continents.elevations, continents.courses, continents.features);
}

struct ByteWriter {
    std::string bytes;

    void operator()(const auto&... items) { (put(items), ...); }

    void put(const FeatureShape& shape) {
        put(std::holds_alternative<Hill>(shape));
        std::visit(std::ref(*this), shape);
    }
    void put(const Heightmap& map) { (*this)(map.window().columns, map.window().rows, map.samples()); }
    void put(const std::shared_ptr<const PatchSurface>& surface) {
        (*this)(surface->heights, surface->weights.has_value());
        if (const auto& weights = surface->weights) {
            put(*weights);
        }
    }
    template <typename Item> void put(const Item& item) {
        if constexpr (PlainNumber<Item>) {
            bytes.append(std::bit_cast<std::array<char, sizeof(Item)>>(item).data(), sizeof(Item));
        } else if constexpr (std::ranges::range<Item>) {
            put(std::uint64_t{item.size()});
            for (const auto& part : item) {
                put(part);
            }
        } else {
            transfer(*this, item);
        }
    }
};

struct ByteReader {
    std::filesystem::path file;
    std::string_view rest;

    void operator()(auto&... items) { (take(items), ...); }

    void require(bool sound) const {
        if (!sound) {
            refuse(file, "is damaged. Bake the folder again.");
        }
    }

    template <typename Item> [[nodiscard]] Item next() {
        Item item{};
        take(item);
        return item;
    }
    [[nodiscard]] Heightmap next_map() {
        const int columns = next<int>();
        const int rows = next<int>();
        const auto samples = next<std::vector<float>>();
        require(columns > 1 && samples.size() == Window{0, 0, columns, rows}.size());
        Heightmap map(Grid::plain(columns, rows, 1));
        std::ranges::copy(samples, map.samples().begin());
        return map;
    }

    void take(FeatureShape& shape) {
        shape = next<std::uint8_t>() != 0 ? FeatureShape(next<Hill>()) : FeatureShape(next<LandscapePatch>());
    }
    void take(std::shared_ptr<const PatchSurface>& surface) {
        PatchSurface read{next_map(), {}};
        if (next<std::uint8_t>() != 0) {
            read.weights = next_map();
        }
        surface = std::make_shared<const PatchSurface>(std::move(read));
    }
    template <typename Item> void take(Item& item) {
        if constexpr (PlainNumber<Item>) {
            require(rest.size() >= sizeof(Item));
            std::memcpy(&item, &rest.front(), sizeof(Item));
            rest.remove_prefix(sizeof(Item));
        } else if constexpr (std::ranges::range<Item>) {
            std::uint64_t count = 0;
            take(count);
            require(count <= rest.size());
            item.resize(count);
            for (auto& part : item) {
                take(part);
            }
        } else {
            transfer(*this, item);
        }
    }
};

std::string body_of(const auto&... items) {
    ByteWriter writer;
    writer(items...);
    return std::move(writer.bytes);
}

std::uint64_t checksum_of(std::span<const char> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

} // namespace

std::string continents_bytes(const Continents& continents, std::uint64_t world) {
    const std::string body = body_of(continents, continents.places);
    ByteWriter writer{fmt::format("{}{}{}\n", continents_format, planet_stamp, id_text(world))};
    writer(checksum_of(body));
    return writer.bytes + body;
}

void read_continents(const std::filesystem::path& file, Continents& continents) {
    const std::string bytes = read_whole_file(file, most_continent_megabytes);
    if (!bytes.starts_with(continents_format)) {
        refuse(file, "is not a file of continents that this version of Headwater reads. Bake the folder again.");
    }
    ByteReader reader{file, std::string_view(bytes).substr(bytes.find('\n') + 1)};
    std::uint64_t checksum = 0;
    reader(checksum);
    reader.require(checksum == checksum_of(reader.rest));
    reader(continents, continents.places);
    reader.require(continents.size >= least_drainage_size && continents.size <= greatest_drainage_size &&
                   continents.elevations.size() == CubeGrid(continents.size).count());
}

std::uint64_t world_id(const Planet& planet) {
    const Continents& continents = planet.continents();
    const PlanetSettings& settings = continents.settings;
    // The other settings act only through the continents.
    std::uint64_t hash = folded(folded(checksum_of(body_of(continents)), continents.seed),
                                {settings.radius, settings.relief, settings.height_range[0], settings.height_range[1],
                                 1.0 * settings.bits, 1.0 * settings.face_size});
    for (const PlanetRiver& river : planet.rivers()) {
        for (const PlanetStation& station : river.stations) {
            hash =
                folded(hash, {station.at.x, station.at.y, station.at.z, station.surface, station.width, station.depth});
        }
    }
    return hash == 0 ? 1 : hash;
}

} // namespace headwater
