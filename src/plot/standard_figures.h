/* The standard figures, over plain arrays, which are copied or summed up at once.
 *
 * Strings are plain text unless they are called `markup`. Titles may be NULL. */
#pragma once

#include "plot/roc_and_calibration.h"

/* Regression. `markup` names the outcome, as markup_title does. */

Figure *figure_actual_predicted(const char *title, const char *markup, const double *actual,
                                const double *predicted, size_t count);
Figure *figure_residuals(const char *title, const char *markup, const double *actual,
                         const double *predicted, size_t count);

/* Test over predicted along one quantity, with a line at 1. */
Figure *figure_ratios(const char *markup, const double *values, const double *ratios, size_t count,
                      bool whole);

/* Takes over the array of figures, which is not empty, and sets them in rows. */
Figure *figure_panels(const char *title, GPtrArray *figures);

/* Probabilities of an event. */

/* A curve for each forecast. The legend gives the area under each that has a name. */
Figure *figure_roc(const char *title, const Forecast *forecasts, size_t count);

/* The share of events in groups of like probability, with 95% intervals. */
Figure *figure_calibration(const char *title, const Forecast *forecasts, size_t count);

/* One line of such a figure. */
void plot_calibration(Plot *plot, Series series, const Calibration *groups);

/* The same as smooth curves, before and after the bootstrap's correction. */
Figure *figure_corrected_calibration(const char *title, const double *predicted,
                                     const double *apparent, const double *corrected, size_t count);

/* Net benefit against the threshold for acting, beside acting on all and on none. */
Figure *figure_decision(const char *title, const Forecast *forecasts, size_t count);

/* counts[actual × n_classes + predicted] */
Figure *figure_confusion(const char *title, const char *const *classes, const size_t *counts,
                         size_t n_classes);

/* Searches. */

typedef struct {
    Series series;
    const double *scores; /* after trial 1, 2, 3 and so on */
    size_t count;
} Progress;

Figure *figure_convergence(const char *title, const char *score_name, const Progress *curves,
                           size_t count);

/* Columns of a table. */

Figure *figure_histogram(const char *title, const char *markup, const double *values, size_t count);

/* A level bar for each name, from the top down. `spreads` may be NULL; else each bar has a whisker
 * of that length on both sides. */
Figure *figure_bars(const char *title, const char *value_name, const char *const *names,
                    const double *values, const double *spreads, size_t count);

/* A square matrix, values[row × count + column], shaded over `range` and printed to two places
 * where there is room. A range that passes below zero has a hue for each sign. */
Figure *figure_heat_map(const char *title, const char *const *names, const double *values,
                        size_t count, Range range);

typedef struct {
    const char *const *names;
    const double *const *columns;
    size_t n_columns, n_rows;
    /* Optional: each row's group, an index into `group_names` or NaN, which picks its marker. */
    const double *groups;
    const char *const *group_names;
    size_t n_groups;
} PairData;

/* Each column against each other, with histograms on the diagonal. Ten columns fill an A4 page. */
Figure *figure_pairs(const char *title, const PairData *data);
