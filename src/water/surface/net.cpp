#include "water/surface/net.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <cmath>
#include <tuple>

namespace headwater {
namespace {

/// A power of two, in metres: coarse enough that no two pegs weld, and that a float holds every offset from a chunk's
/// corner exactly. It has a bit to spare for the triangles that overhang their chunk.
double lattice_unit(const Scene& scene) {
    const Vec2 sides = scene.ground->grid().local_bounds().high;
    const double chunk = std::min(scene.settings.chunk_size.value_or(0), std::max(sides.x, sides.y));
    const double farthest = std::max(chunk, usual_cells_a_chunk * scene.cell);
    int exponent = 0;
    std::frexp(farthest, &exponent);
    return std::ldexp(1, std::max(-7, exponent - 23));
}

Net::Address address_of(const Net& net, Vec2 point) {
    const auto index = [&](double metres) {
        return static_cast<int>(std::floor(std::clamp(metres / net.square_size, -1e9, 1e9)));
    };
    return {index(point.x), index(point.y)};
}

/// Calls `visit` with each square that a box touches, in order.
template <typename Visit> void for_each_square(const Net& net, const Box& box, const Visit& visit) {
    const auto [west, south] = address_of(net, box.low);
    const auto [east, north] = address_of(net, box.high);
    for (int x = west; x <= east; ++x) {
        for (auto square = std::ranges::lower_bound(net.squares, Net::Address{x, south}, {}, &Net::Square::address);
             square != net.squares.end() && square->address <= Net::Address{x, north}; ++square) {
            visit(*square);
        }
    }
}

Box box_round(const Net& net, Pegs::String string) {
    Box box;
    box.include(net.pegs[string[0]].at.plan());
    box.include(net.pegs[string[1]].at.plan());
    return box;
}

std::uint64_t peg_hash(const Peg& peg, const Surroundings& surroundings) {
    return folded(peg.owner == Peg::still ? 0 : surroundings.identity(peg.owner),
                  {peg.at.x, peg.at.y, peg.at.z, peg.rim ? 1.0 : 0.0, peg.course.x, peg.course.y, peg.foam,
                   peg.depth.value_or(-1)});
}

} // namespace

LatticePoint Net::on_lattice(Vec2 point) const { return {std::llround(point.x / unit), std::llround(point.y / unit)}; }

Vec2 Net::off_lattice(LatticePoint point) const {
    return {static_cast<double>(point.x) * unit, static_cast<double>(point.y) * unit};
}

bool Net::has_peg_at(Vec2 point) const {
    return std::ranges::binary_search(
        pegs, std::pair(address_of(*this, point), on_lattice(point)), {},
        [this](const Peg& peg) { return std::pair(address_of(*this, peg.at.plan()), on_lattice(peg.at.plan())); });
}

Box Net::bounds(const Square& square) const {
    const Vec2 low{square.address.first * square_size, square.address.second * square_size};
    return {low, low + Vec2{square_size, square_size}};
}

std::vector<std::uint32_t> Net::pegs_in(const Box& box) const {
    std::vector<std::uint32_t> found;
    for_each_square(*this, box, [&](const Square& square) {
        for (std::size_t i = square.pegs.first; i <= square.pegs.last; ++i) {
            if (box.contains(pegs[i].at.plan())) {
                found.push_back(static_cast<std::uint32_t>(i));
            }
        }
    });
    return found;
}

std::vector<std::uint32_t> Net::strings_in(const Box& box) const {
    std::vector<std::uint32_t> found;
    for_each_square(*this, box.grown(longest_string), [&](const Square& square) {
        if (!box.overlaps(square.round_strings)) {
            return;
        }
        const auto before = std::ssize(found);
        std::ranges::copy_if(square.strings, std::back_inserter(found),
                             [&](std::uint32_t i) { return box.overlaps(box_round(*this, strings[i])); });
        std::ranges::inplace_merge(found, found.begin() + before);
    });
    return found;
}

std::vector<Peg> Net::copies_of(std::span<const std::uint32_t> numbers) const {
    std::vector<Peg> copies(numbers.size());
    std::ranges::transform(numbers, copies.begin(), [&](std::uint32_t i) { return pegs[i]; });
    return copies;
}

Net net_of(const Scene& scene, const Surroundings& surroundings, const Pegs& pegs, int cells_a_square) {
    Net net{.unit = lattice_unit(scene), .square_size = cells_a_square * scene.cell};
    std::vector<std::tuple<Net::Address, LatticePoint, bool, std::uint32_t>> order(pegs.all.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) {
        const LatticePoint point = net.on_lattice(pegs.all[i].at.plan());
        order[i] = {address_of(net, net.off_lattice(point)), point, pegs.all[i].rim, i};
    }
    tbb::parallel_sort(order);
    std::vector<std::uint32_t> renumbered(order.size());
    std::vector<std::size_t> square_of(order.size());
    net.pegs.reserve(order.size());
    net.hashes.reserve(order.size());
    for (const auto& [address, point, rim, i] : order) {
        if (net.squares.empty() || net.squares.back().address != address) {
            net.squares.push_back({address, {net.pegs.size(), net.pegs.size()}});
        }
        if (const Vec2 at = net.off_lattice(point); net.pegs.empty() || net.pegs.back().at.plan() != at) {
            net.squares.back().pegs.last = net.pegs.size();
            net.pegs.emplace_back(pegs.all[i]).at = lifted(at, pegs.all[i].at.z);
            net.hashes.push_back(peg_hash(net.pegs.back(), surroundings));
        }
        renumbered[i] = static_cast<std::uint32_t>(net.pegs.size() - 1);
        square_of[i] = net.squares.size() - 1;
    }
    net.strings.resize(pegs.strings.size());
    for (std::uint32_t i = 0; i < net.strings.size(); ++i) {
        const auto [from, to] = pegs.strings[i];
        net.strings[i] = {renumbered[from], renumbered[to]};
        const Box box = box_round(net, net.strings[i]);
        Net::Square& home = net.squares[square_of[from]];
        home.strings.push_back(i);
        home.round_strings.include(box.low);
        home.round_strings.include(box.high);
        const double metres = distance(box.low, box.high);
        for (double* longest :
             {&net.longest_string, &home.longest_string, &net.squares[square_of[to]].longest_string}) {
            *longest = std::max(*longest, metres);
        }
    }
    return net;
}

} // namespace headwater
