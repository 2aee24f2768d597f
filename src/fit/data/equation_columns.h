/* The columns that a typed equation is held against. */
#pragma once

#include "formula/expr.h"
#include "spec/spec.h"

/* `result ~ a + b`, parsed: each <input> in order, then the equation's other names that are no
 * <let> or <parameter>. */
Expr *equation_formula(const Spec *spec, GError **error);
