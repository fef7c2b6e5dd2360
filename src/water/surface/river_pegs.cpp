#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/along.hpp"
#include "core/maths.hpp"
#include "water/foam.hpp"
#include "water/surface/pegs.hpp"
#include "water/surface/rows.hpp"

namespace headwater {
namespace {

/// The glassy pour bulges through this share of a face's run, at this share of its drop.
constexpr double brow_run = 0.55;
constexpr double brow_drop = 0.3;
/// Metres. Under a higher ledge the bank at the lip is too far from the pool to serve both.
constexpr double shared_rim_drop = 1;
/// In each quarter of a rounded end.
constexpr int most_spokes = 8;

/// Pegs one river from source to mouth.
class Pegger {
  public:
    Pegger(const Scene& scene, std::size_t river) : scene_(&scene), river_(river), line_(&scene.rivers[river]) {}

    void add_plain_row(double along) {
        static constexpr std::array wide{-1.0, -0.6, 0.0, 0.6, 1.0};
        static constexpr std::array narrow{-1.0, 0.0, 1.0};
        const Frame frame(*line_, along);
        const Whiteness white(*scene_, river_, along);
        std::vector<Peg> row;
        for (const double across : frame.station.width > 3 * scene_->cell ? std::span<const double>(wide) : narrow) {
            Peg& peg = row.emplace_back(peg_at(frame, across, along));
            peg.foam = white.at(peg.at.plan(), scene_->solution->seed);
        }
        add_rims(row, add_row(row), frame.heading, frame.station.surface);
    }

    void add_ledge(const Ledge& ledge) {
        const double top = line_->river().stations[ledge.stations.first].surface;
        const double run = ledge.foot - ledge.lip;
        const Whiteness above(*scene_, river_, ledge.lip - summable(1e-3));
        const Whiteness below(*scene_, river_, ledge.foot + summable(1e-3));
        std::vector<Peg> lip;
        std::vector<Peg> foot;
        for (const auto [across, shift, slide] : ledge.knots) {
            const Frame frame(*line_, ledge.lip + summable(shift));
            Peg peg = peg_at(frame, across, ledge.lip + summable(shift));
            peg.at.z = top;
            peg.foam = ledge.pours_at(across) ? 0 : above.at(peg.at.plan(), scene_->solution->seed);
            lip.push_back(peg);
            peg.at = lifted(peg.at.plan() + frame.heading * (run + slide), top - ledge.drop);
            peg.course.y += run + summable(slide);
            // The tongue runs on unbroken through a small ledge's foam, which is therefore never a band.
            peg.foam =
                below.at(peg.at.plan(), scene_->solution->seed) * (across == ledge.tongue ? square(ledge.blend) : 1);
            // A slide breaks less than a drop.
            peg.foam *= 1 - 0.9 * smoothstep(0.1 * ledge.pool, 0.35 * ledge.pool, slide);
            foot.push_back(peg);
        }
        const Vec2 heading = Frame(*line_, ledge.lip).heading;
        const std::vector<Pegs::Id> lip_ids = add_row(lip);
        if (ledge.drop >= shared_rim_drop) {
            add_rims(lip, lip_ids, heading, top);
        }
        const std::vector<Pegs::Id> foot_ids = add_row(foot);
        add_rims(foot, foot_ids, heading, top - (ledge.drop >= shared_rim_drop ? ledge.drop : 0));
        for (std::size_t i = 1; i + 1 < lip.size(); ++i) {
            Pegs::Id brow = lip_ids[i];
            if (ledge.pours_at(ledge.knots[i].across)) {
                Peg peg = lip[i];
                peg.at = lifted(mix(lip[i].at.plan(), foot[i].at.plan(), brow_run), top - brow_drop * ledge.drop);
                peg.course.y += summable(brow_run * (foot[i].course.y - lip[i].course.y));
                brow = add(peg);
                pegs_.tie(lip_ids[i], brow);
            }
            pegs_.tie(brow, foot_ids[i]);
        }
    }

    /// Rounds an end off, as the carve does. `forward` is -1 at the source, before any row, and 1 at the mouth.
    void add_cap(double along, double forward) {
        const Frame frame(*line_, along);
        const Vec2 ahead = frame.heading * forward;
        const auto add_spoke = [&](Vec2 outward) -> Side {
            Peg peg = peg_at(frame, 1, along);
            peg.at = lifted(frame.station.at + outward * (frame.station.width / 2), frame.station.surface);
            peg.course = course_of(*scene_, river_, peg.at.plan());
            const Pegs::Id edge = add(peg);
            return {edge, edge ? add_rim(pegs_, *scene_, peg, outward, peg.at.z) : std::nullopt};
        };
        const Side tip = add_spoke(ahead);
        // A tributary may come in between two spokes, so they are no farther apart than rows are.
        const int spokes = std::clamp(static_cast<int>(frame.station.width / (4 * scene_->cell)), 2, most_spokes);
        for (const std::size_t side : {0U, 1U}) {
            Side last = tip;
            for (int i = 1; i < spokes; ++i) {
                const double turns = i / (4.0 * spokes);
                const Side spoke = add_spoke(ahead * sine_of_turns(0.25 - turns) +
                                             outward_of(frame.heading, side) * sine_of_turns(turns));
                join(spoke, std::exchange(last, spoke));
            }
            join(last, std::exchange(last_.at(side), last));
        }
    }

