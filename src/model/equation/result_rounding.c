#include "model/equation/result_rounding.h"

#include "model/sample_cases.h"
#include "model/sum/inner_expression.h"

#include <math.h>

enum {
    MOST_ROWS = 2000,
    TRIED_STEPS = 40,
    SLIGHT_OFFSET = 10, /* in steps; a greater one costs the digits that settle a tie */
    MOST_OFFSET = 100000,
};

/* False for a part that has no steps of its own. */
static bool way_of(const Expr *expr, RoundingWay *way)
{
    const Lookup *table = expr->lookup;
    *way = expr_is_call(expr, "round")                ? ROUND_NEAREST
           : expr_is_call(expr, "floor")              ? ROUND_DOWN
           : table && table->between == BETWEEN_BELOW ? ROUND_DOWN
                                                      : ROUND_UP;
    return expr->n_args == 1 && (table ? table->between >= BETWEEN_BELOW
                                       : EXPR_CALLS(expr, "round", "floor", "ceil", "ceiling"));
}

/* The outermost such part that holds every use of the inputs, or NULL. */
static const Expr *find_steps(const Model *model, const Expr *expr, RoundingWay *way)
{
    if (way_of(expr, way))
        return expr;
    const Expr *inner = NULL;
    for (size_t i = 0; i < expr->n_args; i++) {
        if (model_inputs_used(model, expr->args[i]) == 0)
            continue;
        if (inner)
            return NULL;
        inner = expr->args[i];
    }
    return inner ? find_steps(model, inner, way) : NULL;
}

static RoundingWay reversed(RoundingWay way)
{
    return way == ROUND_UP ? ROUND_DOWN : way == ROUND_DOWN ? ROUND_UP : way;
}

/* Where the formula is offset + size × a whole number. */
static Expr *strip_even(const Expr *formula, const Expr *steps, const Function *outer, Range counts,
                        Rounding *rounding)
{
    const double offset = function_of(outer, 0),
                 size = number_round((function_of(outer, 1e6) - offset) / 1e6, 14);
    if (steps->lookup || isinf(size) || !(fabs(offset) < MOST_OFFSET * fabs(size)))
        return NULL;
    for (int i = 0; i <= TRIED_STEPS; i++) {
        const double count = round(CLAMP(range_at(counts, (double)i / TRIED_STEPS), -1e9, 1e9));
        if (!isnan(count) && !(fabs(function_of(outer, count) - offset - size * count) <=
                               1e-12 * fabs(size) * (fabs(count) + 1 + fabs(offset / size))))
            return NULL;
    }
    Expr *count = expr_binary(EXPR_DIVIDE,
                              expr_binary(EXPR_SUBTRACT, expr_name(CORE_NAME), expr_number(offset)),
                              expr_number(size));
    if (fabs(offset) > SLIGHT_OFFSET * fabs(size))
        count = expr_binary(EXPR_DIVIDE,
                            expr_call("round", expr_binary(EXPR_MULTIPLY, count, expr_number(1e9))),
                            expr_number(1e9));
    g_autoptr(Expr) rest = expr_renamed(formula, steps, CORE_NAME);
    g_autoptr(Expr) whole = expr_call(steps->name, count);
    g_autoptr(Expr) rounded = expr_substitute(rest, CORE_NAME, whole);
    *rounding = (Rounding){expr_function_of(rounded, CORE_NAME),
                           size > 0 ? rounding->way : reversed(rounding->way), fabs(size), offset};
    return expr_substitute(rest, CORE_NAME, steps->args[0]);
}

typedef struct {
    double at, value;
} Stair;

/* Where each value of the formula begins or, if it rounds up, ends. A value is listed once. It is
 * empty unless they all rise or all fall. */
static GArray *list_stairs(const Expr *steps, const Function *outer, Range counts, RoundingWay way)
{
    const Lookup *table = steps->lookup;
    GArray *stairs = g_array_new(FALSE, FALSE, sizeof(Stair));
    const double count = table ? table->args[0]->len : range_span(counts) + 1;
    /* A half is rounded away from zero, which a table cannot follow on both sides. */
    if (!(count <= MOST_ROWS) || (way == ROUND_NEAREST && counts.min < 0))
        return stairs;
    double rise = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        const double entry = table ? lookup_entry(table, i, 0) : counts.min + (double)i;
        const Stair next = {table ? lookup_arg(table, 0, i) : entry - 0.5 * (way == ROUND_NEAREST),
                            function_of(outer, entry)};
        Stair *last = i > 0 ? &g_array_index(stairs, Stair, stairs->len - 1) : NULL;
        if (!isfinite(next.value) || (last && (next.value - last->value) * rise < 0))
            return g_array_set_size(stairs, 0);
        if (last && next.value == last->value) {
            last->at = way == ROUND_UP ? next.at : last->at;
            continue;
        }
        rise = last ? next.value - last->value : 0;
        g_array_append_val(stairs, next);
    }
    return stairs;
}

