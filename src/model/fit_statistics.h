/* What is known of the fit behind a Model: how it was made, and how well it predicts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Of test over predicted: the mean and the coefficient of variation, and the b and V_δ of EN 1990.
 */
typedef struct {
    double mean, cov, b, v_delta;
} TestRatios;

typedef struct {
    const char *family; /* its name; NULL if there is no fit */
    bool curves_chosen, firth;
    double ridge; /* the penalty, or NaN */
    size_t n_rows, n_dropped;
    size_t n_tests;  /* that the rows of a table of counts stand for; else 0 */
    size_t n_series; /* 0 if the rows are independent */
    char *weights;   /* unless they count the tests of each row's outcome; may be NULL */
    bool of_means;   /* they count the tests that each row is the mean of */
    bool rare_bound; /* less than one test is expected beyond it */
    bool censored;
    double longest;       /* test, if the results of a censored outcome go beyond it; else NaN */
    char *where;          /* the condition that chose the rows; may be NULL */
    bool units_converted; /* so the condition is not in the chart's units */

    const char *scheme; /* the key of the way of validating; NULL if the scores are in sample */
    size_t scheme_size; /* its folds, resamples or rows */
    char *group;        /* the column whose rows keep to one fold; may be NULL */
    bool whole_series;  /* none was split */
    size_t n_skipped;

    bool typed;          /* an equation that was held against the rows */
    size_t n_parameters; /* of that equation, which were fitted to them */
    TestRatios ratios;   /* of that equation, over all the rows */
    size_t *tied_to;     /* for each input, the first of those that the rows tie it to */

    size_t n_classes;
    size_t n_events; /* of two classes: the tests of the second; if censored, the failures */
    /* Each is NaN where it does not apply. */
    double r2, rmse, auc, accuracy, pair_accuracy[2], ordinal_accuracy, concordance, coverage;
} Evidence;
