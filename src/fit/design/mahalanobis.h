/* A squared distance among the regressors: the variance of a case's sum, or its remoteness. */
#pragma once

#include "fit/design/design.h"

/* Of a case: |Mᵀ(r − centre)|². The `count` numbers of r are the case's regressors, from the place
 * `first`, and else 0. M is `matrix`, square and by columns, which must outlive the Function. If
 * that is NULL, the distance is NaN. */
Function *design_distance(Design *design, size_t first, size_t count, const double *centre,
                          const double *matrix);
