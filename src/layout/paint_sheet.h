/* A finished chart and its caption, painted on their page. */
#pragma once

#include "chart/chart.h"

/* What the margins leave of the paper. */
Box sheet_box(Paper paper);

/* How far a caption may run on into the bottom margin. */
double sheet_slack_mm(Paper paper);

/* A painted copy of `master` with these Cases worked through it; its scales stay where they are. If
 * the caption does not fit, gives NULL and sets `lack_mm` to the height that is lacking. */
Chart *sheet_new_worked(Chart *master, GPtrArray *cases, double *lack_mm);
