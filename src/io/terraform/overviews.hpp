#pragma once

#include <gdal.h>

#include <span>

#include "terraform/cuts.hpp"

namespace headwater {

/// Computes anew those pixels of `overview` that lie over changed samples of `full`. Failures go to the `GdalScope`.
void refresh_overview(GDALRasterBandH full, GDALRasterBandH overview, std::span<const SampleChange> changes);

} // namespace headwater
