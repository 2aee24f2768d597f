/* What the author has fixed of a chart's scales. A construction treats each pin as a
 * strong wish; pins_check then refuses a chart that does not meet them all. */
#pragma once

#include "chart/construction_interface.h"

/* A variable with some pin of that set, or NULL. */
const Variable *pins_find(const Model *model, PinSet set);

/* A Construction's `pins_of`, for PINS_PLACES. */
Pins pins_of_place(const Chart *chart, const Scale *scale);

/* Where on the page the middle of a variable's scale is to stand, or NaN if it is free. Near an
 * edge, that is as far out as leaves room for its labels. */
double pins_x(const Chart *chart, const Variable *variable);

/* 1 if its values are to rise up the page, -1 if down, and 0 if they are free. */
static inline int pins_sense(const Variable *variable)
{
    return (variable->pins.direction == DIRECTION_UP) -
           (variable->pins.direction == DIRECTION_DOWN);
}

static inline bool labels_go_left(LabelSide pinned, bool otherwise)
{
    return pinned == LABELS_ANY ? otherwise : pinned == LABELS_LEFT;
}

/* Of a chart whose scales have their places. It checks the names of the pivots too. */
bool pins_check(const Chart *chart, GError **error);

/* The room that an upright scale needs on the side of its labels. */
double pins_front_mm(const Chart *chart, const Variable *variable);
