/* Fitting a step of two curves and a straight pivot to any smooth function of two variables:
 *
 *     p ≈ (f₁(x) + f₂(y))/(g₁(x) + g₂(y))
 *
 * The pivot must be even in p, or the next step could not use it. That leaves less freedom than a
 * curved chart has, so a second scale of either variable, or of both, may add a correction. */
#pragma once

#include "layout/staged/forms/operation_tree.h"

/* Corrects for the variables in `corrected`. `*error` gets the worst, as a share of the span of p.
 * NULL if too few cases give a value. */
Quantity *pair_fit(const FormCases *cases, const Function *function, Variables pair,
                   Variables corrected, double *error);
