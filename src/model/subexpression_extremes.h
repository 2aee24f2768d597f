/* Where the parts of an equation are least and greatest. A bump, a notch or a region in which
 * several conditions hold at once lies at one of these, however small it is. */
#pragma once

#include "model/model.h"

/* Cases, one after another as doubles, for the parts of `expr` that have several inputs and do not
 * hold the result. */
GArray *extremes_of_parts(const Model *model, const Expr *expr);
