#include "io/ground_record.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "headwater/identity.hpp"
#include "io/document/json_whole.hpp"

namespace headwater {
namespace {

constexpr std::string_view ground_format = "headwater-ground";
constexpr int ground_version = 1;

using Ordered = nlohmann::ordered_json; // The ids come first, so that they are quick to find.

Ordered rim_json(const RimRecord& rim) {
    const auto listed = [](Window window) { return Ordered{window.column, window.row, window.columns, window.rows}; };
    Ordered held = Ordered::array();
    std::ranges::transform(rim.held, std::back_inserter(held), listed);
    Ordered kinds = Ordered::array();
    for (const KindRun& run : rim.kinds) {
        kinds.push_back({run.river, run.first, run.last, name_of(run.kind)});
    }
    return {{"frame", listed(rim.frame)}, {"held", held}, {"kinds", kinds}, {"sea", rim.sea}};
}

/// Unset if it does not go with a part of this size.
std::optional<RimRecord> rim_in(const nlohmann::json& json, Window part) {
    const auto window_in = [](const nlohmann::json& list) {
        const auto number = [&](std::size_t i) { return std::clamp(whole_in<int>(list.at(i)), -1'000'000, 1'000'000); };
        return Window{number(0), number(1), number(2), number(3)};
    };
    RimRecord rim{.frame = window_in(json.at("frame")), .sea = json.at("sea")};
    std::ranges::transform(json.at("held"), std::back_inserter(rim.held), window_in);
    for (const auto& run : json.at("kinds")) {
        const auto kind = std::ranges::find(kind_names, run.at(3).get<std::string>()) - kind_names.begin();
        if (kind == std::ssize(kind_names)) {
            return std::nullopt;
        }
        rim.kinds.push_back(
            {run.at(0), whole_in<std::size_t>(run.at(1)), whole_in<std::size_t>(run.at(2)), static_cast<Kind>(kind)});
    }
    return part.clipped(rim.frame) == part ? std::optional(std::move(rim)) : std::nullopt;
}

} // namespace

std::string ground_json(const GroundRecord& record) {
    Ordered squares = Ordered::array();
    for (const Fingerprint& print : record.fingerprints) {
        squares.push_back({print.hash, print.sum, print.column_moment, print.row_moment});
    }
    Ordered json{{"format", ground_format},
                 {"version", ground_version},
                 {"world", id_text(record.world)},
                 {"edited_from", record.edited_from != 0 ? Ordered(id_text(record.edited_from)) : nullptr},
                 {"columns", record.columns},
                 {"rows", record.rows},
                 {"height_range", record.height_range ? Ordered(*record.height_range) : nullptr},
                 {"squares", squares}};
    if (record.rim) {
        json["rim"] = rim_json(*record.rim);
    }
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
        GroundRecord record{.columns = whole_in<int>(json.at("columns")), .rows = whole_in<int>(json.at("rows"))};
        if (!json.at("height_range").is_null()) {
            record.height_range = json.at("height_range").get<std::array<double, 2>>();
        }
        for (const auto& square : json.at("squares")) {
            record.fingerprints.push_back(
                {whole_in<std::uint64_t>(square.at(0)), square.at(1), square.at(2), square.at(3)});
        }
        Window covered{0, 0, record.columns, record.rows};
        if (json.contains("rim")) {
            record.rim = rim_in(json.at("rim"), covered);
            if (!record.rim) {
                throw refusal("its rim is damaged");
            }
            covered = record.rim->frame;
        }
        const auto across = [](int samples) { return samples > 0 ? (samples - 1) / fingerprint_size + 1 : 0; };
        if (record.fingerprints.size() != Window{0, 0, across(covered.columns), across(covered.rows)}.size()) {
            throw refusal("its squares do not match its size");
        }
        return record;
    } catch (const nlohmann::json::exception& error) {
        throw refusal(error.what());
    } catch (const std::domain_error& error) {
        throw refusal(error.what());
    }
}

} // namespace headwater
