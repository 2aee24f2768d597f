/* The calibration plot of a censored outcome. */
#pragma once

#include "fit/data/dataset.h"
#include "page/document/figure.h"

/* For each of the Dataset's times: in groups of rows with like chances of lasting, their mean
 * against Kaplan and Meier's estimate. `predicted` is as metrics.h has it. */
Figure *lasting_calibration_figure(const char *title, const Dataset *data, Rows rows,
                                   const double *predicted);
