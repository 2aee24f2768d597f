/* The box of all cases within the inputs' ranges: samples of it, and searches over it. */
#pragma once

#include "model/model.h"

#include <stdint.h>

/* One of a fixed series of cases: first one near the middle, then corners, points on faces and
 * points inside, in turn. */
void sample_case(const Model *model, size_t index, double *values);

/* The first `n_samples` of that series and then the model's boundary cases, of which it takes up to
 * `n_boundary_cases`. Fails once `index` is past them all. */
bool sample_or_boundary_case(const Model *model, size_t index, size_t n_samples,
                             size_t n_boundary_cases, double *values);

/* For `n_boundary_cases`. */
#define ALL_BOUNDARY_CASES SIZE_MAX

/* A sample that is always inside, and clear of the faces. */
void sample_inner_case(const Model *model, size_t index, double *values);

/* The least and greatest values of a function of a case, as the inputs that `moving` marks vary, or
 * all if it is NULL. NaNs are passed over; if there is nothing else, the range is RANGE_EMPTY. The
 * cases that give the two go to `at_min` and `at_max`, which may be NULL. */
Range sample_range(const Model *model, const Function *function, const bool *moving, double *at_min,
                   double *at_max);

/* What interval arithmetic allows `expr`, of the inputs, to be. Empty if it uses anything else. */
Range model_bounds(const Model *model, const Expr *expr);
