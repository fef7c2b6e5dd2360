// Usage: bake RECIPE FOLDER
#include <cstdio>

#include <headwater/bake.hpp>
#include <headwater/recipe.hpp>

int main(int count, char** arguments) {
    if (count != 3) {
        std::fputs("Usage: bake RECIPE FOLDER\n", stderr);
        return 2;
    }
    try {
        const headwater::Report report = headwater::bake(headwater::read_recipe(arguments[1]), {.out = arguments[2]});
        return report.passed() ? 0 : 1;
    } catch (const headwater::InputError& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
