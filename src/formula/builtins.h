/* What the operators and the functions of an expression compute. */
#pragma once

#include "formula/expr_bytecode.h"

typedef struct {
    const char *name;
    double (*unary)(double);          /* with one argument */
    double (*binary)(double, double); /* with two */
    bool folds;                       /* or with more */
    OpShape shape;
} Builtin;

/* NULL if no function has this name. */
const Builtin *builtin_find(const char *name);

/* For a name that is not found: a "did you mean". */
char *builtin_suggest(const char *name);

Op builtin_operator(ExprKind kind);

/* What web/maths.js calls an operation other than arithmetic, a slot or a table. */
const char *builtin_name(const Op *op);

/* Whether the operator or the function at the top of `expr` has a kink or a jump. */
bool builtin_is_abrupt(const Expr *expr);
