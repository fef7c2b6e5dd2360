// The half of the benchmarks that run.py cannot do through the program. It prints its figures as JSON.
#include <cstdio>
#include <exception>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "jobs.hpp"

namespace headwater::bench {
namespace {

nlohmann::json run(const std::vector<std::string>& words) {
    if (words.size() == 3 && words[0] == "map") {
        return write_map(std::stoi(words[1]), words[2]);
    }
    if (words.size() == 2 && words[0] == "png") {
        return time_png(words[1]);
    }
    if (words.size() == 1 && words[0] == "noise") {
        return time_noise();
    }
    if (words.size() == 3 && words[0] == "drag") {
        return time_drags(words[1], words[2]);
    }
    throw std::invalid_argument("Usage: headwater_bench map SIDE FOLDER | png FOLDER | noise | drag RECIPE FOLDER\n");
}

} // namespace
} // namespace headwater::bench

int main(int count, char** words) try {
    const std::span arguments = std::span(words, static_cast<std::size_t>(count)).subspan(1);
    std::puts(headwater::bench::run({arguments.begin(), arguments.end()}).dump().c_str());
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
