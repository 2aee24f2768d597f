/* The light grid behind a panel's curves. */
#pragma once

#include "layout/grid/panel_axes.h"

/* Lines across `box`: at the round ticks of the scale that graduates the track, or else evenly. */
void grid_lines_add(Chart *chart, Box box, const Track *track, const Scale *scale);
