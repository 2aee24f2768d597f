/* A censored outcome, or its logarithm, as the sum plus an error of a known law: the lognormal,
 * Weibull and normal families. Another needs only its ErrorLaw. */
#pragma once

#include "fit/fit.h"
#include "fit/regression/accelerated_life.h"

bool life_read_outcome(Dataset *data, GError **error);
bool life_solve(Fit *fit, Problem problem, const Fit *like, Notes *notes, GError **error);
void life_predict(const Fit *fit, const double *sums, double *predicted);
void life_score_fit(const Fit *fit, Rows rows, Metrics *metrics);
bool life_add_results(Model *model, const Fit *fit, size_t part, const double *predicted,
                      GError **error);
Worksheet *life_intervals(const Fit *fit, size_t part, size_t result);

#define LIFE_FAMILY(word, of_law)                                                       \
    .name = (word), .n_parts = 1, .takes_bound = true, .censored = true,                \
    .read_outcome = life_read_outcome, .estimator = &(of_law), .solve = life_solve,     \
    .predict = life_predict, .score = metrics_of_censored, .score_fit = life_score_fit, \
    .add_results = life_add_results, .intervals = life_intervals
