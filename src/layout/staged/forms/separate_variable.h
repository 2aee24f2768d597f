/* Finding by numbers alone that one variable makes a step of its own: f = g(y) p + h(y), where p is
 * f with y held. The scale of y is then upright (a sum), a diagonal (a product) or a curve. */
#pragma once

#include "layout/staged/forms/operation_tree.h"

/* The curve of `variable`, for a QUANTITY_STEP that joins it to p; or NULL. `*held` gets the case
 * that has the value at which it is held. */
Quantity *separate_variable(const FormCases *cases, Function *function, size_t variable,
                            const FormCase **held);

/* An exact Quantity for f(y, z) + u(x) g(y, z), as a three-way interaction is; or NULL. */
Quantity *separate_triple(const FormCases *cases, Function *function, Variables triple);

/* An exact Quantity for a function of two variables, of one step or of two; or NULL. */
Quantity *separate_pair(const FormCases *cases, Function *function, Variables pair);
