/* From a plan and its arrangement to the scales, curves and steps of a Chart. */
#pragma once

#include "chart/chart.h"
#include "layout/grid/plan/grid_plan.h"

/* `spacing_share` is 1 for the usual number of curves, and less for more. The chart keeps a
 * reference to `nodes`, which owns the plan's. */
bool panels_add(Chart *chart, const GridPlan *plan, GPtrArray *nodes, double spacing_share,
                GError **error);
