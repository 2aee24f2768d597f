/* The parts of a panel in which a requirement is broken. */
#pragma once

#include "layout/grid/panel_axes.h"

/* Hatches them, for each requirement that the panel's own two quantities settle. */
void hatching_add(Chart *chart, const Panel *panel);

/* Those requirements, as Functions of the panel's arguments. If `choosing_root`, they are instead
 * the ones that name the result. */
GPtrArray *hatching_conditions(const Model *model, const Panel *panel, bool choosing_root);

/* Whether they all hold for the panel's two quantities and the uncapped result. There may be none.
 */
bool hatching_allows(const Panel *panel, const GPtrArray *conditions, Point quantities,
                     double result);
