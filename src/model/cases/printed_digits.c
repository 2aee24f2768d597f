#include "model/cases/printed_digits.h"

#include "base/number.h"

#include <math.h>

/* Further digits are the noise of arithmetic, which must not turn 120 into 119.99999999999999. */
enum { TRUE_DIGITS = 13 };

/* A result that moves by more than this share of its range has met a jump. */
#define JUMP_SHARE 0.005

int rounding_places(double value, int digits)
{
    return digits - 1 - number_exponent(value);
}

const char *rounding_band(const Variable *variable, double value)
{
    value = variable->n_bands > 0 ? number_round(value, TRUE_DIGITS) : value;
    for (const Band *band = variable->bands; band < variable->bands + variable->n_bands; band++) {
        const bool ends_scale = band->range.max == variable_round(variable, variable->range.max);
        if (band->range.min <= value &&
            (value < band->range.max || (ends_scale && value == band->range.max)))
            return band->name;
    }
    return NULL;
}

static bool same_side(const Variable *variable, double value, double printed)
{
    return rounding_band(variable, value) == rounding_band(variable, printed) &&
           variable_admits(variable, value) == variable_admits(variable, printed);
}

static bool result_agrees(const Result *result, double value, double printed)
{
    if (result->kind == RESULT_PROBABILITY && printed != value &&
        (printed == 0 || printed == 0.5 || printed == 1))
        return false;
    return same_side(&result->variable, value, printed);
}

int rounding_of_result(const Result *result, double value, int decimals)
{
    const double clean = number_round(value, TRUE_DIGITS);
    if (result->variable.integer && clean == round(clean))
        return MIN(decimals, 0);
    if (result->variable.rounding.function)
        return MIN(MAX(decimals, 0), MAX(number_decimals(clean), 0));
    while (decimals < rounding_places(value, TRUE_DIGITS) &&
           !result_agrees(result, clean, number_round_places(value, decimals)))
        decimals++;
    return decimals;
}

double rounding_observed(const Model *model, const Case *worked)
{
    const double value = worked->observed;
    return number_round_places(
        value, rounding_of_result(model->results, value, rounding_places(value, 6)));
}

static bool same_class(const Model *model, const double *values, const double *others)
{
    for (size_t i = 0; i < model->n_classes; i++)
        if (range_holds(model->classes[i].range, model_sum(model, values)) !=
            range_holds(model->classes[i].range, model_sum(model, others)))
            return false;
    return true;
}

static bool input_agrees(const Model *model, const Case *worked, size_t input, double printed)
{
    if (!same_side(&model->inputs[input], worked->values[input], printed))
        return false;
    g_autofree double *values = g_memdup2(worked->values, model->n_inputs * sizeof *values);
    values[input] = printed;
    if (model_broken_requirement(model, values) || !same_class(model, worked->values, values))
        return false;
    for (size_t i = 0; i < model->n_results; i++) {
        const Variable *result = &model->results[i].variable;
        const double exact = worked->results[i], moved = model_result(model, i, values);
        if (isfinite(exact) && !(fabs(moved - exact) <= JUMP_SHARE * range_span(result->range) &&
                                 same_side(result, exact, moved)))
            return false;
    }
    return true;
}

int rounding_of_input(const Model *model, const Case *worked, size_t input, int decimals)
{
    const double value = worked->values[input], clean = number_round(value, TRUE_DIGITS);
    for (; decimals < rounding_places(value, TRUE_DIGITS); decimals++) {
        const double printed = number_round_places(value, decimals);
        if (printed == clean || input_agrees(model, worked, input, printed))
            break;
    }
    return decimals;
}
