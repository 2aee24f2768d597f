#include "model/equation/caps.h"

#include "model/sample_cases.h"
#include "model/sum/inner_expression.h"
#include "numeric/roots.h"

#include <math.h>

/* In shares of the rest of the scale: a longer held stretch is cut short, to the second length. */
#define LONGEST_HELD 4.0
#define SHORTENED_HELD 0.15

#define UNLIMITED ((Range){-INFINITY, INFINITY})

/* if(a < b, b, a) as max(a, b), and so on; or NULL. */
static Expr *as_extremum(const Expr *choice)
{
    const Expr *test = choice->args[0];
    const bool less = test->kind == EXPR_LESS || test->kind == EXPR_LESS_EQUAL;
    if (!less && test->kind != EXPR_GREATER && test->kind != EXPR_GREATER_EQUAL)
        return NULL;
    for (size_t first = 0; first < 2; first++)
        if (expr_equal(choice->args[1], test->args[first]) &&
            expr_equal(choice->args[2], test->args[1 - first]))
            return expr_new(EXPR_CALL, less == (first == 0) ? "min" : "max",
                            (Expr *[]){expr_ref(test->args[0]), expr_ref(test->args[1])}, 2);
    return NULL;
}

/* if(a < 1, 1, b), where b is what a second such condition makes of a, as max(1, b); or NULL. */
static Expr *as_outer_extremum(const Model *model, const Expr *choice)
{
    for (size_t branch = 1; branch <= 2 && choice->args[0]->n_args == 2; branch++) {
        const Expr *other = choice->args[3 - branch];
        Range limits;
        double limit;
        if (!model_constant(model, choice->args[branch], &limit))
            continue;
        g_autoptr(Expr) bare = caps_strip(model, other, &limits);
        Expr *args[] = {expr_ref(choice->args[0]), NULL, NULL};
        args[branch] = expr_ref(choice->args[branch]);
        args[3 - branch] = expr_ref(bare);
        g_autoptr(Expr) plain = expr_with_args(choice, args);
        g_autoptr(Expr) extremum = range_holds(limits, limit) ? as_extremum(plain) : NULL;
        if (extremum)
            return expr_with_args(extremum,
                                  (Expr *[]){expr_ref(choice->args[branch]), expr_ref(other)});
    }
    return NULL;
}

/* Sorts the args of a least or greatest, and of any like it within, into one number and the rest.
 */
static void gather(const Model *model, const Expr *extremum, double *limit, GPtrArray *rest)
{
    for (size_t i = 0; i < extremum->n_args; i++) {
        const Expr *arg = extremum->args[i];
        double value;
        if (model_constant(model, arg, &value))
            *limit = expr_extremum(extremum) > 0 ? fmax(*limit, value) : fmin(*limit, value);
        else if (expr_extremum(arg) == expr_extremum(extremum))
            gather(model, arg, limit, rest);
        else
            g_ptr_array_add(rest, expr_ref(arg));
    }
}

static Expr *strip_extremum(const Model *model, const Expr *extremum, Range *limits)
{
    g_autoptr(GPtrArray) rest = expr_array_new();
    double limit = NAN;
    gather(model, extremum, &limit, rest);
    if (isnan(limit) || rest->len == 0)
        return expr_ref(extremum);
    Expr *bare;
    if (rest->len == 1) {
        bare = caps_strip(model, rest->pdata[0], limits);
    } else {
        bare = expr_new(EXPR_CALL, extremum->name, (Expr **)rest->pdata, rest->len);
        g_ptr_array_set_free_func(rest, NULL);
    }
    *limits = expr_extremum(extremum) > 0
                  ? (Range){MAX(limits->min, limit), MAX(limits->max, limit)}
                  : (Range){MIN(limits->min, limit), MIN(limits->max, limit)};
    return bare;
}

static bool is_monotone(const Function *function, Range domain)
{
    double at;
    if (!(domain.min < domain.max) || !isfinite(range_span(domain)) ||
        function_find_flaw(function, domain, FLAW_ANY, &at, &(size_t){0}))
        return false;
    g_autoptr(GArray) turns = function_turns(function, domain);
    return turns->len == 0 &&
           function_of(function, domain.min) != function_of(function, domain.max);
}

/* `expr` is a function of `inner` alone. Where that function is not monotone beyond the limits of
 * `inner`, as for sqrt(max(0, x)), it is carried on in a straight line. */
static Expr *strip_under(const Model *model, const Expr *expr, const Expr *inner, Range *limits)
{
    Range own;
    g_autoptr(Expr) bare = caps_strip(model, inner, &own);
    if (isinf(own.min) && isinf(own.max))
        return expr_ref(expr);
    g_autoptr(Expr) outer = expr_renamed(expr, inner, CORE_NAME);
    g_autoptr(Function) function = inner_expression_outer_function(expr, inner);
    const Range whole = model_bounds(model, bare);
    const Range live = {isinf(own.min) ? whole.min : own.min, isinf(own.max) ? whole.max : own.max};
    if (!function || !is_monotone(function, live))
        return expr_ref(expr);
    const double low = function_of(function, live.min), high = function_of(function, live.max);
    const double slope = (high - low) / range_span(live);
    *limits = range_between(isinf(own.min) ? -slope * INFINITY : low,
                            isinf(own.max) ? slope * INFINITY : high);
    if (is_monotone(function, range_union(whole, live)))
        return expr_substitute(outer, CORE_NAME, bare);
    Expr *excess = expr_binary(EXPR_SUBTRACT, expr_ref(bare), expr_ref(inner));
    return expr_binary(EXPR_ADD, expr_ref(expr),
                       expr_binary(EXPR_MULTIPLY, expr_number(slope), excess));
}

