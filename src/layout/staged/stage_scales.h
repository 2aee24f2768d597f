/* From a Placement to the scales, titles and steps of a Chart. */
#pragma once

#include "layout/common/title_bands.h"
#include "layout/staged/placed_stages.h"

typedef struct {
    const Placement *placement;
    Stages placed;
    UprightTitle headers[MOST_NODES];
    size_t titled[MOST_NODES], n_titled; /* the node of each header */
    TitleBands bands;
} StagedDrawing;

/* What a chart with these stages asks of the page, its titles taken to be evenly spaced. Fails if
 * they do not fit. */
bool drawing_needs(const Chart *chart, const Stages *stages, const FormCases *cases, Needs *needs);

/* Places the titles, and stretches the scales over the height that they leave. Fails if the titles
 * do not fit, or a scale runs off to infinity. */
bool drawing_init(StagedDrawing *drawing, const Chart *chart, const Placement *placement);
void drawing_clear(StagedDrawing *drawing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StagedDrawing, drawing_clear)

/* Adds the scales and the steps. Fails if some scale turns back too often. */
bool drawing_add(StagedDrawing *drawing, Chart *chart, const SlipEstimate *estimate,
                 GError **error);
