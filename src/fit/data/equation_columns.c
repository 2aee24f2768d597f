#include "fit/data/equation_columns.h"

#include "base/arrays.h"
#include "model/lets.h"

static const char *result_name(const Spec *spec, const Expr *equation)
{
    if (spec->result)
        return spec->result->name;
    for (size_t side = 0; side < 2; side++)
        if (equation->args[side]->kind == EXPR_NAME)
            return equation->args[side]->name;
    return NULL;
}

Expr *equation_formula(const Spec *spec, GError **error)
{
    g_autoptr(Expr) typed = spec_parse_expr(spec, &spec->equation, error);
    g_autoptr(GPtrArray) lets = typed ? lets_parse(spec, error) : NULL;
    g_autoptr(Expr) equation = lets ? lets_expand(lets, typed, error) : NULL;
    if (!equation)
        return NULL;
    const char *result = typed->kind == EXPR_EQUATION ? result_name(spec, typed) : NULL;
    if (!result)
        return EXPR_FAIL_NULL(
            error, typed,
            "the tests' result is not known; write its column's name alone before "
            "an '=', or name it with <result name=\"...\"/>");
    for (size_t i = 0; i < spec->model.parameters->len; i++) {
        const SpecParameter *parameter = spec->model.parameters->pdata[i];
        if (!expr_uses(equation, parameter->name))
            return FAIL_NULL(error, ERROR_INPUT,
                             "%s: the parameter '%s' is not in the equation; use it, or remove it",
                             parameter->place, parameter->name);
    }
    g_autoptr(Expr) terms = NULL;
    for (size_t i = 0; i < spec->inputs->len; i++)
        terms = expr_plus(terms, expr_name(((const SpecVariable *)spec->inputs->pdata[i])->name));
    g_autoptr(GPtrArray) names = expr_names(equation);
    for (size_t i = 0; i < names->len; i++) {
        const Expr *name = names->pdata[i];
        if (!g_str_equal(name->name, result) && !expr_name_is_pi(name->name) &&
            !FIND_NAMED(spec->model.parameters, SpecParameter, name->name) &&
            !(terms && expr_uses(terms, name->name)))
            terms = expr_plus(terms, expr_ref(name));
    }
    if (!terms)
        return EXPR_FAIL_NULL(error, typed,
                              "the equation has no inputs; use a column of the table");
    return expr_binary(EXPR_TILDE, expr_name(result), g_steal_pointer(&terms));
}
