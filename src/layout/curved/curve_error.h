/* Laying a straightedge across fitted curves, to see how true they are. Lengths are in the curves'
 * own units. */
#pragma once

#include "layout/curved/curve_splines.h"
#include "layout/curved/relation_samples.h"

typedef struct {
    /* The worst distance along the result scale from a reading to the truth. For a line that meets
     * the scale where it should not, it is the distance from there to the nearer end. */
    double miss;
    double leverage;             /* the RMS of how far a reading moves when the hand slips by 1 */
    double gains[CURVED_INPUTS]; /* the most that it moves as a mark slides along an input by 1 */
    double length;               /* of the result scale */
} CurveError;

/* `drawn` is the range of the parameter over which the result scale is drawn. `misses`, unless
 * NULL, gets that of each sample. */
CurveError curve_error(const Curves *curves, Range drawn, const GArray *samples, double *misses);
