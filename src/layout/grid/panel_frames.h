/* The boxes of a plan's panels on the page, the tracks within them, and the scales round them. */
#pragma once

#include "layout/grid/panel_axes.h"
#include "layout/grid/plan/arrangement.h"

typedef struct {
    const GridPlan *plan;
    Arrangement arrangement;
    /* For each node. An axis has the box of the panel that it serves. */
    Box boxes[MOST_GRID_NODES];
    Track tracks[MOST_GRID_NODES];
} PanelFrames;

/* False if the panels would be too small. It shortens the chart's frame to the height used.
 * If `flush`, the axes of the result's curves run right up to their frame. */
bool panel_frames_init(PanelFrames *frames, Chart *chart, const GridPlan *plan, bool flush);

/* Runs the scale of an axis, or of the result, along the outside of its panel, with its title. */
void panel_frames_add_axis(const PanelFrames *frames, Chart *chart, Scale *scale, size_t index);

/* An arrow in the gap after a panel, so that the way can be followed on a blank sheet. */
void panel_frames_add_arrow(const PanelFrames *frames, Chart *chart, size_t index);
