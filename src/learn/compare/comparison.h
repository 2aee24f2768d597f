/* The chart's model, other learners and design formulas, scored on the same folds: the way into
 * this folder.
 *
 *   Dataset ──> FeatureMatrix ──(tuner)──> Predictor ──> Answers ──> Entry ──> Document, JSON
 *               one fold's                         for its     ranked
 *               training rows                      test rows */
#pragma once

#include "learn/compared_model.h"
#include "learn/learners/chart_learner.h"

enum { USUAL_BUDGET = 40, MOST_BUDGET = 10000, USUAL_INNER_FOLDS = 3 };

/* As the options of `nomo compare` give it. What is NULL or 0 takes its default. */
typedef struct {
    const char *learners, *tuners;
    const GPtrArray *settings, *baselines; /* char * */
    size_t budget, inner_folds;
} ComparisonOptions;

typedef struct {
    Dataset *data;
    Splits *splits;
    size_t n_test_rows;
    Metric metric;      /* that ranks: RMSE, or accuracy */
    GPtrArray *entries; /* Entry, the best first */
    GPtrArray *tuned;   /* those with a tuner, in the order in which they were named */
    const Entry *chart; /* may be NULL */

    /* What the entries borrow. */
    Refit refit;
    GPtrArray *baselines;
} Comparison;

/* Reads and checks everything, but scores nothing yet. `spec` must outlive the Comparison. */
Comparison *comparison_new(const Spec *spec, const ComparisonOptions *options, const Work *work,
                           Notes *notes, GError **error);

/* Fails if an entry can answer no row at all. */
bool comparison_run(Comparison *comparison, const Work *work, Notes *notes, GError **error);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
