#include "model/equation/removable_limits.h"

#include "model/sample_cases.h"
#include "model/sum/inner_expression.h"
#include "numeric/roots.h"

#include <math.h>
#include <string.h>

enum { LINES = 13, PROBES = 33, COPIES = 7, MOST_SHRINKINGS = 9, MOST_WORK = 40000000 };

/* Of an input's span. This far from 0/0, rounding and curvature both leave about nine digits. */
#define STEP_SHARE 3e-5
/* A range that is wide beside the feature at the zero needs a smaller step: one at which the means
 * of one and two steps to either side differ by no more than this share. */
#define MOST_BEND 1e-7
#define AGREEMENT 3e-3

/* At an end of a range: how closely a limit is sought, how closely it must be found, and the share
 * of a step within which it stands in. */
#define END_PRECISION 1e-13
#define END_AGREEMENT 1e-6
#define END_SHARE 1e-3

typedef struct {
    const Model *model;
    const Expr *divisor;
    Function *quotient;
    double typical; /* the size of the quotient */
    double share;   /* of the span, for the smallest step that any zero needs */
    bool *blocked;  /* for each input: a step along it does not lead away from some zero */
} Quotient;

/* STEP_SHARE, or as many tenths of it as the curve round `zero` calls for. */
static double fitting_share(const Function *along, double zero, double span)
{
    double before = INFINITY;
    for (int i = 0; i <= MOST_SHRINKINGS; i++) {
        const double share = STEP_SHARE / exact_powers_of_ten[i], step = share * span;
        const double near[] = {function_of(along, zero - step), function_of(along, zero + step)};
        const double far =
            function_of(along, zero - 2 * step) + function_of(along, zero + 2 * step);
        const double bend = fabs(far - near[0] - near[1]) / (fabs(near[0]) + fabs(near[1]));
        if (bend <= MOST_BEND)
            return share;
        /* Rounding has taken over, so the step before was the best. */
        if (before < AGREEMENT && !(bend < before))
            return 10 * share;
        before = bend;
    }
    return STEP_SHARE;
}

static bool moves(const Quotient *quotient, size_t input)
{
    const Variable *variable = &quotient->model->inputs[input];
    return !variable_is_discrete(variable) && expr_uses(quotient->divisor, variable->name);
}

/* Whether the quotient nears one value from every side of a zero of its divisor. */
static bool has_limit(Quotient *quotient, const double *values)
{
    static const double steps[] = {-2, -1, 1, 2};
    const Model *model = quotient->model;
    Range seen = RANGE_EMPTY;
    for (size_t i = 0; i < model->n_inputs; i++) {
        if (!moves(quotient, i))
            continue;
        g_autoptr(Function) along = function_slice(quotient->quotient, values, model->n_inputs, i);
        const double span = range_span(model->inputs[i].range);
        const double share = fitting_share(along, values[i], span);
        quotient->share = MIN(quotient->share, share);
        for (size_t j = 0; j < G_N_ELEMENTS(steps); j++) {
            const double near = function_of(along, values[i] + steps[j] * share * span);
            if (isfinite(near))
                seen = range_including(seen, near);
            else
                quotient->blocked[i] = true;
        }
    }
    return seen.min <= seen.max &&
           range_span(seen) <= AGREEMENT * (fabs(seen.min) + quotient->typical);
}

/* Whether the divisor has zeros, and the quotient a limit at each. */
static bool has_only_limits(Quotient *quotient, Function *divisor, double *values)
{
    const Model *model = quotient->model;
    bool found = false;
    for (size_t i = 0; i < model->n_inputs; i++) {
        if (!moves(quotient, i))
            continue;
        double probes[PROBES];
        probes_across(model->inputs[i].range, probes, PROBES);
        for (size_t line = 0; line < LINES; line++) {
            sample_case(model, line, values);
            g_autoptr(Function) along = function_slice(divisor, values, model->n_inputs, i);
            const Roots zeros = function_all_roots(along, probes, PROBES);
            for (size_t j = 0; j < zeros.count; j++, found = true) {
                values[i] = zeros.at[j];
                if (!has_limit(quotient, values))
                    return false;
            }
        }
    }
    return found;
}

