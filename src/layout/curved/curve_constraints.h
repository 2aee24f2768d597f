/* Residuals that hold the curves to what Curves.holds asks: straight, upright, mirrored or pinned.
 */
#pragma once

#include "layout/curved/levenberg_marquardt.h"

/* These are stiff: there are as many for any control points. They are met far more closely than
 * `tolerance`, the miss that is aimed at. */
void constraints_add_shapes(const Curves *curves, double tolerance, Residuals *residuals);

/* The author's pins, which give way to the truth of the chart. */
void constraints_add_pins(const Curves *curves, double tolerance, Residuals *residuals);
