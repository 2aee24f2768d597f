/* The core of an expression: a part that holds every use of its variables, so that the rest is a
 * function of that part alone. */
#pragma once

#include "model/model.h"

/* Stands for the core in the rest of the expression. No typed name can hold a control character. */
#define CORE_NAME "\001"

/* The smallest part whose copies hold every use of the model's variables. It belongs to `expr`. */
const Expr *inner_expression_find(const Model *model, const Expr *expr);

/* `expr` as a function of its `core`; or NULL. */
Function *inner_expression_outer_function(const Expr *expr, const Expr *core);
