/* The results of a fitted Model: a value and its bound, or probabilities and classes. */
#include "fit/model/fitted_model.h"

#include "fit/data/outcome.h"
#include "model/bound_results.h"
#include "model/cases/case.h"
#include "model/model_apply_spec.h"
#include "model/sum_ranges.h"

#include <math.h>

/* A probability's scale spans at least the first of these. No table supports the digits beyond the
 * second, and they would take the room of those that matter. */
static const Range USUAL_PROBABILITIES = {0.01, 0.99}, WIDEST_PROBABILITIES = {0.001, 0.999};
/* But if no row is nearer than this to 0 or 1, it costs little to have them all. */
static const double SHORT_TAIL = 1e-4;
/* Any nearer to 1, an end would be printed as 1. */
static const double LEAST_DOUBT = 1e-9;

static const char *place_of(const Dataset *data)
{
    return data->spec->result ? data->spec->result->place : data->options->formula.place;
}

Result *model_add_fitted_result(Model *model, ResultKind kind, char *name)
{
    model->results = g_renew(Result, model->results, model->n_results + 1);
    Result *result = &model->results[model->n_results++];
    *result = (Result){.kind = kind};
    result->variable.name = name;
    return result;
}

bool model_add_fitted_bounds(Model *model, const Fit *fit, GError **error)
{
    const Dataset *data = fit->data;
    for (size_t k = 0; fit->bounds && k < data->options->bounds->len; k++) {
        g_autoptr(Function) of_main = bounds_function(fit->bounds, k);
        g_autoptr(Function) to_main = bounds_inverse(fit->bounds, k);
        if (!model_add_bound(model, g_array_index(data->options->bounds, double, k),
                             dataset_mark(data), of_main, to_main, place_of(data), error))
            return false;
        model->results[model->n_results - 1].for_leverage = bounds_for_leverage(fit->bounds, k);
    }
    return true;
}

void model_add_bound_equations(Model *model, const Fit *fit)
{
    const Variable *main = &model->results[0].variable;
    const size_t first = model->n_results - model_count_bounds(model);
    for (size_t i = first; fit->bounds && i < model->n_results; i++) {
        g_autoptr(Expr) equation =
            bounds_equation(fit->bounds, i - first, fit->data->outcome.variable.name,
                            model->results[i].variable.name, main->range);
        /* A typed equation may spell the column's name in another case. */
        g_autoptr(Expr) name = expr_name(main->name);
        g_ptr_array_add(model->equations,
                        expr_substitute(equation, fit->data->outcome.variable.name, name));
    }
}

bool model_add_value(Model *model, const Fit *fit, const double *predicted, GError **error)
{
    const Dataset *data = fit->data;
    const Variable *outcome = &data->outcome.variable;
    const Link *link = &fit->parts[0]->link;
    Result *result = model_add_fitted_result(model, RESULT_VALUE, g_strdup(outcome->name));
    result->variable.label = g_strdup(outcome->label);
    result->variable.unit = g_strdup(outcome->unit);
    variable_apply_spec(&result->variable, data->spec->result);
    result->of_sum = function_ref(link->of_sum);
    result->to_sum = function_ref(link->to_sum);
    Range usual = outcome->range;
    for (size_t row = 0; row < data->n_rows; row++)
        usual = range_including(usual, predicted[row]);
    return result_settle(result, data->spec->result, model_sum_range(model), usual, place_of(data),
                         error) &&
           model_add_fitted_bounds(model, fit, error);
}

char *class_label(const Dataset *data, size_t class_index, const char *text)
{
    const SpecVariable *given = data->spec->result;
    const char *unit = dataset_stated_outcome(data).unit;
    if (data->options->cuts)
        return g_strjoin(" ", text ? text : data->classes[class_index], unit, NULL);
    for (size_t i = 0; given && i < given->levels->len; i++) {
        const SpecLevel *level = given->levels->pdata[i];
        if (level->label && g_str_equal(level->name, data->classes[class_index]))
            return g_strdup(level->label);
    }
    return g_strdup(data->classes[class_index]);
}

/* "strength ≥ 40" */
static char *condition_label(const Dataset *data)
{
    g_autofree char *text = expr_text(data->condition);
    char *label = expr_text_for_print(text);
    for (char *at = label + 1; dataset_mark(data) == DECIMAL_COMMA && *at; at++)
        if (*at == '.' && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]))
            *at = ',';
    return label;
}

void probability_describe(Model *model, const Dataset *data, size_t class_index, bool at_least)
{
    const Variable *outcome = &data->outcome.variable;
    const GArray *cuts = data->options->cuts;
    const Numeral cut = number_typeset(cuts ? g_array_index(cuts, double, class_index - 1) : 0, 15,
                                       dataset_mark(data));
    g_autofree char *value = class_label(data, class_index, cut.text);
    const char *name = outcome->label ? outcome->label : outcome->name;
    const char *label = data->spec->result ? data->spec->result->label : NULL;
    Variable *chance = &model->results[model->n_results - 1].variable;
    g_autofree char *event =
        data->condition ? condition_label(data) : g_strdup_printf("%s = %s", name, value);
    if (at_least)
        chance->label = g_strdup_printf("P(%s ≥ %s)", label ? label : name, value);
    else if (label)
        chance->label = g_strdup_printf("%s, P(%s)", label, event);
    else
        chance->estimand = (Estimand){ESTIMAND_EVENT, .subject = g_steal_pointer(&event)};
}

