/* Signs that a table holds tests that were stopped, or that a status is the wrong way round. */
#pragma once

#include "fit/data/dataset.h"

/* Whether a column of that name may say which tests failed. */
bool heading_names_status(const char *name);

/* Whether it can hardly be anything else, as "cens" and "runout". */
bool heading_names_censoring(const char *name);

/* Warns of what it finds, with the formula to write. */
void censoring_check(const Dataset *data, Notes *notes);