/* if(x < 0.3, 1, f(x)), where x comes from several inputs and f stays on one side of 1. The level
 * branch is given a slope, as if it went on past that limit. NULL for any other choice. */
static Expr *strip_level_branch(const Model *model, const Expr *choice, Range *limits)
{
    const Expr *core = inner_expression_find(model, choice), *test = choice->args[0];
    const bool less = test->kind == EXPR_LESS || test->kind == EXPR_LESS_EQUAL;
    double limit = NAN, other;
    const size_t level = model_constant(model, choice->args[1], &limit) ? 1 : 2;
    if (core == choice || model_inputs_used(model, core) < 2 ||
        (!less && test->kind != EXPR_GREATER && test->kind != EXPR_GREATER_EQUAL) ||
        !model_constant(model, choice->args[level], &limit) ||
        model_constant(model, choice->args[3 - level], &other))
        return NULL;
    /* It is positive on the level branch. */
    const size_t first = less == (level == 1);
    g_autoptr(Expr) depth =
        expr_binary(EXPR_SUBTRACT, expr_ref(test->args[first]), expr_ref(test->args[!first]));
    g_autoptr(Function) whole = inner_expression_outer_function(choice, core),
                        deep = inner_expression_outer_function(depth, core);
    g_autoptr(Function) of_case = model_bind(model, core, false, NULL);
    if (!whole || !deep || !of_case)
        return NULL;
    const Range cores = sample_range(model, of_case, NULL, NULL, NULL),
                results = function_range(whole, cores);
    const double slope = (results.min + results.max - 2 * limit) / function_range(deep, cores).min;
    if ((results.min != limit && results.max != limit) || !isfinite(slope) || slope == 0)
        return NULL;
    *(slope > 0 ? &limits->max : &limits->min) = limit;
    Expr *args[] = {expr_ref(test), NULL, NULL};
    args[level] = expr_binary(EXPR_ADD, expr_number(limit),
                              expr_binary(EXPR_MULTIPLY, expr_number(slope), expr_ref(depth)));
    args[3 - level] = expr_ref(choice->args[3 - level]);
    return expr_with_args(choice, args);
}

Expr *caps_strip(const Model *model, const Expr *formula, Range *limits)
{
    *limits = UNLIMITED;
    if (expr_extremum(formula))
        return strip_extremum(model, formula, limits);
    if (expr_is_choice(formula)) {
        g_autoptr(Expr) extremum = as_outer_extremum(model, formula);
        Expr *bare = extremum ? strip_extremum(model, extremum, limits)
                              : strip_level_branch(model, formula, limits);
        return bare ? bare : expr_ref(formula);
    }
    const Expr *inner = NULL;
    for (size_t i = 0; i < formula->n_args; i++) {
        if (model_inputs_used(model, formula->args[i]) == 0)
            continue;
        if (inner)
            return expr_ref(formula);
        inner = formula->args[i];
    }
    return inner ? strip_under(model, formula, inner, limits) : expr_ref(formula);
}

/* The end of the held stretch from `limit` to `reached`. The rest of the scale runs to `other`.
 * Whether the scale will be even or logarithmic is not yet known, so either may keep it whole. */
static double held_end(double limit, double reached, double other)
{
    const double even = (reached - limit) / (limit - other);
    const double logarithmic = log(reached / limit) / log(limit / other);
    if (isfinite(reached) && (even <= LONGEST_HELD || logarithmic <= LONGEST_HELD))
        return copysign(INFINITY, reached - limit);
    const double end = limit + SHORTENED_HELD * (limit - other);
    return fabs(limit) < fabs(other) && limit * other > 0
               ? limit * pow(limit / other, SHORTENED_HELD)
               : end;
}

Range caps_apply(Variable *result, Range limits, Range reach, Range wanted)
{
    result->floor = limits.min, result->cap = limits.max;
    /* A limit that lies between two steps is reached only at the step beyond it. */
    if (isfinite(limits.min) && variable_round(result, limits.min) > limits.min)
        limits.min = variable_step_edge(result, reach, limits.min, true);
    if (isfinite(limits.max) && variable_round(result, limits.max) < limits.max)
        limits.max = variable_step_edge(result, reach, limits.max, false);
    result->has_floor = isfinite(limits.min) && wanted.min <= limits.min;
    result->has_cap = isfinite(limits.max) && wanted.max >= limits.max;
    const Range live = {MAX(MAX(limits.min, reach.min), wanted.min),
                        MIN(MIN(limits.max, reach.max), wanted.max)};
    if (result->has_floor && reach.min < limits.min)
        wanted.min = held_end(limits.min, reach.min, live.max);
    if (result->has_cap && reach.max > limits.max)
        wanted.max = held_end(limits.max, reach.max, live.min);
    return wanted;
}
