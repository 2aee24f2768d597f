/* Test over predicted, as design codes judge a formula by. */
#pragma once

#include "fit/data/dataset.h"
#include "model/fit_statistics.h"

/* All NaN unless the outcome is a number, and it and the predictions are positive in every row. */
TestRatios ratios_of(const Dataset *data, Rows rows, const double *predicted);
