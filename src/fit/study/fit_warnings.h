/* Warnings on a fit that is sound as arithmetic, but would make a misleading chart. */
#pragma once

#include "fit/fit.h"

/* Of too few rows, near-copies and impossible predictions. `predicted` is for dataset_rows. */
void fit_diagnose(const Fit *fit, const double *predicted, Notes *notes);
