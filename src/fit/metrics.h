/* How well predictions agree with a Dataset.
 *
 * Throughout, `predicted` has dataset_width numbers for each of `rows` in turn: a value in the
 * outcome's own units, or the probability of each class. Each row counts by its weight. */
#pragma once

#include "fit/data/dataset.h"
#include "numeric/survival_statistics.h"

typedef enum {
    METRIC_R2,
    METRIC_RMSE,
    METRIC_MAE,
    METRIC_SSE,
    METRIC_RELATIVE_ERROR, /* over the rows whose outcome is not 0 */
    METRIC_ACCURACY,
    METRIC_SENSITIVITY, /* of two classes */
    METRIC_SPECIFICITY,
    METRIC_AUC,               /* of more than two classes: the mean, over each against the rest */
    METRIC_BRIER,             /* of more than two classes: summed over them */
    METRIC_CALIBRATION_SLOPE, /* of two classes */
    METRIC_CALIBRATION_INTERCEPT, /* the same: what the log odds lack, with their slope held at 1 */
    METRIC_CONCORDANCE,           /* of a censored outcome */
    METRIC_MACRO_F1,              /* of more than two classes */
    METRIC_ACCURACY_A,            /* of the pairs method: within classes 1 and 3 */
    METRIC_ACCURACY_B,            /* and within classes 2 and 4 */
    METRIC_ORDINAL_ACCURACY,      /* and that of one ordinal model, on the same rows */
    METRIC_COVERAGE,              /* the share of rows above a lower bound */
    N_METRICS
} Metric;

/* NaN where a metric does not apply. */
typedef struct {
    double of[N_METRICS];
    double n_pairs; /* of rows, that a metric of their ranking has compared */
} Metrics;

const char *metric_key(Metric metric);   /* "r2", as in JSON */
const char *metric_label(Metric metric); /* "R²" */

/* All NaN. */
Metrics metrics_none(void);

/* The nearest value that the metric can take. */
double metric_clamp(Metric metric, double value);

/* How many of the rows a metric is a share of, or 0 if it is no share. */
size_t metric_rows_behind(Metric metric, const Dataset *data, Rows rows);

/* There is at least one row. */
typedef Metrics Scorer(const Dataset *data, Rows rows, const double *predicted);
Scorer metrics_of_numbers, metrics_of_classes, metrics_of_censored;

/* Some rows of a column, which may be NULL, or of a censored outcome. `storage` takes the arrays.
 */
const double *column_of_rows(const double *column, Rows rows, GPtrArray *storage);
Censored censored_rows(const Dataset *data, Rows rows, GPtrArray *storage);

/* Each fold has a fit of its own, so rows of two folds cannot be ranked against each other. Sets
 * the metrics of ranking from the pairs within folds: NaN if there are none. */
void metrics_rank_within_folds(Metrics *pooled, const Metrics *of_folds, size_t count);

/* The most likely class. A tie goes to the lower, which is the safer rating. */
size_t likeliest_class(const double *probabilities, size_t n_classes);

typedef struct {
    size_t n_classes;
    double counts[]; /* of weight: [actual × n_classes + predicted] */
} Confusion;

/* Free it with g_free. */
Confusion *confusion_new(const Dataset *data, Rows rows, const double *predicted);

/* Precision is NaN for a class that is never predicted, and recall for one that never occurs. */
typedef struct {
    double precision, recall, f1;
    double count;
} ClassScore;

ClassScore confusion_class(const Confusion *confusion, size_t class_index);