    [[nodiscard]] Pegs finish() { return std::move(pegs_); }

  private:
    struct Side {
        Pegs::Id edge;
        Pegs::Id rim;
    };

    /// Side 0 is the right.
    static Vec2 outward_of(Vec2 heading, std::size_t side) { return left_of(heading) * (side == 0 ? -1 : 1); }

    [[nodiscard]] Peg peg_at(const Frame& frame, double across, double along) const {
        const Station& station = frame.station;
        Peg peg{.at = lifted(frame.at(across), station.surface),
                .owner = station.kind == Kind::lake ? Peg::still : static_cast<std::uint32_t>(river_),
                .course = {across * station.width / 2, along}};
        if (station.kind >= Kind::underground) {
            peg.depth = station.depth * (1 - square(across));
        }
        return peg;
    }

    /// It is left out where a senior river has the say.
    Pegs::Id add(const Peg& peg) {
        const bool overruled = std::ranges::any_of(
            scene_->channels.near(peg.at.plan(), scene_->cell / 4, river_), [&](const InChannel& in) {
                return scene_->outranks(in.river, river_) && !scene_->left_to_engine(in.station.surface);
            });
        return overruled ? std::nullopt : pegs_.add(peg);
    }

    std::vector<Pegs::Id> add_row(std::span<const Peg> row) {
        std::vector<Pegs::Id> ids;
        ids.reserve(row.size());
        for (const Peg& peg : row) {
            ids.push_back(add(peg));
            pegs_.tie(ids.size() > 1 ? ids[ids.size() - 2] : std::nullopt, ids.back());
        }
        pegs_.tie(std::exchange(last_[0].edge, ids.front()), ids.front());
        pegs_.tie(std::exchange(last_[1].edge, ids.back()), ids.back());
        return ids;
    }

    void add_rims(std::span<const Peg> row, std::span<const Pegs::Id> ids, Vec2 heading, double level) {
        for (const std::size_t side : {0U, 1U}) {
            const std::size_t i = side * (row.size() - 1);
            const Pegs::Id rim =
                ids[i] ? add_rim(pegs_, *scene_, row[i], outward_of(heading, side), level) : std::nullopt;
            if (const Pegs::Id before = std::exchange(last_.at(side).rim, rim); before && rim) {
                join_rims(*before, *rim);
            }
        }
    }

    void join(Side one, Side other) {
        pegs_.tie(one.edge, other.edge);
        if (one.rim && other.rim) {
            join_rims(*one.rim, *other.rim);
        }
    }

    /// A narrow tributary may come in between two rows. A peg in its water then parts the rim.
    void join_rims(std::uint32_t from, std::uint32_t to) {
        const Vec2 start = pegs_.all[from].at.plan();
        const Vec2 end = pegs_.all[to].at.plan();
        const double metres = distance(start, end);
        if (metres > 1.5 * scene_->cell) {
            for (const InChannel& near : scene_->channels.near(mix(start, end, 0.5), metres / 2, river_)) {
                const Vec2 point = mix(start, end, nearest_share(start, end, near.station.at));
                if (const InChannel in = scene_->channels.locate(point, near.river); in.beyond < 0) {
                    pegs_.add({.at = lifted(point, in.station.surface),
                               .owner = static_cast<std::uint32_t>(in.river),
                               .course = {in.offset, in.along}});
                    return;
                }
            }
        }
        pegs_.tie(from, to);
    }

    const Scene* scene_;
    std::size_t river_;
    const Centreline* line_;
    Pegs pegs_;
    std::array<Side, 2> last_; ///< Where each side has got to.
};

} // namespace

double pegging_reach(const Centreline& river, double segment, double cell) {
    // The widest question is for the tributaries between the rims of two rows.
    return 3 * river.widest() + 8 * cell + segment + bank_reach(cell);
}

Pegs peg_river(const Scene& scene, std::size_t river) {
    const std::vector<Row> rows = rows_of(scene, river);
    if (rows.empty()) {
        return {};
    }
    Pegger pegger(scene, river);
    pegger.add_cap(0, -1);
    for (const Row row : rows) {
        if (row.ledge != nullptr) {
            pegger.add_ledge(*row.ledge);
        } else {
            pegger.add_plain_row(row.along);
        }
    }
    pegger.add_cap(rows.back().ledge != nullptr ? rows.back().ledge->foot : rows.back().along, 1);
    return pegger.finish();
}

} // namespace headwater