/* The input along which to step round the zeros of the divisor, or SIZE_MAX; and by what share of
 * its span. */
static size_t find_way_round(const Model *model, const Expr *expr, double *share)
{
    g_autoptr(Function) whole = model_bind(model, expr, false, NULL);
    g_autoptr(Function) divisor = model_bind(model, expr->args[1], false, NULL);
    if (!whole || !divisor)
        return SIZE_MAX;
    g_autofree double *values = g_new(double, model->n_inputs);
    g_autofree bool *blocked = g_new0(bool, model->n_inputs);
    sample_case(model, 0, values);
    Quotient quotient = {model,      expr->args[1], whole, fabs(function_at(whole, values)),
                         STEP_SHARE, blocked};
    if (!has_only_limits(&quotient, divisor, values))
        return SIZE_MAX;
    *share = quotient.share;
    for (size_t i = 0; i < model->n_inputs; i++)
        if (moves(&quotient, i) && !blocked[i])
            return i;
    return SIZE_MAX;
}

/* `weight` times the sum of `expr` with `part` a step to either side. */
static Expr *either_side(const Expr *expr, const Expr *part, double step, double weight)
{
    g_autoptr(Expr) rest = expr_renamed(expr, part, CORE_NAME);
    Expr *sides[2];
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(Expr) moved =
            expr_binary(i ? EXPR_ADD : EXPR_SUBTRACT, expr_ref(part), expr_number(step));
        sides[i] = expr_substitute(rest, CORE_NAME, moved);
    }
    return expr_binary(EXPR_MULTIPLY, expr_number(weight),
                       expr_binary(EXPR_ADD, sides[0], sides[1]));
}

/* Within a fraction of a step of a zero, the mean of the two sides stands in. Where the quotient
 * has a core, as tanh(m*L)/(m*L) has, the step is in that, so that its form can still be found. */
static Expr *bridged(const Model *model, const Expr *quotient, const Variable *input, double share)
{
    const Expr *core = inner_expression_find(model, quotient);
    g_autoptr(Expr) part = core == quotient ? expr_name(input->name) : expr_ref(core);
    g_autoptr(Function) function = model_bind(model, part, false, NULL);
    if (!function)
        return expr_ref(quotient);
    const double step = share * range_span(sample_range(model, function, NULL, NULL, NULL));
    g_autoptr(Expr) size = expr_call("abs", expr_ref(quotient->args[1]));
    Expr *args[] = {expr_binary(EXPR_LESS, expr_ref(size), either_side(size, part, step, 0.125)),
                    either_side(quotient, part, step, 0.5), expr_ref(quotient)};
    return expr_new(EXPR_CALL, EXPR_LIMIT, args, G_N_ELEMENTS(args));
}

/* The limit of a curve at `end`, by a straight line through its values one and two steps in. */
static double extrapolated(const Function *along, double end, double step)
{
    return 2 * function_of(along, end + step) - function_of(along, end + 2 * step);
}

/* The step inward from an end of an input's range that gives the limit there most truly, or NaN
 * unless the expression has no value at that end, but has a limit. */
static double step_from_end(const Model *model, Function *whole, size_t input, bool at_max)
{
    const Range range = model->inputs[input].range;
    const double end = range_at(range, at_max), inward = range_at(range, !at_max) - end;
    g_autofree double *values = g_new(double, model->n_inputs);
    double chosen = inward;
    for (size_t line = 0; line < LINES; line++) {
        sample_inner_case(model, line, values);
        g_autoptr(Function) along = function_slice(whole, values, model->n_inputs, input);
        if (!isnan(function_of(along, end)))
            return NAN;
        const double typical = fabs(function_of(along, values[input]));
        double step = NAN, least = INFINITY;
        for (int i = 0; i <= MOST_SHRINKINGS && least > END_PRECISION * typical; i++) {
            const double trial = inward * STEP_SHARE / exact_powers_of_ten[i];
            const double doubt =
                fabs(extrapolated(along, end, trial) - extrapolated(along, end, 2 * trial));
            if (!(doubt < least))
                break;
            step = trial, least = doubt;
        }
        if (!(least <= END_AGREEMENT * (typical + fabs(extrapolated(along, end, step)))))
            return NAN;
        chosen = fabs(step) < fabs(chosen) ? step : chosen;
    }
    return chosen;
}

