#pragma once

#include <map>
#include <string>

#include "studio/site.hpp"

// The calls under /api/. They throw `Refusal` or `InputError`.
namespace headwater::studio {

struct Answer {
    std::string bytes;
    const char* type = "application/json";
};

using Query = std::multimap<std::string, std::string>;

[[nodiscard]] Answer answer_get(Site& site, const std::string& call, const Query& query);
[[nodiscard]] Answer answer_post(Site& site, const std::string& call, const std::string& body);

} // namespace headwater::studio
