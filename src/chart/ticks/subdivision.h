/* Divides a range at round values: decades into units, and those in their turn. */
#pragma once

#include "chart/ticks/tick_state.h"

/* Adds all the regular ticks between the ends. */
void subdivide(const TickEngine *engine);
