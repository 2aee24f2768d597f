#include "layout/staged/forms/separate_variable.h"

#include "layout/staged/forms/forms_tuning.h"

#include <math.h>
#include <string.h>

static double held_value(const Function *function, FormCase sample, size_t variable, double value)
{
    sample.values[variable] = value;
    return function_at(function, sample.values);
}

/* With the variable held, the cases that give the least and the greatest value. */
typedef struct {
    const FormCase *held, *low, *high;
    Range range;
} HeldRange;

static HeldRange held_range(const FormCases *cases, const Function *function, size_t variable,
                            const FormCase *held)
{
    HeldRange spread = {.held = held, .range = RANGE_EMPTY};
    for (size_t i = 0, seen = 0; i < cases->count && seen < tuning.scanned_cases; i++) {
        const FormCase *sample = &cases->items[i];
        const double value = held_value(function, *sample, variable, held->values[variable]);
        if (!isfinite(value))
            continue;
        spread.low = value < spread.range.min ? sample : spread.low;
        spread.high = value > spread.range.max ? sample : spread.high;
        spread.range = range_including(spread.range, value);
        seen++;
    }
    return spread;
}

/* Several values are tried, since one may be where g is zero. */
static HeldRange widest_held_range(const FormCases *cases, const Function *function,
                                   size_t variable)
{
    HeldRange widest = {0};
    for (size_t i = 0, tried = 0; i < cases->count; i++) {
        if (isnan(cases->items[i].values[variable]))
            continue;
        const HeldRange spread = held_range(cases, function, variable, &cases->items[i]);
        if (spread.low && range_span(spread.range) > tuning.wider_hold * range_span(widest.range))
            widest = spread;
        if (++tried >= tuning.holds && (widest.held || tried >= tuning.scanned_cases))
            break;
    }
    return widest;
}

static bool is_affine(const FormCases *cases, const Function *function, size_t variable,
                      HeldRange spread)
{
    const Range all = form_cases_range(cases, function);
    const double tolerance = 1e-8 * range_span(all) + 1e-13 * fabs(all.max);
    /* A scale of what may be mere rounding would be noise. */
    if (range_span(spread.range) < 1e-6 * range_span(all))
        return false;
    for (size_t i = 0; i < cases->count; i++) {
        const FormCase sample = cases->items[i];
        const double value = function_at(function, sample.values), y = sample.values[variable];
        const double p = held_value(function, sample, variable, spread.held->values[variable]);
        const Range ends = {held_value(function, *spread.low, variable, y),
                            held_value(function, *spread.high, variable, y)};
        const double guess = range_at(ends, (p - spread.range.min) / range_span(spread.range));
        if (isfinite(value) && !(fabs(guess - value) <= tolerance))
            return false;
    }
    return true;
}

Quantity *separate_variable(const FormCases *cases, Function *function, size_t variable,
                            const FormCase **held)
{
    const HeldRange spread = widest_held_range(cases, function, variable);
    if (!spread.held || !is_affine(cases, function, variable, spread))
        return NULL;
    *held = spread.held;
    /* The point is (1, h, −g), and both follow from f along y at the two extremes of p. */
    const double span = range_span(spread.range);
    const HomogeneousCurve curve = {
        {1, 0, 0},
        {{0, spread.range.max / span, 1 / span}, {0, -spread.range.min / span, -1 / span}},
        {form_case_slice(spread.low, function, variable),
         form_case_slice(spread.high, function, variable)}};
    return quantity_curve(cases->model, variable, curve);
}

static size_t count_turns(const Model *model, const Quantity *measure)
{
    const Variable *variable = model_variable(model, measure->variable);
    if (variable_is_discrete(variable))
        return 0;
    g_autoptr(GArray) turns = function_turns(measure->curve.measures[0], variable->range);
    return turns->len;
}

/* A straight scale of `x`, and a curve of `y`. */
static Quantity *one_step(const FormCases *cases, Function *function, size_t x, size_t y)
{
    const FormCase *held = NULL;
    Quantity *curve = separate_variable(cases, function, y, &held);
    if (!curve)
        return NULL;
    return quantity_joined(QUANTITY_STEP,
                           quantity_measure(cases->model, x, form_case_slice(held, function, x)),
                           curve);
}

typedef struct {
    Function *whole, *own;
    size_t variable;
} Remainder;

