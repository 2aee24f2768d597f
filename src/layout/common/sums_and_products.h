/* Reading an expression as a sum or as a product, through brackets, powers and logarithms. */
#pragma once

#include "layout/common/trial_cases.h"

typedef enum { JOIN_SUM, JOIN_PRODUCT } Join;

/* `weight` is the multiple of a summand, or the power of a factor. */
typedef struct {
    Expr *base;
    double weight;
    Variables variables;
} AlgebraOperand;

Variables algebra_variables(const Model *model, const Expr *expr);

/* The Operands that hold variables. What is in one variable is not taken further apart. `constant`
 * gets the summand or the factor that is left over. It is checked on the cases: where it does not
 * hold, as in the root of a square, the only AlgebraOperand is `expr` itself. */
GArray *algebra_split(const FormCases *cases, const Expr *expr, Join join, double *constant);

/* The sum or the product of those Operands whose bits are in `chosen`. */
Expr *algebra_join(const GArray *operands, guint64 chosen, Join join);

/* `expr` with some variables held at their values in `sample`. */
Expr *algebra_hold(const Model *model, const Expr *expr, Variables held, const FormCase *sample);

/* Negated if it is never positive, so that it has a logarithm and roots. */
Expr *algebra_positive(const FormCases *cases, const Expr *expr);

Expr *algebra_weighted(const Expr *base, double weight, Join join);

static inline const AlgebraOperand *operand_at(const GArray *operands, size_t index)
{
    return &g_array_index(operands, AlgebraOperand, index);
}
