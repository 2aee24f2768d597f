/* A value marked on a scale, and how it is written. */
#pragma once

#include "base/number.h"
#include "numeric/function.h"
#include "page/geometry.h"

typedef enum { TICK_MAJOR, TICK_MEDIUM, TICK_MINOR } TickRank;

typedef struct {
    double value;
    Point at;
    TickRank rank;   /* a major tick is meant to have a label */
    int decimals;    /* of that label, so that neighbours agree: 0.9, 1.0, 1.1 */
    bool with_power; /* the label is written as 2×10⁻⁶ */
} Graduation;

/* Sets `decimals` and `with_power`, so that the labels of one scale are written alike. */
void graduations_agree(GArray *graduations, int exponent);

/* The power of ten that labels over `range` are best given in, or 0 if they need none. */
int ticks_exponent(Range range);

/* The decimals for the label of an end, which need not be round, of a scale over `span`. */
int graduation_decimals(double value, double span);

/* Starts with "≈" if its decimals do not hold the value. */
Numeral graduation_label(const Graduation *graduation, int exponent, DecimalMark mark);
