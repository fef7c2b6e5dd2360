/* Usage: query FOLDER X Y RISE
 * Build it with: cc query.c $(pkg-config --cflags --libs headwater) -o query */
#include <stdio.h>
#include <stdlib.h>

#include <headwater/headwater.h>

int main(int count, char** arguments) {
    if (count != 5) {
        fputs("Usage: query FOLDER X Y RISE\n", stderr);
        return 2;
    }
    const double rise = atof(arguments[4]);
    headwater_world* world = NULL;
    headwater_reading here;
    if (headwater_open(arguments[1], rise, &world) != HEADWATER_OK ||
        headwater_query(world, atof(arguments[2]), atof(arguments[3]), rise, &here) != HEADWATER_OK) {
        fprintf(stderr, "%s\n", headwater_last_error());
        headwater_close(world);
        return 2;
    }
    if (here.depth > 0) {
        printf("height %.2f m, level %.2f m, depth %.2f m\n", here.height, here.level, here.depth);
    } else {
        printf("height %.2f m, dry\n", here.height);
    }
    headwater_close(world);
    return 0;
}