/* A <case> in a tail asks for the scale to reach it. Settles the last result on the way. */
static Range with_cases(Model *model, const Spec *spec, Range usual)
{
    const size_t last = model->n_results - 1;
    if (spec->cases->len == 0 || !result_settle(&model->results[last], NULL, model_sum_range(model),
                                                (Range){1e-12, 1 - LEAST_DOUBT}, "", NULL))
        return usual;
    for (size_t i = 0; i < spec->cases->len; i++) {
        const SpecText *text = spec->cases->pdata[i];
        g_autoptr(Case) worked = case_parse(model, text->text, "", NULL, NULL);
        if (worked && !isnan(worked->results[last]))
            usual = range_including(usual, worked->results[last]);
    }
    return usual;
}

Range usual_probabilities(Model *model, const Spec *spec, Range fitted)
{
    const Result *result = &model->results[model->n_results - 1];
    const Range seen = range_between(function_of(result->of_sum, fitted.min),
                                     function_of(result->of_sum, fitted.max));
    const Range widest =
        MIN(seen.min, 1 - seen.max) >= SHORT_TAIL ? (Range){0, 1} : WIDEST_PROBABILITIES;
    const Range usual = {CLAMP(seen.min, widest.min, USUAL_PROBABILITIES.min),
                         CLAMP(seen.max, USUAL_PROBABILITIES.max, widest.max)};
    return with_cases(model, spec, usual);
}

bool model_add_probability(Model *model, const Dataset *data, char *name, double sign,
                           double offset, Range fitted, GError **error)
{
    const SpecVariable *given = data->spec->result;
    Result *result = model_add_fitted_result(model, RESULT_PROBABILITY, name);
    Variable *variable = &result->variable;
    /* Elsewhere the author's symbol, ticks and bands are those of the outcome, not of a chance. */
    if (data->family->takes_event && !data->options->cuts)
        variable_apply_spec(variable, given);
    g_clear_pointer(&variable->unit, g_free);
    g_clear_pointer(&variable->label, g_free);
    if (given && (given->min < 0 || given->min >= 1 || given->max <= 0 || given->max > 1))
        return FAIL(error, ERROR_INPUT,
                    "%s: the result is a probability, so its min and max must lie between 0 and 1",
                    given->place);
    g_autoptr(Function) moved = function_affine(NULL, sign, offset);
    result->of_sum = function_compose(data->link.of_sum, moved);
    result->to_sum = function_affine(data->link.to_sum, sign, -sign * offset);
    Range usual = usual_probabilities(model, data->spec, fitted);
    /* No scale reaches 0 or 1, so those ask for the widest. */
    SpecVariable ends = given ? *given : (SpecVariable){0};
    if (given && ends.min == 0)
        ends.min = NAN, usual.min = MIN(usual.min, WIDEST_PROBABILITIES.min);
    if (given && ends.max > 1 - LEAST_DOUBT)
        ends.max = NAN, usual.max = MAX(usual.max, WIDEST_PROBABILITIES.max);
    return result_settle(result, given ? &ends : NULL, model_sum_range(model), usual,
                         place_of(data), error);
}

Range fitted_class_sums(const Fit *fit, size_t part, const double *predicted, size_t bottom,
                        size_t top)
{
    const size_t width = fit->data->n_classes;
    /* A probability near 1 has lost its digits, so each end is found by the class that is rare. */
    size_t ends[2] = {0, 0};
    for (size_t row = 1; row < fit->data->n_rows; row++) {
        const double *own = predicted + row * width;
        ends[0] = own[top] < predicted[ends[0] * width + top] ? row : ends[0];
        ends[1] = own[bottom] < predicted[ends[1] * width + bottom] ? row : ends[1];
    }
    double sums[2];
    regression_sums(fit->parts[part], (Rows){ends, 2}, 0, 2, sums);
    return range_between(sums[0], sums[1]);
}

bool model_add_event(Model *model, const Fit *fit, size_t part, const double *predicted,
                     GError **error)
{
    const Dataset *data = fit->data;
    const bool cut = data->options->cuts != NULL;
    char *name = cut ? threshold_name(data, 1) : g_strdup(data->outcome.variable.name);
    if (!model_add_probability(model, data, name, 1, 0,
                               fitted_class_sums(fit, part, predicted, 0, 1), error))
        return false;
    probability_describe(model, data, 1, cut);
    model_add_chance_equations(model, fit->parts[part], (Expr *[]){probability_expr(data, 1, cut)});
    return true;
}
