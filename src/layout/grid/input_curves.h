/* The family of curves for an input: which values get one, and where each runs. */
#pragma once

#include "layout/grid/panel_axes.h"

/* `family` has been started, and has no curves yet. */
void input_curves_add(Scale *family, const Panel *panel, const Chart *chart);
