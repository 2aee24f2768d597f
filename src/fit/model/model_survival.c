/* The results of a censored outcome: its median, and its chances of lasting. */
#include "fit/model/fitted_model.h"

#include "model/model_apply_spec.h"
#include "model/sum_ranges.h"

#include <math.h>

static const char *label_of(const Dataset *data)
{
    const Variable outcome = dataset_stated_outcome(data);
    return outcome.label ? outcome.label : outcome.name;
}

bool model_add_median(Model *model, const Dataset *data, Function *of_sum, Function *to_sum,
                      Range usual, Range limits, GError **error)
{
    const SpecVariable *given = data->spec->result;
    const Variable *outcome = &data->outcome.variable;
    Result *result = model_add_fitted_result(model, RESULT_VALUE, g_strdup(outcome->name));
    result->of_sum = of_sum, result->to_sum = to_sum;
    result->variable.unit = g_strdup(outcome->unit);
    variable_apply_spec(&result->variable, given);
    g_clear_pointer(&result->variable.label, g_free);
    result->variable.estimand = (Estimand){ESTIMAND_MEDIAN, .subject = g_strdup(label_of(data))};
    SpecVariable ends = given ? *given : (SpecVariable){.min = NAN, .max = NAN};
    ends.place = given ? given->place : data->options->formula.place;
    if (isfinite(limits.min))
        ends.min = fmax(ends.min, limits.min), ends.max = fmin(ends.max, limits.max);
    return result_settle(result, &ends, model_sum_range(model), usual, ends.place, error);
}

char *lasting_label(const Dataset *data, size_t time)
{
    const char *unit = dataset_stated_outcome(data).unit;
    return g_strdup_printf("P(%s > %s%s%s)", label_of(data),
                           number_typeset(data->times[time], 15, dataset_mark(data)).text,
                           unit ? " " : "", unit ? unit : "");
}

bool model_add_lasting(Model *model, const Dataset *data, size_t time, Function *of_sum,
                       Function *to_sum, Range fitted, GError **error)
{
    const Numeral numeral = number_exact(data->times[time]);
    Result *result =
        model_add_fitted_result(model, RESULT_PROBABILITY,
                                g_strconcat(data->outcome.variable.name, ">", numeral.text, NULL));
    result->of_sum = of_sum, result->to_sum = to_sum;
    result->variable.label = lasting_label(data, time);
    const Range sums = model_sum_range(model);
    const Range reach = range_between(function_of(of_sum, sums.min), function_of(of_sum, sums.max));
    if (!(reach.max > 1e-6 && reach.min < 1 - 1e-6))
        return FAIL(
            error, ERROR_INPUT,
            "%s: %s case lasts beyond %s, whatever its inputs, so there is no scale to draw; give "
            "other times, in the units of '%s'",
            data->options->formula.place, reach.max > 0.5 ? "every" : "no", numeral.text,
            data->outcome.variable.name);
    return result_settle(result, NULL, sums, usual_probabilities(model, data->spec, fitted),
                         data->options->formula.place, error);
}

Expr *lasting_expr(const Dataset *data, size_t time)
{
    return expr_call("P", expr_binary(EXPR_GREATER, expr_name(data->outcome.variable.name),
                                      expr_number(data->times[time])));
}

Range fitted_scores(const Dataset *data, const double *predicted)
{
    Range scores = RANGE_EMPTY;
    for (size_t row = 0; row < data->n_rows; row++)
        scores = range_including(scores, predicted[row * dataset_width(data)]);
    return scores;
}
