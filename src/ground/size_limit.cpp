#include "ground/size_limit.hpp"

#include <fmt/core.h>

#include "headwater/error.hpp"

namespace headwater {

void check_map_size(double columns, double rows, std::string_view subject, std::string_view remedy) {
    if (columns <= most_samples_a_side && rows <= most_samples_a_side && columns * rows <= most_samples) {
        return;
    }
    throw InputError(fmt::format("{}: {:.0f} x {:.0f} samples is over the limit of {:.0f} million in all and {:.0f} "
                                 "million a side. {}",
                                 subject, columns, rows, most_samples / 1e6, most_samples_a_side / 1e6, remedy));
}

} // namespace headwater
