/* Stand-ins for a part of three variables or more that has no exact stages. Over narrow ranges they
 * may be true enough to draw. */
#pragma once

#include "layout/staged/forms/operation_tree.h"

/* The worst error of `guess`, as a share of the span of `function`. */
double approximation_error(const FormCases *cases, const Function *function, const Quantity *guess);

/* The sum of the changes that each variable makes by itself, from the first case with a value. */
Quantity *approximate_by_sum(const FormCases *cases, Function *function, Variables variables);

/* For a function of `core` alone: the Mobius of `core` that agrees with it at three places, and in
 * `*error` its worst error. */
Mobius approximate_by_core(const FormCases *cases, const Function *function, const Function *core,
                           double *error);
