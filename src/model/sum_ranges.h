/* The range of the sum of an additive Model, and how the results stand to that sum. */
#pragma once

#include "model/model.h"

/* A term's least and greatest score, over its input and its partners. */
Range model_term_range(const Model *model, const Term *term);

/* The least and greatest sums that the inputs can reach. */
Range model_sum_range(const Model *model);

/* The sums that give a result within its range, and those that give any of a model's results. */
Range result_sums(const Result *result);
Range results_sums(const Model *model);

/* The change in a result for each unit of the sum, at one of its values. */
double result_slope(const Result *result, double value);

static inline bool result_rises(const Result *result)
{
    return result_slope(result, range_at(result->variable.range, 0.5)) > 0;
}
