#pragma once

#include <cmath>
#include <cstring>

#include "headwater/bake.hpp"
#include "studio/served.hpp"
#include "studio/server.hpp"
#include "studio/studio.hpp"
#include "support/rasters.hpp"

namespace headwater::studio {

namespace fs = std::filesystem;

inline constexpr PageFiles page{"<p>page", "script", "style"};
inline constexpr int side = 257;

/// Two valleys, along y = 64 and y = 192, that fall to the east.
inline float valleys(int x, int y) { return static_cast<float>(50 - 0.01 * x + 0.05 * std::abs(y % 128 - 64)); }

inline fs::path write_valleys(test::Scratch& scratch, const std::string& south = "[[10, 64], [128, 64], [256, 64]]") {
    std::vector<float> heights;
    for_each_sample({0, 0, side, side},
                    [&](int column, int row) { heights.push_back(valleys(column, side - 1 - row)); });
    std::string bytes(heights.size() * sizeof(float), '\0');
    std::memcpy(bytes.data(), heights.data(), bytes.size());
    scratch.write("valleys.r32", bytes);
    return scratch.write("world.toml",
                         "[terrain]\nfile = 'valleys.r32'\ncell_size = 1\nheight_range = [0, 1]\n"
                         "[water]\nchunk_size = 128\n"
                         "[[river]]\nname = 'north'\nwidth = 4\ncorridor = 10\nsketch = [[10, 192], [256, 192]]\n"
                         "[[river]]\nname = 'south'\nwidth = 4\ncorridor = 10\nsketch = " +
                             south + '\n');
}

inline std::vector<float> floats_in(const std::string& bytes) {
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(float));
    return values;
}

struct Served : testing::Test {
    JsonValue after_bake() {
        return client.until([](const JsonValue& state) { return state["bake"]["status"] != "running"; })["bake"];
    }
    void bake_saved() const { bake(read_recipe(scratch / "world.toml"), {.out = scratch / "baked"}); }
    int status_with(const std::string& header, const std::string& value, const std::string& path = "/api/state") {
        httplib::Headers headers = client.credentials();
        headers.erase(header);
        headers.emplace(header, value);
        return client.send("GET", path, headers).status;
    }

    test::Scratch scratch;
    Studio studio{write_valleys(scratch)};
    Server server{studio, page};
    test::StudioClient client{server.address()};
};

} // namespace headwater::studio
