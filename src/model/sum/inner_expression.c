#include "model/sum/inner_expression.h"

enum { MOST_DEPTH = 32 };

static size_t count_variables(const Model *model, const Expr *expr)
{
    const bool uses_result =
        model->n_results > 0 && expr_uses(expr, model->results[0].variable.name);
    return model_inputs_used(model, expr) + uses_result;
}

Function *inner_expression_outer_function(const Expr *expr, const Expr *core)
{
    g_autoptr(Expr) outer = expr_renamed(expr, core, CORE_NAME);
    return expr_function_of(outer, CORE_NAME);
}

const Expr *inner_expression_find(const Model *model, const Expr *expr)
{
    const size_t all = count_variables(model, expr);
    const Expr *core = expr, *part = expr;
    for (size_t depth = 0; depth < MOST_DEPTH; depth++) {
        size_t i = 0;
        while (i < part->n_args && count_variables(model, part->args[i]) != all)
            i++;
        if (i == part->n_args)
            break;
        part = part->args[i];
        g_autoptr(Expr) rest = expr_renamed(expr, part, CORE_NAME);
        if (count_variables(model, rest) == 0)
            core = part;
    }
    return core;
}
