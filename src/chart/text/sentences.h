/* What a caption says, as markup. */
#pragma once

#include "chart/chart.h"

/* What opens a paragraph, from the key of its phrase. */
char *sentences_heading(const char *key);

/* A sentence on some inputs, in its form for their number; nothing if there are none. */
void say_of_inputs(GString *paragraph, const char *key, const GPtrArray *inputs);

/* Whether some ticks of a rounded result's scale are on stretches or, if not `on_step`, are not.
 * Before there are ticks, the first is assumed. */
bool result_has_ticks(const Chart *chart, size_t result, bool on_step);

/* How to read the chart. One that has no steps yet gets a key of the likely length. */
char *sentences_key(const Chart *chart);

/* The model's error and the reader's; NULL if both are left out. */
char *sentences_accuracy(const Chart *chart);

/* A worked case: its inputs, their points if it has any, and its results. */
char *sentences_case(const Chart *chart, size_t index, bool with_points);

/* The inputs whose whole effect on the result is less than the chart's reading error. */
GPtrArray *sentences_slight_inputs(const Chart *chart);
