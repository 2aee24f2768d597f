/* response = sum + σ × error, where a test that was stopped says only that its response is greater.
 * The estimates are those of the sum, then log σ. */
#pragma once

#include "fit/regression/regression.h"

bool accelerated_life_solve(ModelMatrix *matrix, Regression *regression, GError **error);
RowScores accelerated_life_scores;

/* It takes each row's status from the Dataset. */
#define LIFE_ESTIMATOR(errors)                                                          \
    .iterative = true, .n_extra = 1, .law = &(errors), .solve = accelerated_life_solve, \
    .scores = accelerated_life_scores
