/* What follows once a construction has placed the scales. */
#pragma once

#include "chart/chart.h"

/* Adds the ticks, labels and titles, and measures the accuracy. Fails with
 * ERROR_NO_ROOM or ERROR_UNTRUE where another layout might do. */
bool chart_finish(Chart *chart, GError **error);

/* A copy of a finished chart, with these Cases worked through it. */
Chart *chart_work(Chart *master, GPtrArray *cases);

void chart_paint(Chart *chart);
