/* Curves of equal value across a panel where two lines meet: those of the result, or guides. */
#pragma once

#include "layout/grid/panel_axes.h"

/* `family` has been started. It gets a curve for each of `marks`, along which the panel's quantity
 * is the mark's value or, if `level` is not NULL, that function of it. Curves are drawn only where
 * the `conditions`, which may be NULL, hold. */
void contours_add(Scale *family, const Panel *panel, const GArray *marks, const Function *level,
                  const GPtrArray *conditions);

/* How far apart they lie, as spacing_measure gives it. */
Function *contours_measure(const Panel *panel, Range range);
