/* A typed equation that is held against tests, with any <parameter>s fitted to them. */
#include "fit/equation/parameters.h"
#include "fit/equation/tested_equation.h"
#include "fit/model/fitted_model.h"
#include "fit/prediction_intervals.h"

#include <math.h>

static bool read_outcome(Dataset *data, GError **error)
{
    const Variable *outcome = &data->outcome.variable;
    if (variable_is_discrete(outcome))
        return FAIL(error, ERROR_INPUT,
                    "%s: an equation gives numbers, but '%s' has cells such as '%s'; correct them",
                    table_title(data->table), outcome->name, outcome->levels[0].name);
    data->y = data->outcome.values;
    double *logs = dataset_new_column(data);
    for (size_t row = 0; row < dataset_length(data); row++)
        logs[row] = log(data->y[row]);
    data->response = logs;
    g_autoptr(Expr) left = expr_call("log", expr_name(outcome->name));
    if (!dataset_check_finite(data, left, logs, 0, dataset_length(data), error) ||
        !link_init(&data->link, left, outcome->name, outcome->range, error))
        return false;
    data->equation = tested_equation_function(data, error);
    return data->equation;
}

/* Its regressors only say where the tests lie: by the logarithm of an input that has one. */
static Design *design(const Dataset *data, Notes *notes G_GNUC_UNUSED, GError **error)
{
    g_autoptr(Design) design = design_new(data, false);
    for (size_t i = 0; i < data->n_features; i++) {
        const Feature *feature = &data->features[i];
        const Variable *input = &feature->variable;
        if (variable_is_discrete(input) || range_span(input->range) == 0)
            continue;
        bool positive = input->range.min > 0 && !(feature->stated.min <= 0);
        for (size_t row = data->n_rows; row < dataset_length(data); row++)
            positive &= feature->values[row] > 0;
        g_autoptr(Expr) expr =
            positive ? expr_call("log", expr_name(input->name)) : expr_name(input->name);
        if (!design_add(design, input->name, expr, error))
            return NULL;
    }
    return g_steal_pointer(&design);
}

static bool solve(Fit *fit, Problem problem, const Fit *like, Notes *notes G_GNUC_UNUSED,
                  GError **error)
{
    problem.start = like ? like->parts[0]->estimates : NULL;
    Regression *regression = parameters_fit(&problem, error);
    if (!regression)
        return false;
    fit->parts = g_new(Regression *, 1);
    fit->parts[fit->n_regressions++] = regression;
    fit_add_bounds(fit, &problem, like);
    return true;
}

static char *name_parameter(const Dataset *data, size_t number)
{
    return g_strdup(((const SpecParameter *)data->options->parameters->pdata[number - 1])->name);
}

/* A held-out row for which the equation has no value is missed wholly. */
static void predict(const Fit *fit G_GNUC_UNUSED, const double *sums, double *predicted)
{
    *predicted = isfinite(sums[0]) ? exp(sums[0]) : 0;
}

static void note_rows_outside(const Model *model, const Dataset *data, Notes *notes)
{
    g_autofree double *values = g_new(double, model->n_inputs);
    size_t outside = 0;
    for (size_t row = 0; row < data->n_rows; row++) {
        bool inside = true;
        for (size_t i = 0; i < model->n_inputs; i++) {
            values[i] = data->features[i].values[row];
            inside &= range_holds(model->inputs[i].range, values[i]);
        }
        outside += !inside || model_broken_requirement(model, values);
    }
    if (outside > 0)
        notes_add(notes,
                  "%zu of the %zu tests %s outside the chart's ranges or requirements, and still "
                  "count%s; --where leaves rows out",
                  outside, data->n_rows, outside == 1 ? "lies" : "lie", outside == 1 ? "s" : "");
}

static Model *model(const Fit *fit, Notes *notes, GError **error)
{
    g_autoptr(Model) model =
        tested_equation_model(fit->data, fit->parts[0]->estimates, notes, error);
    if (!model || !model_add_fitted_bounds(model, fit, error))
        return NULL;
    model_add_bound_equations(model, fit);
    model_add_rows(model, fit->design);
    note_rows_outside(model, fit->data, notes);
    return g_steal_pointer(&model);
}

/* It has no intervals: what is known of a new test is in the bounds, which allow for the equation's
 * bias. */
const Family family_equation = {
    .name = "equation",
    .n_parts = 1,
    .takes_bound = true,
    .read_outcome = read_outcome,
    .design = design,
    .solve = solve,
    .name_intercept = name_parameter,
    .sums = parameters_sums,
    .predict = predict,
    .score = metrics_of_numbers,
    .score_fit = fit_score_coverage,
    .model = model,
};
