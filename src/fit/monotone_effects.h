/* Holds a fit to the `effect` that its author gave an input. */
#pragma once

#include "fit/regression/regression.h"

/* If the sum moves against an effect anywhere in its input's range, makes the estimates the best
 * that keep them all. The Regression has a root, which stays as it is. */
bool regression_keep_effects(Regression *regression, const Problem *problem, Notes *notes,
                             GError **error);
