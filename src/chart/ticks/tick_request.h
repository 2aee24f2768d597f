/* What the tick engine is asked to graduate. */
#pragma once

#include "chart/ticks/tick_value.h"

/* No two ticks are closer. Slightly over half a millimetre, so that rounding cannot bring it under.
 */
#define LEAST_TICK_PITCH_MM 0.505

typedef struct {
    const Function *x, *y; /* the place of a value, in mm; it must not turn back */
    Range range;
    double label_pt;
    int exponent; /* the labels are multiples of this power of ten */
    /* Each of these has a default, asked for by 0. */
    double label_pitch_mm; /* labels are no closer, even if they would fit */
    double tick_pitch_mm;  /* nor are ticks, unless `tolerance_mm` needs it */
    double tolerance_mm;   /* of interpolating evenly between two ticks */
    double least_step;     /* 1 for a count */
} TickRequest;