static double remainder_body(const void *data, const double *values)
{
    const Remainder *rest = data;
    return function_at(rest->whole, values) - function_of(rest->own, values[rest->variable]);
}

/* u(x) g(y) + h(y) + k(x), with a second scale for k. */
static Quantity *two_steps(const FormCases *cases, Function *function, size_t x, size_t y)
{
    /* With y at an end, g keeps its sign, and its scale stays on one side of the pivot. */
    FormCase end = cases->items[0];
    end.values[y] = model_variable(cases->model, y)->range.min;
    g_autoptr(Function) own = form_case_slice(&end, function, x);
    const Remainder rest = {function, own, x};
    g_autoptr(Function) remainder = function_new(remainder_body, COPY_OF(rest), g_free);
    function_holding(function_holding(remainder, function), own);
    if (range_span(form_cases_range(cases, remainder)) <= 0)
        return NULL;
    return quantity_joined(QUANTITY_SUM, one_step(cases, remainder, x, y),
                           quantity_measure(cases->model, x, function_ref(own)));
}

Quantity *separate_pair(const FormCases *cases, Function *function, Variables pair)
{
    const Model *model = cases->model;
    const size_t x = variables_first(pair), y = variables_first(pair & (pair - 1));
    Quantity *first = one_step(cases, function, x, y), *second = one_step(cases, function, y, x);
    if (first && second &&
        count_turns(model, quantity_child(second, 0)) <
            count_turns(model, quantity_child(first, 0)))
        g_clear_pointer(&first, quantity_unref);
    if (first || second)
        return quantity_simpler(first, second);
    return quantity_simpler(two_steps(cases, function, x, y), two_steps(cases, function, y, x));
}

/* A function with one variable at each of two values. */
typedef struct {
    Function *whole;
    size_t variable;
    double at[2], weights[2];
} Blend;

static double blend_body(const void *data, const double *values)
{
    const Blend *blend = data;
    FormCase sample = {0};
    memcpy(sample.values, values, sizeof sample.values);
    return blend->weights[0] * held_value(blend->whole, sample, blend->variable, blend->at[0]) +
           blend->weights[1] * held_value(blend->whole, sample, blend->variable, blend->at[1]);
}

static Function *blend_new(Function *whole, size_t variable, Range at, double first, double second)
{
    const Blend blend = {whole, variable, {at.min, at.max}, {first, second}};
    return function_holding(function_new(blend_body, COPY_OF(blend), g_free), whole);
}

/* f is the function at one end of x, and g its rise to the other, so that u runs from 0 to 1. */
static Quantity *along_one(const FormCases *cases, Function *function, size_t x, Variables pair)
{
    const Range ends = model_variable(cases->model, x)->range;
    g_autoptr(Function) f = blend_new(function, x, ends, 1, 0),
                        g = blend_new(function, x, ends, -1, 1);
    const FormCase *steepest = cases->items;
    for (const FormCase *sample = steepest; sample < cases->items + cases->count; sample++)
        if (fabs(function_at(g, sample->values)) > fabs(function_at(g, steepest->values)))
            steepest = sample;
    const double rise = function_at(g, steepest->values);
    g_autoptr(Function) along = form_case_slice(steepest, function, x);
    g_autoptr(Function) u =
        function_affine(along, 1 / rise, -function_at(f, steepest->values) / rise);
    for (const FormCase *sample = cases->items; sample < cases->items + cases->count; sample++) {
        const double *values = sample->values;
        const double guess =
            function_at(f, values) + function_of(u, values[x]) * function_at(g, values);
        if (!(fabs(guess - function_at(function, values)) <= 1e-8 * fabs(rise)))
            return NULL;
    }
    Quantity *product = quantity_joined(QUANTITY_PRODUCT, separate_pair(cases, g, pair),
                                        quantity_measure(cases->model, x, g_steal_pointer(&u)));
    return quantity_joined(QUANTITY_SUM, product, separate_pair(cases, f, pair));
}

Quantity *separate_triple(const FormCases *cases, Function *function, Variables triple)
{
    Quantity *best = NULL;
    for (Variables left = triple; left; left &= left - 1) {
        const size_t x = variables_first(left);
        best = quantity_simpler(best, along_one(cases, function, x, triple & ~(1U << x)));
    }
    return best;
}
