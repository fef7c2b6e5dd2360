#include "io/setting_keys.hpp"

#include <fmt/core.h>

namespace headwater {
namespace {

constexpr std::size_t longest_name = 200;
constexpr std::string_view slope_unit = "metres across for each metre up";

} // namespace

// clang-format off
const Keys<CarveSettings> carve_keys{
    {"style", [](const Field& f, auto& to) { to.style = f.choice<BankStyle>(bank_style_words); }},
    {"bank_slope", [](const Field& f, auto& to) { to.bank_slope = f.number({1, 20, slope_unit}); }},
    {"blend_slope", [](const Field& f, auto& to) { to.blend_slope = f.number({2, 50, slope_unit}); }},
    {"freeboard", [](const Field& f, auto& to) { to.freeboard = f.number_or_null({0.05, 10, "metres"}); }},
    {"berm", [](const Field& f, auto& to) { to.berm = f.number_or_null({0, 50, "metres"}); }},
};
// clang-format on

std::string name_in(const Field& field) {
    if (field.text().size() > longest_name) {
        field.refuse(fmt::format("the name is over the limit of {} bytes. Shorten it.", longest_name));
    }
    return field.text();
}

void claim_name(const Field& table, const std::string& name, std::set<std::string>& taken, std::string_view thing) {
    if (!name.empty() && !taken.insert(name).second) {
        table.find("name").value_or(table).refuse(
            fmt::format("another {} is also called '{}'. Give each a name of its own.", thing, name));
    }
}

} // namespace headwater
