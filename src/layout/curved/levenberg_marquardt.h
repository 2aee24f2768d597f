/* Levenberg-Marquardt over the control points of Curves. Each residual reads at most three short
 * runs of them, which makes a step far cheaper than it is for a solver of dense problems. */
#pragma once

#include "layout/curved/curve_splines.h"

enum { MOST_RUNS = 3, RUN_WIDTH = 2 * BASIS_WIDTH };

typedef struct {
    double value;
    size_t n_runs;
    size_t first[MOST_RUNS];             /* control points, in rising order */
    double slopes[MOST_RUNS][RUN_WIDTH]; /* by x and y of each control point of the run */
} Residual;

typedef struct {
    Residual *items;
    size_t count, room;
    /* So many come first, always in the same order. They are large beside the rest unless they
     * nearly vanish, so that the way down is a narrow, curved valley. */
    size_t n_stiff;
    double cost; /* the sum of squares */
} Residuals;

/* The pointer is good until the next is added. */
Residual *residuals_add(Residuals *residuals, double value);

void residuals_clear(Residuals *residuals);

/* Records that the residual changes by `slope` as the sum of `basis` moves. */
static inline void residual_depends(Residual *residual, const SplineBasis *basis, Point slope)
{
    size_t run = residual->n_runs;
    const bool again = run > 0 && residual->first[run - 1] == basis->first;
    if (again)
        run--;
    else
        residual->first[residual->n_runs++] = basis->first;
    double *slopes = residual->slopes[run];
    for (size_t i = 0; i < BASIS_WIDTH; i++) {
        slopes[2 * i] = (again ? slopes[2 * i] : 0) + basis->weights[i] * slope.x;
        slopes[2 * i + 1] = (again ? slopes[2 * i + 1] : 0) + basis->weights[i] * slope.y;
    }
}

/* Adds the stiff residuals and then, unless `stiff_only`, the rest. */
typedef void ResidualFunction(const void *data, const Curves *curves, bool stiff_only,
                              Residuals *residuals);

/* Stops once a step gains less than the share `least_gain` of the cost. Returns the cost. */
double levenberg_marquardt(Curves *curves, ResidualFunction *objective, const void *data,
                           unsigned most_steps, double least_gain);
