/* Tests come in series: specimens of one mix, or from one laboratory. Such rows are near twins, so
 * they stay together wherever rows are parted, and are not counted as independent. */
#pragma once

#include "fit/data/dataset.h"

/* Whether a column so headed would name each row's source: "Series", "Lab no.", "Authors". */
bool heading_names_series(const char *name);

/* Sets the Dataset's series from a column that names them, or else from the inputs that its rows
 * repeat. Leaves none if the rows look independent. The outcome has no say. */
void series_find(Dataset *data);

/* How many times more the total of the rows' `errors` varies, for the likeness of rows within a
 * series; at least 1. */
double series_design_effect(const RowGroups *series, Rows rows, const double *errors);
