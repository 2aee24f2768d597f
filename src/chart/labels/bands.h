/* Named bands along the back of a scale, and the room that all on its back takes. */
#pragma once

#include "chart/chart.h"

/* With room for names that are longer than their bands. */
double bands_depth_mm(const Chart *chart);

/* How far a variable's second unit, bands or data reach behind its scale, upright or a row. */
double bands_back_depth_mm(const Chart *chart, const Variable *variable, bool row);

/* Draws bands of the values of `scale`, which need not be graduated, `offset_mm` behind it. They
 * join the group that was last begun. */
bool bands_add_along(Chart *chart, const Scale *scale, const Band *bands, size_t count,
                     double offset_mm, GError **error);

/* Adds the bands and the spread of each scale's variable. */
bool bands_add(Chart *chart, GError **error);

/* The part of a scale's back that its second unit takes, nearest to the line. */
double bands_aside_depth_mm(const Chart *chart, const Variable *variable, bool row);
