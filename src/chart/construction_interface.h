/* A way of putting a Model's scales on a page. Everything else about a chart follows from where
 * they run, in code that all constructions share. */
#pragma once

#include "chart/chart.h"

/* How soon a construction is tried for a model. */
typedef enum {
    PREFERENCE_NEVER,
    PREFERENCE_LAST,
    PREFERENCE_FALLBACK, /* if the alignment charts fail, or are hard to read */
    PREFERENCE_RIVAL,    /* if the usual one fails, or gives a poor chart */
    PREFERENCE_USUAL,
    PREFERENCE_CUSTOM, /* the field expects it, as it does points for a probability */
} Preference;

/* Which of the Pins an author may give. */
typedef enum {
    PINS_NONE,
    PINS_PLACES, /* place, direction and labels; and the names of the pivots */
    PINS_AXES,   /* axis and spacing */
} PinSet;

struct Construction {
    const char *name;
    PinSet pins;
    const ReadingStyle *style; /* its own, or one from text/reading_styles.h */
    size_t most_bounds; /* that it places itself; shared code adds the scales of the others */
    size_t most_portrait_inputs; /* with more, the page is first tried in landscape */
    double good_input_share;     /* of the page's length: with a shorter input, the chart is poor */
    /* Beyond this, a true chart gives way to another try, or takes a larger page if the author has
     * chosen none. 0 for no limit. */
    double poor_slip_share;
    /* It has a true chart of nearly any model. So it is tried against a poor chart of any kind, its
     * miss is not held against it, and its reason is the one given if no chart is true. */
    bool is_general;
    bool is_quick; /* enough to be tried only to check a piece of advice */

    Preference (*preference)(const Model *model);

    /* Adds the scales and their steps. `*cache` starts as NULL, and carries work from one trial
     * page to the next. Fails with ERROR_NO_ROOM where a larger page may do, and with ERROR_UNTRUE
     * where it finds no true chart. */
    bool (*place)(Chart *chart, void **cache, GError **error);

    /* The rest may be NULL. */

    /* In place of `most_portrait_inputs`. `*cache` is the one that `place` gets. */
    bool (*suits_portrait)(const Model *model, void **cache);

    /* After a chart was found wanting: whether the next `place` will give another. */
    bool (*try_another)(void *cache, const Chart *wanting);
    GDestroyNotify free_cache;

    /* The pins that would keep a variable's scale as it is, on the next sheet of a set. */
    Pins (*pins_of)(const Chart *chart, const Scale *scale);
};
