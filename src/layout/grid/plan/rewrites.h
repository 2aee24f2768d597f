/* Splits that the typed form of an expression hides. Each is guessed by rewriting it, and kept only
 * if it gives the same values on the cases. */
#pragma once

#include "layout/grid/plan/expression_splits.h"

/* By a change of variable, as from a and b to a/b and b; and by taking out an input that each
 * branch has as a factor, or that it is linear in. */
GArray *rewrites_find(const FormCases *cases, const Expr *expr);

/* `expr` without the branches that no case within the ranges takes. */
Expr *rewrite_without_idle_branches(const Model *model, const Expr *expr);
