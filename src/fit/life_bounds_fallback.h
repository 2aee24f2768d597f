/* Bounds on a censored outcome whose tests contradict its model: they scatter more widely at one
 * end of the scale than at the other, or too many or too few fall below a quantile of its law. */
#pragma once

#include "fit/bounds.h"
#include "fit/regression/regression.h"

/* As functions of the median. NULL if the rows give no cause to doubt the Regression, which has a
 * root. */
Bounds *life_scatter_bounds(const Regression *regression, Rows rows, const GArray *shares);
