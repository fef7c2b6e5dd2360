#include "carve/profile.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"

namespace headwater {
namespace {

/// On a full bend, the deepest line lies this share of the way to the outer bank.
constexpr double thalweg_swing = 0.45;

/// The lesser of two heights, rounded off where they are within `radius` of each other.
double soft_min(double a, double b, double radius) {
    const double overlap = radius - std::abs(a - b);
    return overlap > 0 ? std::min(a, b) - overlap * overlap / (4 * radius) : std::min(a, b);
}

/// The share of the full depth, at `across` from 0 on the line to 1 at the edge.
double natural_bed(double across, double outer) {
    const double thalweg = thalweg_swing * outer;
    const bool past_thalweg = across > thalweg;
    const double way = past_thalweg ? (across - thalweg) / (1 - thalweg) : (thalweg - across) / (1 + thalweg);
    const double bowl = 1 - way * way;
    // Towards the inner bank the bed rises to a bar and levels out.
    const double bar = past_thalweg ? std::max(0.0, -outer) : outer;
    return mix(bowl, bowl * bowl, 0.8 * bar);
}

/// Cuts end at a tunnel's mouth, while banks that hold water run right up to the end of their reach.
double apply(const HalfSection& half, double old_height, double height) {
    const double share = height < old_height ? smoothstep(0.5, 1, half.daylight) : smoothstep(0, 0.5, half.embanked);
    return mix(old_height, height, share);
}

} // namespace

double bed_height(const HalfSection& half, double offset, double old_height, const CarveSettings& settings,
                  double cell) {
    const double across = offset / half.half_width;
    const double from_edge = half.half_width - offset;
    // A channel of few cells has no room for a bar.
    const double outer = half.outer * smoothstep(cell, 3 * cell, half.half_width);
    double depth = half.depth * natural_bed(across, outer);
    if (settings.style == BankStyle::embanked) {
        depth = std::max(depth, std::min(half.depth, half.rise * from_edge));
    }
    const double bed = half.level - depth;
    if (old_height >= bed) {
        return apply(half, old_height, bed);
    }
    // A deeper hollow stays as a pool, but for the foot of the bank.
    const double foot = std::max(old_height, std::min(bed, half.level - from_edge));
    return apply(half, old_height, mix(old_height, foot, smoothstep(0.5, 1, across)));
}

double bank_height(const HalfSection& half, double beyond, double room, double old_height,
                   const CarveSettings& settings, double cell) {
    const double on_bank = std::min(beyond, half.bank_width);
    const double lowest = half.lowest_bank(on_bank, settings.style);
    double height = old_height;
    if (beyond <= half.bank_width) {
        const double highest = half.highest_bank(beyond, settings.style);
        // The top of a cut is rounded, except where the blend takes over from it.
        const double rounding = 0.8 * (highest - half.level) * smoothstep(half.bank_width, half.bank_width / 2, beyond);
        height = soft_min(old_height, highest, rounding);
        height = std::max(height, half.embanked > 0 ? lowest : std::min(old_height, lowest));
    } else {
        // The change at the back of the berm dies away, so the land keeps its own shape on any slope.
        const double past = beyond - half.bank_width;
        const auto remaining = [&](double change) {
            const double run = blend_width(half, change, settings, cell);
            return change * smoothstep(1, 0, past / std::min(run, past + room));
        };
        const double cut = std::clamp(old_height - lowest, 0.0, remaining(half.cut));
        const double fill = std::clamp(lowest - old_height, 0.0, remaining(half.fill));
        height += fill - cut;
    }
    const double most = steepest_change * room;
    return std::clamp(apply(half, old_height, height), old_height - most, old_height + most);
}

} // namespace headwater
