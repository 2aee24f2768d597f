/* Where the curves of a family run together, some stop short, as a draughtsman would stop them. */
#pragma once

#include "layout/grid/panel_axes.h"

/* A curve is left out only where going in proportion between the rest finds its place anyway. */
void thinning_apply(Scale *family, const Panel *panel);
