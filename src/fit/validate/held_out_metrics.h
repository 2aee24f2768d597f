/* The metrics of predictions that come from several folds, and their intervals. */
#pragma once

#include "fit/metrics.h"

typedef struct {
    const Dataset *data;
    Rows rows;
    const double *predicted; /* as metrics.h takes them */
    const unsigned *folds;   /* of each of the rows, in runs; NULL if one fit predicted them all */
} HeldOut;

Metrics held_out_score(HeldOut held);

/* 95% intervals around `whole`, from resampling the series, or else the rows, with their
 * predictions held. A share of independent rows has Wilson's. */
void held_out_intervals(HeldOut held, const Metrics *whole, const Work *work, Metrics *low,
                        Metrics *high);
