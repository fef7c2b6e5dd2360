#include <algorithm>
#include <map>
#include <memory>
#include <numeric>

#include "core/parallel.hpp"
#include "water/surface/net.hpp"

namespace headwater {
namespace {

void sort_without_repeats(std::vector<std::uint32_t>& numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
}

/// All squares' triangles in one list, and which of them meet at each peg.
class Fans {
  public:
    explicit Fans(const Net& net) : starts_(net.pegs.size() + 1) {
        for (const Net::Square& square : net.squares) {
            if (!square.triangles.empty()) {
                runs.push_back({triangles.size(), triangles.size() + square.triangles.size() - 1});
                triangles.insert(triangles.end(), square.triangles.begin(), square.triangles.end());
            }
        }
        for (const auto [a, b, c] : triangles) {
            ++starts_[a];
            ++starts_[b];
            ++starts_[c];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        fans_.resize(starts_.back());
        for (auto i = static_cast<std::uint32_t>(triangles.size()); i-- > 0;) {
            for (const std::uint32_t peg : triangles[i]) {
                fans_[--starts_[peg]] = i;
            }
        }
    }

    std::vector<Triangle> triangles;
    std::vector<Run> runs; ///< Of each square that has any.

    /// In order.
    [[nodiscard]] std::span<const std::uint32_t> round(std::uint32_t peg) const {
        return std::span(fans_).subspan(starts_[peg], starts_[peg + 1] - starts_[peg]);
    }

    [[nodiscard]] bool has_side(std::uint32_t from, std::uint32_t to) const {
        return std::ranges::any_of(round(from), [&](std::uint32_t i) {
            const auto [a, b, c] = triangles[i];
            return (a == from && b == to) || (b == from && c == to) || (c == from && a == to);
        });
    }

    /// A run and three rings round it, in order. A normal reads the heights of the pegs next to it, a peg is tucked
    /// in with those next to that, and each of those is levelled with the next again.
    [[nodiscard]] std::vector<std::uint32_t> with_rings(Run run) const {
        std::vector<std::uint32_t> own(run.last - run.first + 1);
        std::iota(own.begin(), own.end(), static_cast<std::uint32_t>(run.first));
        std::vector<std::uint32_t> rings = touching(touching(touching(own, run), run), run);
        rings.insert(std::ranges::lower_bound(rings, own.front()), own.begin(), own.end());
        return rings;
    }

  private:
    /// Those outside `run` that share a corner with any of these.
    [[nodiscard]] std::vector<std::uint32_t> touching(std::span<const std::uint32_t> some, Run run) const {
        const auto outside = [&](std::uint32_t i) { return i < run.first || i > run.last; };
        std::vector<std::uint32_t> pegs;
        for (const std::uint32_t i : some) {
            std::ranges::copy_if(triangles[i], std::back_inserter(pegs), [&](std::uint32_t peg) {
                return outside(round(peg).front()) || outside(round(peg).back());
            });
        }
        sort_without_repeats(pegs);
        std::vector<std::uint32_t> found;
        for (const std::uint32_t peg : pegs) {
            std::ranges::copy_if(round(peg), std::back_inserter(found), outside);
        }
        sort_without_repeats(found);
        return found;
    }

    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> fans_;
};

Sheet sheet_of(const Net& net, const Fans& fans, std::span<const std::uint32_t> triangles, Run own) {
    std::vector<std::uint32_t> pegs;
    for (const std::uint32_t i : triangles) {
        pegs.insert(pegs.end(), fans.triangles[i].begin(), fans.triangles[i].end());
    }
    sort_without_repeats(pegs);
    Sheet sheet{.pegs = net.copies_of(pegs), .own = own};
    for (const std::uint32_t i : triangles) {
        const Triangle in_net = fans.triangles[i];
        const Triangle corners{place_in(pegs, in_net[0]), place_in(pegs, in_net[1]), place_in(pegs, in_net[2])};
        sheet.triangles.push_back(corners);
        for (std::size_t k = 0; k < 3; ++k) {
            if (!fans.has_side(in_net.at((k + 1) % 3), in_net.at(k))) {
                sheet.border.push_back({corners.at(k), corners.at((k + 1) % 3)});
            }
        }
    }
    return sheet;
}

Mesh welded(std::vector<std::shared_ptr<const SurfacePiece>> pieces) {
    Mesh mesh;
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const auto& piece : pieces) {
        vertices += piece->mesh.vertices.size();
        triangles += piece->mesh.triangles.size();
    }
    mesh.vertices.reserve(vertices);
    mesh.triangles.reserve(triangles);
    std::map<std::array<double, 4>, std::uint32_t> seams;
    for (auto& next_piece : pieces) {
        const auto piece = std::move(next_piece);
        std::vector<std::uint32_t> numbers(piece->mesh.vertices.size());
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const Vertex& vertex = piece->mesh.vertices[i];
            const auto next = static_cast<std::uint32_t>(mesh.vertices.size());
            numbers[i] =
                piece->on_seam[i]
                    ? seams.try_emplace({vertex.at.x, vertex.at.y, vertex.uv.x, vertex.uv.y}, next).first->second
                    : next;
            if (numbers[i] == next) {
                mesh.vertices.push_back(vertex);
            }
        }
        for (const auto [a, b, c] : piece->mesh.triangles) {
            mesh.triangles.push_back({numbers[a], numbers[b], numbers[c]});
        }
    }
    return mesh;
}

} // namespace

Mesh mesh_of(const Net& net, const Scene& scene, const Surroundings& surroundings, WaterMemory& memory,
             const Context& context) {
    const Fans fans(net);
    std::vector<std::shared_ptr<const SurfacePiece>> pieces(fans.runs.size());
    parallel_for(pieces.size(), [&](std::size_t i) {
        context.check_cancel();
        const Run run = fans.runs[i];
        const std::vector<std::uint32_t> triangles = fans.with_rings(run);
        const std::size_t first = place_in(triangles, static_cast<std::uint32_t>(run.first));
        const Run own{first, first + run.last - run.first};
        std::uint64_t hash = folded(folded(0, own.first), own.last);
        Box bounds;
        for (const std::uint32_t triangle : triangles) {
            for (const std::uint32_t peg : fans.triangles[triangle]) {
                hash = folded(hash, net.hashes[peg]);
                bounds.include(net.pegs[peg].at.plan());
            }
        }
        pieces[i] = memory.pieces.recall(folded(hash, surroundings.hash(bounds)), [&] {
            Sheet sheet = sheet_of(net, fans, triangles, own);
            tuck_in(sheet, scene);
            return piece_of(sheet, scene);
        });
    });
    return welded(std::move(pieces));
}

} // namespace headwater