static Expr *with_input_at(const Expr *expr, const Variable *input, double value)
{
    g_autoptr(Expr) number = expr_number(value);
    return expr_substitute(expr, input->name, number);
}

/* `expr`, with its limit at an end of a range beyond which it has no values to take a mean of. */
static Expr *closed_at_end(const Model *model, const Expr *expr)
{
    g_autoptr(Function) whole = model_bind(model, expr, false, NULL);
    for (size_t i = 0; whole && i < 2 * model->n_inputs; i++) {
        const Variable *input = &model->inputs[i / 2];
        const bool at_max = i % 2;
        if (variable_is_discrete(input) || !expr_uses(expr, input->name))
            continue;
        const double step = step_from_end(model, whole, i / 2, at_max),
                     end = range_at(input->range, at_max);
        if (isnan(step))
            continue;
        Expr *near =
            expr_binary(EXPR_MULTIPLY, expr_number(2), with_input_at(expr, input, end + step));
        Expr *args[] = {
            expr_binary(at_max ? EXPR_GREATER_EQUAL : EXPR_LESS_EQUAL, expr_name(input->name),
                        expr_number(end + END_SHARE * step)),
            expr_binary(EXPR_SUBTRACT, near, with_input_at(expr, input, end + 2 * step)),
            expr_ref(expr)};
        return expr_new(EXPR_CALL, EXPR_LIMIT, args, G_N_ELEMENTS(args));
    }
    return expr_ref(expr);
}

static bool is_worth_searching(const Model *model, const Expr *expr, size_t *work)
{
    if (expr->kind != EXPR_DIVIDE || expr->args[0]->kind == EXPR_NUMBER ||
        COPIES * expr->n_nodes > EXPR_MOST_NODES || *work > MOST_WORK ||
        !range_holds(model_bounds(model, expr->args[1]), 0))
        return false;
    /* Each part of the divisor may be probed for its breaks. */
    const size_t size = expr->args[1]->n_nodes;
    *work +=
        (size_t)LINES * PROBES * model_inputs_used(model, expr->args[1]) * size * (8 + size / 4);
    return true;
}

static Expr *filled(const Model *model, const Expr *expr, size_t *work)
{
    if (expr->n_args == 0)
        return expr_ref(expr);
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = filled(model, expr->args[i], work);
    g_autoptr(Expr) whole = expr_with_args(expr, args);
    if (whole->n_nodes > EXPR_MOST_NODES)
        return expr_ref(expr);
    double share = STEP_SHARE;
    if (!is_worth_searching(model, whole, work))
        return g_steal_pointer(&whole);
    const size_t input = find_way_round(model, whole, &share);
    return input != SIZE_MAX ? bridged(model, whole, &model->inputs[input], share)
                             : closed_at_end(model, whole);
}

Expr *removable_limits_fill(const Model *model, const Expr *expr)
{
    return filled(model, expr, &(size_t){0});
}

Expr *removable_limits_fill_in_result(const Model *model, const Expr *expr, Range wanted)
{
    /* Such a zero is at 0 or at an end, so an open range need only take those in. */
    const double min = isnan(wanted.min) ? fmin(-1, wanted.max - 1) : wanted.min;
    Model wider = *model;
    g_autofree Variable *inputs = wider.inputs = g_new(Variable, ++wider.n_inputs);
    memcpy(inputs, model->inputs, model->n_inputs * sizeof *inputs);
    inputs[model->n_inputs] =
        (Variable){.name = model->results[0].variable.name,
                   .range = {min, isnan(wanted.max) ? fmax(1, min + 1) : wanted.max}};
    wider.n_results = 0;
    return removable_limits_fill(&wider, expr);
}
