/* The plots that show how good a model is, by the names that people ask for them. */
#pragma once

#include "fit/study/study.h"
#include "page/document/figure.h"

typedef enum {
    PLOT_ACTUAL_PREDICTED,
    PLOT_RESIDUALS,
    PLOT_CALIBRATION,
    PLOT_ROC,
    PLOT_DECISION,
    PLOT_CONFUSION,
    PLOT_EFFECTS,
    PLOT_RATIOS,
    N_PLOTS
} PlotKind;

bool evidence_parse(const char *name, PlotKind *kind, GError **error);

/* In these, `study` is NULL for an equation, and `models` holds its Models. */

/* Fails, naming the plots that there are, if this one does not suit the model. */
bool evidence_check(PlotKind kind, const GPtrArray *models, const Study *study, GError **error);

/* Of the held-out rows where the study has them, else of the fitted rows; the title says which. */
Figure *evidence_figure(PlotKind kind, const GPtrArray *models, const Study *study, bool titled);

const char *evidence_title(PlotKind kind);

/* A sentence on how to read it. */
const char *evidence_caption(PlotKind kind, const Study *study);
