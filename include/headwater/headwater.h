/* Headwater's C API: the ground and the water at any point of a baked world. See docs/embedding.md.
 * Lengths are metres, and points are in the coordinates of the folder's height.tif. Text is UTF-8. */
#ifndef HEADWATER_H
#define HEADWATER_H

#include <stdint.h>

#if !defined(_WIN32)
#define HEADWATER_API __attribute__((visibility("default")))
#elif defined(HEADWATER_EXPORTS)
#define HEADWATER_API __declspec(dllexport)
#else
#define HEADWATER_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* After any but HEADWATER_OK, headwater_last_error says what went wrong. */
typedef enum headwater_status {
    HEADWATER_OK = 0,
    HEADWATER_BAD_INPUT = 1, /* A folder that cannot be used, a rise out of range, or a null pointer. */
    HEADWATER_OFF_MAP = 2,
    HEADWATER_OUT_OF_MEMORY = 3,
    HEADWATER_INTERNAL_ERROR = 4
} headwater_status;

/* It never changes, so any threads may use it at once. */
typedef struct headwater_world headwater_world;

typedef struct headwater_info {
    uint64_t id; /* As in the folder's files. */
    /* The centres of the outermost samples. Queries are answered within these. */
    double west, south, east, north;
    double cell_x, cell_y;
    double greatest_rise; /* As given to headwater_open. */
} headwater_info;

typedef struct headwater_reading {
    double height;                /* Of the ground or the bed. NaN beside NoData. */
    double level;                 /* Of the water's surface. NaN where it is dry. */
    double depth;                 /* 0 where it is dry. */
    double flow_east, flow_north; /* Metres a second. */
} headwater_reading;

/* The library's, such as "0.1.0". */
HEADWATER_API const char* headwater_version(void);

/* This thread's latest failure, or "". The text lasts until its next one. */
HEADWATER_API const char* headwater_last_error(void);

/* Reads a flat world, a hex or a planet's patch into memory, and maps every flood up to `greatest_rise`, which is
 * 0 to 1,000. With 0 it maps none, and opens sooner. On failure, *world is null. */
HEADWATER_API headwater_status headwater_open(const char* folder, double greatest_rise, headwater_world** world);

/* No other thread may still be using the world. Null is allowed. */
HEADWATER_API void headwater_close(headwater_world* world);

HEADWATER_API headwater_status headwater_describe(const headwater_world* world, headwater_info* info);

/* With the rivers risen by `rise`: from 0, for the bake's own water, to the world's greatest. On failure, the
 * reading is dry and its height is NaN. */
HEADWATER_API headwater_status headwater_query(const headwater_world* world, double x, double y, double rise,
                                               headwater_reading* reading);

#ifdef __cplusplus
}
#endif

#endif
