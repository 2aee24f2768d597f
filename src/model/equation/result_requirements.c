#include "model/equation/result_requirements.h"

#include "model/sum/find_sum.h"
#include "numeric/javascript_writer.h"
#include "numeric/roots.h"

#include <math.h>
#include <string.h>

enum { PROBES = 67 };

typedef struct {
    Function *condition, *residual; /* of a case followed by the result */
    Function *solution;             /* this and the rest serve only `holds` */
    size_t n_inputs;
    Range domain;
    bool searched; /* the solution is a search, which gives nothing for a root that is ruled out */
} RootChoice;

static double selected_body(const void *data, const double *values)
{
    const RootChoice *choice = data;
    return function_at(choice->condition, values) == 1 ? function_at(choice->residual, values)
                                                       : NAN;
}

static void selected_script(const void *data, Script *script)
{
    const RootChoice *choice = data;
    script_write(script, "%f(x)==1?%f(x):NaN", choice->condition, choice->residual);
}

Function *result_requirements_select(Function *residual, const GArray *requirements)
{
    Function *selected = function_ref(residual);
    for (size_t i = 0; i < requirements->len; i++) {
        Function *condition = g_array_index(requirements, Requirement, i).holds;
        g_autoptr(Function) before = selected;
        const RootChoice choice = {condition, .residual = before};
        selected =
            function_wrapping(before, selected_body, function_cost(condition), COPY_OF(choice));
        function_scripted(function_holding(selected, condition), selected_script);
    }
    return selected;
}

/* A case with no root at all breaks no requirement: it has no result. */
static double holds_body(const void *data, const double *values)
{
    const RootChoice *choice = data;
    const size_t n = choice->n_inputs;
    double args[EQUATION_MOST_INPUTS + 1];
    memcpy(args, values, n * sizeof *args);
    args[n] = function_at(choice->solution, values);
    if (isfinite(args[n]) || !choice->searched)
        return isnan(args[n]) || function_at(choice->condition, args) == 1;
    double probes[PROBES];
    probes_across(choice->domain, probes, PROBES);
    g_autoptr(Function) residual = function_slice(choice->residual, args, n + 1, n);
    const Roots roots = function_roots(residual, probes, PROBES);
    const bool beyond = isinf(args[n]);
    args[n] = roots.at[0];
    return beyond || roots.count == 0 || function_at(choice->condition, args) == 1;
}

static void holds_breaks(const void *data, const FunctionLine *line, Breaks *breaks)
{
    const RootChoice *choice = data;
    if (!choice->searched)
        function_add_breaks(choice->condition,
                            &(FunctionLine){line->args, line->free, line->domain, choice->solution},
                            breaks);
}

static void holds_script(const void *data, Script *script)
{
    const RootChoice *choice = data;
    script_write(script, "{let y=%f(x);", choice->solution);
    if (choice->searched) {
        double probes[PROBES];
        probes_across(choice->domain, probes, PROBES);
        script_write(script, "if(!isFinite(y))y=isNaN(y)?findRoots(withLast(%f,x,%u),%v)[0]:NaN;",
                     choice->residual, choice->n_inputs, probes, (size_t)PROBES);
    }
    script_write(script, "return isNaN(y)?1:withLast(%f,x,%u)(y)}", choice->condition,
                 choice->n_inputs);
}

void result_requirements_add(Model *model, const GArray *requirements, Function *residual,
                             Range domain)
{
    for (size_t i = 0; i < requirements->len; i++) {
        const Requirement *given = &g_array_index(requirements, Requirement, i);
        const RootChoice choice = {given->holds,    residual, model->solution,
                                   model->n_inputs, domain,   !model->formula};
        const size_t cost = function_cost(model->solution) + function_cost(given->holds);
        Function *holds =
            function_new_broken(holds_body, holds_breaks, cost, COPY_OF(choice), g_free);
        function_holding(function_holding(function_holding(holds, given->holds), residual),
                         model->solution);
        model_add_requirement(model, given->condition, given->written_out,
                              function_scripted(holds, holds_script));
    }
}

static Range limits_of(const Expr *condition, const char *result)
{
    const Range open = {-INFINITY, INFINITY};
    if (condition->kind == EXPR_AND)
        return range_shared(limits_of(condition->args[0], result),
                            limits_of(condition->args[1], result));
    if (!expr_is_inequality(condition->kind))
        return open;
    /* A conversion of units may have put a factor on either side. */
    g_autoptr(Expr) difference =
        expr_binary(EXPR_SUBTRACT, expr_ref(condition->args[0]), expr_ref(condition->args[1]));
    g_autoptr(Function) excess = expr_function_of(difference, result);
    if (!excess)
        return open;
    const double start = function_of(excess, 0), step = 1 + fabs(start);
    const double slope = (function_of(excess, step) - start) / step,
                 limit = number_round(-start / slope, 13);
    for (int i = -2; i <= 3; i++)
        if (!(fabs(function_of(excess, i * limit + i) - start - slope * (i * limit + i)) <=
              1e-9 * (fabs(start) + fabs(slope))))
            return open;
    return (slope > 0) == (condition->kind <= EXPR_LESS_EQUAL) ? (Range){-INFINITY, limit + 0.0}
                                                               : (Range){limit + 0.0, INFINITY};
}

Range result_requirements_limits(const Model *model)
{
    Range limits = {-INFINITY, INFINITY};
    for (size_t i = 0; i < model->n_requirements; i++)
        limits = range_shared(
            limits, limits_of(model->requirements[i].written_out, model->results->variable.name));
    return limits;
}