/* Takes `arg`. */
static Expr *look_up(const char *name, Between between, const GArray *stairs, Expr *arg)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(double));
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < stairs->len; i++) {
        g_array_append_val(rows, g_array_index(stairs, Stair, i).at);
        g_array_append_val(values, g_array_index(stairs, Stair, i).value);
    }
    Expr *call = expr_call(name, arg);
    call->lookup = lookup_new(name, NULL, between, rows, NULL, values);
    return call;
}

static Stair extended(const Stair *end, const Stair *next, double to)
{
    return (Stair){to,
                   end->value + (to - end->at) * (next->value - end->value) / (next->at - end->at)};
}

/* The smooth formula joins the stairs by straight lines, which run on past the first and the last.
 * The rounding is a table of their values. */
static Expr *strip_uneven(const Expr *steps, GArray *stairs, Rounding *rounding, Range *within)
{
    const Stair *first = &g_array_index(stairs, Stair, 0), *last = first + stairs->len - 1;
    const Range values = range_between(first->value, last->value);
    const bool rises = first->value < last->value;
    const RoundingWay way = rounding->way == ROUND_UP ? ROUND_UP : ROUND_DOWN;
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(Stair));
    for (size_t i = 0; i < stairs->len; i++) {
        const double value = (rises ? first + i : last - i)->value;
        g_array_append_vals(sizes, &(Stair){value, value}, 1);
    }
    Expr *held =
        expr_new(EXPR_CALL, "max", (Expr *[]){expr_name(CORE_NAME), expr_number(values.min)}, 2);
    held = expr_new(EXPR_CALL, "min", (Expr *[]){held, expr_number(values.max)}, 2);
    *rounding = (Rounding){.way = rises ? way : reversed(way)};
    g_autoptr(Expr) rounded = look_up(
        steps->name, rounding->way == ROUND_UP ? BETWEEN_ABOVE : BETWEEN_BELOW, sizes, held);
    rounding->function = expr_function_of(rounded, CORE_NAME);

    if (steps->lookup) {
        const Range args = lookup_range(steps->lookup, 0);
        *within = range_between(extended(first, first + 1, args.min).value,
                                extended(last, last - 1, args.max).value);
    }
    /* A near row keeps the digits that a far one alone would cost. */
    const double span = last->at - first->at, far = 1e4 * span;
    const Stair ends[] = {
        extended(first, first + 1, first->at - far), extended(first, first + 1, first->at - span),
        extended(last, last - 1, last->at + span), extended(last, last - 1, last->at + far)};
    g_array_prepend_vals(stairs, ends, 2);
    g_array_append_vals(stairs, ends + 2, 2);
    return look_up(steps->name, BETWEEN_LINEAR, stairs, expr_ref(steps->args[0]));
}

/* The last smooth value on that side whose result does not pass `end`. */
static double unrounded_end(const Variable *result, Range values, double end, bool at_max)
{
    const double side = at_max ? 1 : -1, size = result->rounding.size;
    const Range near = size > 0 ? (Range){end - 2 * size, end + 2 * size} : values;
    if (isinf(end) || side * variable_round(result, range_at(near, at_max)) <= side * end)
        return side * INFINITY;
    const double edge = variable_step_edge(result, near, end, at_max);
    return side * variable_round(result, edge) <= side * end
               ? edge
               : edge - side * 1e-9 * MAX(fabs(edge), size);
}

Expr *result_rounding_strip(const Model *model, const Expr *formula, Variable *result,
                            Range *domain)
{
    RoundingWay way;
    const Expr *steps = find_steps(model, formula, &way);
    g_autoptr(Function) outer = steps ? inner_expression_outer_function(formula, steps) : NULL;
    /* A second unit would give the value before it is rounded. */
    if (!outer || result->aside_unit)
        return NULL;
    const Range counts = model_bounds(model, steps);
    Rounding rounding = {.way = way};
    Range values = RANGE_EMPTY, within = {-INFINITY, INFINITY};
    Expr *smooth = strip_even(formula, steps, outer, counts, &rounding);
    if (!smooth) {
        g_autoptr(GArray) stairs = list_stairs(steps, outer, counts, way);
        if (stairs->len < 2)
            return NULL;
        smooth = strip_uneven(steps, stairs, &rounding, &within);
        values = lookup_bounds(smooth->lookup, lookup_range(smooth->lookup, 0), (Range){0});
    }
    result->rounding = rounding;
    *domain = range_shared(within, (Range){unrounded_end(result, values, domain->min, false),
                                           unrounded_end(result, values, domain->max, true)});
    return smooth;
}
