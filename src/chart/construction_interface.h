/* A way of putting a Model's scales on a page. Everything else about a chart follows from where
 * they run, in code that all constructions share. */
#pragma once

#include "chart/chart.h"

/* How soon a construction is tried for a model. Those of the `kind` that an author asks for come
 * before all others. A true chart gives way to a later one of its own kind if it is poor, and to
 * one of another kind only if either is `is_general`. */
typedef enum {
    PREFERENCE_NEVER, /* not even if its kind is asked for */
    PREFERENCE_LAST,  /* only if its kind is asked for, or nothing else gives a chart */
    PREFERENCE_FALLBACK,
    PREFERENCE_RIVAL,
    PREFERENCE_USUAL,
    PREFERENCE_CUSTOM, /* the field expects it, as it does points for a probability */
} Preference;

/* Which of the Pins an author may give. */
typedef enum {
    PINS_NONE,
    PINS_PLACES, /* place, direction and labels; and the names of the pivots */
    PINS_AXES,   /* axis and spacing */
} PinSet;

/* It needs a `name`, a `style`, a `preference` and a `place`. The rest may be zero. */
struct Construction {
    const char *name;          /* in --explain */
    const ReadingStyle *style; /* one from text/standard_reading_styles.h, or its own */
    /* `place` follows these, with layout/common/scale_constraints.h. A chart that does not is
     * refused. */
    PinSet pins;
    size_t most_bounds; /* that it places itself; shared code adds the scales of the others */
    size_t
        most_portrait_inputs; /* with more, the page is first tried in landscape: always, for 0 */
    double good_input_share;  /* of the page's length: with a shorter input, the chart is poor */
    /* Beyond this, a true chart gives way to another try, or takes a larger page if the author has
     * chosen none. 0 for no limit. */
    double poor_slip_share;
    /* It has a true chart of nearly any model. So it is tried against a poor chart of any kind, its
     * miss is not held against it, and its reason is the one given if no chart is true. */
    bool is_general;
    bool is_quick; /* enough to be tried only to check a piece of advice */

    Preference (*preference)(const Model *model);

    /* Adds the scales and their steps within the chart's `area`: a scale for each input and each
     * result, over its whole range. `*cache` starts as NULL, and carries work from one trial page
     * to the next. Fails with ERROR_NO_ROOM where a larger page may do, and with ERROR_UNTRUE where
     * it finds no true chart. */
    bool (*place)(Chart *chart, void **cache, GError **error);

    /* In place of `most_portrait_inputs`. `*cache` is the one that `place` gets. */
    bool (*suits_portrait)(const Model *model, void **cache);

    /* After a chart was found wanting: whether the next `place` will give another. */
    bool (*try_another)(void *cache, const Chart *wanting);
    GDestroyNotify free_cache;

    /* The pins that would keep a variable's scale as it is, on the next sheet of a set. */
    Pins (*pins_of)(const Chart *chart, const Scale *scale);
};
