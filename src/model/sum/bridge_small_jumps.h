/* A code's rounded constants can make a formula step back by a hair where it switches branch. */
#pragma once

#include "numeric/function.h"

/* `function` with a short straight piece across each such step, so that it can be monotone over
 * `domain`. `departure` gets the most by which the two differ. */
Function *bridge_small_jumps(Function *function, Range domain, double *departure);
