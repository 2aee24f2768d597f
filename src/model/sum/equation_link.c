#include "model/sum/equation_link.h"

#include "model/sample_cases.h"
#include "numeric/javascript_writer.h"
#include "numeric/roots.h"

#include <math.h>

enum { CHECKED_CASES = 256, CHECKED_SUMS = 256 };

/* The link is followed this share beyond the sums that can be reached, for a range's round ends. */
#define OVERRUN 0.1
#define TOLERANCE 1e-6

/* One side of the equation, on a stretch where it is monotone. No function stands for x itself. */
typedef struct {
    Function *function;
    Range domain;
} Side;

/* From the argument of one side to that of the other. */
typedef struct {
    Side from, to;
} Crossing;

static double crossing_body(const void *data, const double *x)
{
    const Crossing *crossing = data;
    const Side *from = &crossing->from, *to = &crossing->to;
    double value = *x;
    if (from->function) {
        const double within = CLAMP(value, from->domain.min, from->domain.max);
        if (!(fabs(within - value) <= 1e-13 * range_span(from->domain)))
            return NAN;
        value = function_of(from->function, within);
    }
    if (!to->function)
        return value;
    /* A plain sum is its own result, exactly. */
    if (range_holds(to->domain, value) && function_of(to->function, value) == value)
        return value;
    return isnan(value) ? NAN : function_solve(to->function, value, to->domain);
}

static void crossing_script(const void *data, Script *script)
{
    const Side *from = &((const Crossing *)data)->from, *to = &((const Crossing *)data)->to;
    script_write(script, "{let v=x[0];");
    if (from->function)
        script_write(script, "v=%f([admitted(v,%n,%n)]);", from->function, from->domain.min,
                     from->domain.max);
    if (to->function)
        script_write(script, "v=solve(y=>%f([y])-v,%n,%n);", to->function, to->domain.min,
                     to->domain.max);
    script_write(script, "return v}");
}

static Function *crossing_new(Side from, Side to)
{
    const Crossing crossing = {from, to};
    Function *function =
        function_scripted(function_new(crossing_body, COPY_OF(crossing), g_free), crossing_script);
    return function_holding(function_holding(function, from.function), to.function);
}

/* Finds the valid case whose result is nearest to `wanted`. */
static bool find_start(const Model *model, Range wanted, double *sum, double *result)
{
    g_autofree double *values = g_new(double, model->n_inputs);
    double nearest = INFINITY;
    for (size_t sample = 0; nearest > 0 && sample_or_boundary_case(model, sample, CHECKED_CASES,
                                                                   ALL_BOUNDARY_CASES, values);
         sample++) {
        const double value = function_at(model->solution, values);
        const double distance = fabs(value - CLAMP(value, wanted.min, wanted.max));
        if (distance < nearest && !model_broken_requirement(model, values))
            nearest = distance, *sum = model_sum(model, values), *result = value;
    }
    return isfinite(nearest);
}

bool link_set(Model *model, Function *left, Function *right, Range wanted, Range sums)
{
    double sum = 0, result = 0;
    if (!isfinite(range_span(sums)) || !find_start(model, wanted, &sum, &result))
        return false;
    const Range followed = {range_at(sums, -OVERRUN), range_at(sums, 1 + OVERRUN)};
    const Side of_sum = {right, function_branch(right, followed, sum, range_span(sums) / 1024)};
    const Side of_result = {
        left, left ? function_branch(left, wanted, result, range_span(wanted) / 4096) : wanted};
    model->results[0].of_sum = crossing_new(of_sum, of_result);
    model->results[0].to_sum = crossing_new(of_result, of_sum);
    return true;
}

/* A sum beyond the link's branch is drawn off the scale, so it must not have a result on it. */
static bool has_one_branch(const Model *model, const Function *right, Range sums, Range drawn)
{
    const Range image = range_between(function_of(right, drawn.min), function_of(right, drawn.max));
    const double slack = TOLERANCE * range_span(drawn);
    g_autoptr(GArray) probes = function_probes(right, sums, CHECKED_SUMS);
    for (size_t i = 0; i < probes->len; i++) {
        const double sum = g_array_index(probes, double, i), value = function_of(right, sum);
        if ((sum < drawn.min - slack || sum > drawn.max + slack) && value > image.min &&
            value < image.max)
            return model->n_requirements > 0;
    }
    return true;
}

static bool agrees(const Model *model, const double *values, Range drawn, double departure)
{
    const Result *result = &model->results[0];
    const double exact = function_at(model->solution, values), sum = model_sum(model, values);
    const double slack = TOLERANCE * range_span(drawn);
    if (!variable_admits(&result->variable, exact))
        return sum < drawn.min + slack || sum > drawn.max - slack;
    /* A result that is held at an end, as by max(0, sum), would be read as passing it. */
    if (sum < drawn.min - 1e3 * slack || sum > drawn.max + 1e3 * slack)
        return false;
    /* Where the link is level or upright, rounding upsets one of the two comparisons. */
    return fabs(function_of(result->to_sum, exact) - sum) <= slack ||
           fabs(function_of(result->of_sum, sum) - exact) <= 1e-12 * fabs(exact) + departure;
}

bool link_is_true(const Model *model, const Function *right, Range sums, double departure)
{
    const Result *result = &model->results[0];
    const Range range = result->variable.range;
    const double low = function_of(result->to_sum, range.min);
    const double high = function_of(result->to_sum, range.max);
    const Range drawn = range_between(low, high);
    if (!isfinite(high - low) || low == high || !has_one_branch(model, right, sums, drawn))
        return false;
    g_autoptr(GArray) turns =
        function_turns(right, (Range){range_at(drawn, TOLERANCE), range_at(drawn, 1 - TOLERANCE)});
    if (turns->len > 0)
        return false;
    /* A link that is level for a stretch, as max(0, sum) is, has no scale there. */
    for (size_t i = 1; i < CHECKED_SUMS; i++) {
        const double sum = range_at(drawn, (double)i / CHECKED_SUMS);
        if (!(function_of(right, sum + range_span(drawn) / CHECKED_SUMS) !=
              function_of(right, sum)))
            return false;
    }
    g_autofree double *values = g_new(double, model->n_inputs);
    for (size_t sample = 0; sample < CHECKED_CASES; sample++) {
        /* These are not the cases by which the sum was found. */
        sample_case(model, sample + (sample % 2 ? CHECKED_CASES : 0), values);
        if (!model_broken_requirement(model, values) && !agrees(model, values, drawn, departure))
            return false;
    }
    for (size_t i = 0; sample_or_boundary_case(model, i, 0, ALL_BOUNDARY_CASES, values); i++)
        if (!model_broken_requirement(model, values) && !agrees(model, values, drawn, departure))
            return false;
    return true;
}
