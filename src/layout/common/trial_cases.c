#include "layout/common/trial_cases.h"

#include "model/sample_cases.h"

#include <math.h>

enum { MOST_DRAWS_EACH = 40, SERIES_LENGTH = 1 << 20 };
/* The logarithm of how much finer one end of the result is wanted than the other. */
#define MOST_LEAN 2.0

double variable_probe(const Variable *variable, double t)
{
    if (variable_is_discrete(variable))
        return round(t * variable->range.max);
    const ScaleParameter parameter = parameter_usual(variable->range);
    return parameter_value(&parameter, t);
}

ScaleParameter result_parameter(const Model *model)
{
    ScaleParameter parameter = parameter_usual(model->results[0].variable.range);
    parameter.p = MIN(parameter.p, MOST_LEAN);
    parameter.q = MAX(parameter.q, -MOST_LEAN);
    return parameter;
}

double result_nudged(const ScaleParameter *parameter, double value)
{
    const double t = parameter_of(parameter, value);
    return parameter_value(parameter, t + (t < 0.5 ? RESULT_NUDGE : -RESULT_NUDGE));
}

FormCases *form_cases_new(const Model *model, size_t series, size_t count)
{
    FormCases *cases = g_new(FormCases, 1);
    *cases = (FormCases){.model = model, .items = g_new(FormCase, 2 * count)};
    for (size_t draw = 0; draw < MOST_DRAWS_EACH * count; draw++) {
        if (cases->count >= count && cases->n_within >= count / 2)
            break;
        FormCase sample = {0};
        sample_case(model, series * SERIES_LENGTH + draw, sample.values);
        model_derive(model, sample.values);
        if (model_broken_requirement(model, sample.values))
            continue;
        const double result = model_uncapped_in_range(model, sample.values);
        const bool within = isfinite(result);
        if (!within && (cases->count >= count || isnan(result)))
            continue;
        sample.values[model->n_inputs] = within ? result : NAN;
        sample.beyond = within ? 0 : result > 0 ? 1 : -1;
        cases->items[cases->count++] = sample;
        cases->n_within += within;
    }
    return cases;
}

void form_cases_free(FormCases *cases)
{
    g_free(cases->items);
    g_free(cases);
}

Range form_cases_range(const FormCases *cases, const Function *function)
{
    Range seen = RANGE_EMPTY;
    for (size_t i = 0; i < cases->count; i++) {
        const double value = function_at(function, cases->items[i].values);
        seen = isfinite(value) ? range_including(seen, value) : seen;
    }
    return seen;
}

Function *form_case_slice(const FormCase *sample, Function *function, size_t variable)
{
    return function_slice(function, sample->values, MOST_VARIABLES, variable);
}
