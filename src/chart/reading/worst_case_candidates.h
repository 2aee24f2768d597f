/* The values at which a graduated chart is most likely to be misread. */
#pragma once

#include "chart/chart.h"

/* The furthest that a reader puts a value from its true place, between the tick at `gap` and the
 * next. `worst`, unless NULL, gets that value. */
double probes_gap_slack_mm(const Scale *scale, size_t gap, double *worst);

/* Doubles in order: every level; or else values from end to end, its breaks, those in the worst
 * gaps between the input's ticks, and those between the rows that it chooses among. */
GArray *probes_of_input(const Chart *chart, size_t input);
