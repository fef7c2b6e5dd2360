#include "io/ground_record.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "headwater/identity.hpp"

namespace headwater {
namespace {

constexpr std::string_view ground_format = "headwater-ground";
constexpr int ground_version = 1;

} // namespace

std::string ground_json(const GroundRecord& record) {
    using Ordered = nlohmann::ordered_json; // The ids come first, so that they are quick to find.
    Ordered squares = Ordered::array();
    for (const Fingerprint& print : record.fingerprints) {
        squares.push_back({print.hash, print.sum, print.column_moment, print.row_moment});
    }
    const Ordered json{{"format", ground_format},
                       {"version", ground_version},
                       {"world", id_text(record.world)},
                       {"edited_from", record.edited_from != 0 ? Ordered(id_text(record.edited_from)) : nullptr},
                       {"columns", record.columns},
                       {"rows", record.rows},
                       {"height_range", record.height_range ? Ordered(*record.height_range) : nullptr},
                       {"squares", squares}};
    return json.dump() + "\n";
}

GroundRecord read_ground_record(const std::filesystem::path& file) {
    const auto refusal = [&](std::string_view cause) {
        return InputError(fmt::format("{}: {}. Bake the folder again", file.string(), cause));
    };
    std::ifstream stream(file, std::ios::binary);
    if (!stream) {
        throw refusal("it cannot be opened");
    }
    try {
        const auto json = nlohmann::json::parse(stream);
        if (json.at("format").get<std::string>() != ground_format || json.at("version") != ground_version) {
            throw refusal("it is not a ground record that this version of Headwater reads");
        }
        GroundRecord record{.columns = json.at("columns"), .rows = json.at("rows")};
        if (!json.at("height_range").is_null()) {
            record.height_range = json.at("height_range").get<std::array<double, 2>>();
        }
        for (const auto& square : json.at("squares")) {
            record.fingerprints.push_back({square.at(0), square.at(1), square.at(2), square.at(3)});
        }
        const auto across = [](int samples) { return samples > 0 ? (samples - 1) / fingerprint_size + 1 : 0; };
        if (record.fingerprints.size() != Window{0, 0, across(record.columns), across(record.rows)}.size()) {
            throw refusal("its squares do not match its size");
        }
        return record;
    } catch (const nlohmann::json::exception& error) {
        throw refusal(error.what());
    }
}

} // namespace headwater
