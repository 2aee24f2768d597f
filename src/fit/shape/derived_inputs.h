/* The ratio of two like inputs that an AdditiveModel most needs. */
#pragma once

#include "fit/shape/curve_selection.h"

/* CurveArgument: each ratio and product that the model lacks, of the inputs that matter most. */
GArray *derived_list(const AdditiveModel *model, Rows rows);

/* Gives `smooth` the best of `arguments`, with its curve. `selector` is for a new smooth of the
 * model. False if none comes near to saving `extra_cost`. */
bool derived_choose(const AdditiveModel *model, const TermSelector *selector,
                    const GArray *arguments, Rows rows, double extra_cost, SmoothTerm *smooth);
