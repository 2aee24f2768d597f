/* The scale of a result that is rounded: a row of stretches, light and heavy by turns, each of
 * which gives one value. Where the steps are too fine for that, it keeps its smooth graduation. */
#pragma once

#include "chart/scale.h"

/* Replaces the ticks of a graduated scale, which are kept in its `unrounded`. */
void result_steps_graduate(Scale *scale, const Theme *theme);
