#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "core/centreline.hpp"
#include "headwater/verify.hpp"
#include "places/kept_ground.hpp"
#include "verify/scope.hpp"
#include "water/lake_shape.hpp"

namespace headwater {

/// What the checks look at.
struct Inspection {
    std::span<const Centreline> rivers;
    std::span<const LakeShape> lakes;
    std::optional<double> sea_level;
    const Solution* solution = nullptr;
    const Grid* grid = nullptr;
    const Heightmap* baked = nullptr;
    const Heightmap* ground = nullptr; ///< What is measured: the baked ground, or an edited copy.
    double slack = 0;                  ///< Metres that the file's rounding can explain.
    const Scope* scope = nullptr;      ///< Of a part of a world.

    /// Whether a fault at a local point is this world's or part's to tell.
    [[nodiscard]] bool concerns(Vec2 point) const {
        return scope == nullptr || scope->samples.has_nearest(*grid, point);
    }
};

/// Holds what an inspection of a world refers to. It measures the world's own ground, or `edited`.
class Inspector {
  public:
    Inspector(const World& world, const EditedGround* edited, const Scope* scope = nullptr);

    [[nodiscard]] Inspection inspection() const;

  private:
    const World* world_;
    const EditedGround* edited_;
    const Scope* scope_;
    std::vector<Centreline> rivers_;
    std::vector<LakeShape> lakes_;
};

using Rule = std::function<Check(const Inspection&)>;

/// Applies the rules side by side.
[[nodiscard]] std::vector<Check> apply_rules(std::span<const Rule> rules, const Inspection& inspection,
                                             const Context& context, std::string_view stage);

/// How far off one place is; zero or less if it is sound.
struct Gauging {
    double excess = 0;
    double size = 0; ///< The figure to tell the user.
    Vec2 at;         ///< A local point.
};

struct Measurement {
    std::string wording; ///< A format for the size.
    std::string unit = "m";
    /// Unset at a place where the rule does not apply.
    std::function<std::optional<Gauging>(const Centreline&, Place)> read;
    double spacing = 0; ///< Metres between places; 0 for the stations alone.
};

/// Reads along every river, and adds one fault to `check` for each stretch of unsound places.
void measure_along(Check& check, const Inspection& inspection, const Measurement& measurement);

[[nodiscard]] Fault fault_on(const Centreline& river, Place place, const Inspection& inspection, double size,
                             std::string unit, std::string what);

/// Adds a fault, unless it is another part's to tell.
void add_fault(Check& check, const Inspection& inspection, Fault fault);

/// Metres from the source, also on a river that is cut from a longer one.
[[nodiscard]] double from_source(const Centreline& river, Place place);

/// A fault at a local point, told by the nearest river.
[[nodiscard]] Fault fault_at(Vec2 point, const Inspection& inspection, double size, std::string unit, std::string what);

/// Whether a station of this kind lies within `metres` along the line.
[[nodiscard]] bool near_kind(const Centreline& river, Place place, Kind kind, double metres);

/// How far a station lies from the spline's polyline, in plan or in height, whichever is more.
[[nodiscard]] std::vector<double> spline_errors(const River& river);

[[nodiscard]] Check check_stations(const Inspection& inspection);
[[nodiscard]] Check check_downhill(const Inspection& inspection);
[[nodiscard]] Check check_bends(const Inspection& inspection);
[[nodiscard]] Check check_spline(const Inspection& inspection);
[[nodiscard]] Check check_mouths(const Inspection& inspection);
[[nodiscard]] Check check_junctions(const Inspection& inspection);
[[nodiscard]] Check check_lakes(const Inspection& inspection);
[[nodiscard]] Check check_bed(const Inspection& inspection);
[[nodiscard]] Check check_banks(const Inspection& inspection);
[[nodiscard]] Check check_tunnels(const Inspection& inspection);
[[nodiscard]] Check check_untouched(const Inspection& inspection, const World& world,
                                    const SparseGrid<std::uint8_t>& changeable,
                                    const std::vector<Fingerprint>& uncarved);
[[nodiscard]] Check check_kept(const Inspection& inspection, const World& world, const KeptGround& kept,
                               const SparseGrid<std::uint8_t>& changeable);
[[nodiscard]] Check check_roads(const Inspection& inspection);

/// 1 at each sample of a design corridor or of a grading's footprint.
[[nodiscard]] SparseGrid<std::uint8_t> changeable_samples(const Solution& solution, const Grid& grid);

/// Adds to each fault beside kept ground that this may be why.
void blame_kept_ground(Check& check, const KeptGround& kept, const Grid& grid);

/// Given the `changeable_samples`.
[[nodiscard]] std::vector<Fingerprint> fingerprints_of(const Heightmap& ground,
                                                       const SparseGrid<std::uint8_t>& changeable);

} // namespace headwater
