/* How the charts that are read in one way are explained and marked. A construction names one, so
 * that shared code need not ask which it serves. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Chart Chart;
typedef struct Step Step;

typedef struct {
    /* Adds the sentences on the steps to a key that has begun, by phrase_say. A chart that has none
     * yet gets as many as are likely.
     */
    void (*explain)(GString *key, const Chart *chart);
    /* One step's part of that, as markup, for the live page. May be NULL. */
    char *(*clause)(const Chart *chart, const Step *step);

    bool two_sided;     /* a line can carry a second variable on its back */
    bool names_repeats; /* the key names each input that has several scales */
    bool adds_points;   /* a worked case lists them, and its lines need no arrows and no steps */
    bool among_lines;   /* in one ink, a solid line of a case would pass for part of the chart */
    double answer_mm;   /* how far from its mark an answer may be written */
} ReadingStyle;
