/* Where a curve runs in a panel that a line enters by one side and leaves by the next. */
#pragma once

#include "layout/grid/panel_axes.h"

/* Along the outgoing track, for the incoming quantity and the panel's input; NaN if nowhere. */
double curve_leaving_mm(const Panel *panel, double entering, double value);

/* The panel's extent along that track. */
Range curve_shown_mm(const Panel *panel);

/* The pieces of the curve for `value`, each a GArray of Point. It tells `scale` where it jumps. */
GPtrArray *curve_trace(Scale *scale, const Panel *panel, double value);
