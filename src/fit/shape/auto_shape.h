/* shape="auto": the curve of each plain numeric term, and the link, chosen from the rows. */
#pragma once

#include "fit/regression/regression.h"

/* Takes the place of regression_fit, for the whole table and again inside each fold.
 *
 * `problem->design` is the formula as it was written. The result may have a Design of its own, with
 * derived inputs, and a link of its own. It looks at the outcome of `problem->rows` alone.
 * `problem->start` is NULL. Rows that cannot be fitted are an ERROR_FIT. */
Regression *shape_fit(const Problem *problem, Notes *notes, GError **error);
