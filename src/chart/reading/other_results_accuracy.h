/* How truly a chart of several equations gives the results other than its main one. */
#pragma once

#include "chart/reading/reader.h"

/* The furthest that the marks of a case on those results' scales lie from their true places. */
double further_miss_mm(const Chart *chart, const Trace *trace, const double *values);

/* Sets the RMS reading error of each over the typical cases, by the result's index. */
void further_measure(const Chart *chart, const GArray *typical,
                     FurtherError errors[MOST_EQUATIONS]);
