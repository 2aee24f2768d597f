/* From an expression to the simplest Quantity that works it out. The tree shows sums and products;
 * numbers show what a variable that is written several times really does. */
#pragma once

#include "layout/staged/forms/operation_tree.h"

typedef struct {
    const FormCases *cases;
    /* How far a fitted pair may be off, as a share of its span; 0 to fit none. */
    double tolerance;
    Variables inseparable;  /* those of the first part that could not be drawn */
    size_t work, most_work; /* in nodes of the expressions that are put to the cases */
    size_t n_fits;
    GPtrArray *fits;
} Decomposer;

Decomposer decomposer_new(const FormCases *cases, size_t most_work);
void decomposer_clear(Decomposer *decomposer);

/* Both give NULL if there is none. */
Quantity *decompose_expr(Decomposer *decomposer, const Expr *expr);
Quantity *decompose_term(Decomposer *decomposer, const Term *term);
