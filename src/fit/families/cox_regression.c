/* A censored outcome by proportional hazards. The sum is the logarithm of the hazard, so a greater
 * one is a shorter life. */
#include "fit/data/outcome.h"
#include "fit/design/mahalanobis.h"
#include "fit/model/fitted_model.h"
#include "fit/model/median_steps.h"
#include "model/sum_ranges.h"
#include "numeric/javascript_writer.h"
#include "numeric/sort.h"

#include <math.h>

enum { HAZARD_DIGITS = 5 };

static bool read_outcome(Dataset *data, GError **error)
{
    if (outcome_is_transformed(data))
        return EXPR_FAIL(error, data->formula->outcome,
                         "a Cox model uses only the order of the times, so write the column's name "
                         "alone; for another unit, give the <result> a unit in a chart file");
    return outcome_read_censored(data, false, error);
}

/* A scale of the median needs most rows to have one, and not all the same. */
static bool medians_vary(const Regression *regression)
{
    g_auto(OwnRows) rows = rows_sample(regression->design->data);
    g_autofree double *sums = g_new(double, rows.count);
    regression_sums(regression, rows, 0, rows.count, sums);
    sort_doubles(sums, rows.count);
    const BaselineHazard *hazard = regression->hazard;
    return hazard->count > 1 && hazard_median_index(hazard, sums[rows.count / 2]) < hazard->count &&
           hazard_median_index(hazard, sums[0]) > hazard_median_index(hazard, sums[rows.count - 1]);
}

static bool solve(Fit *fit, Problem problem, const Fit *like, Notes *notes, GError **error)
{
    if (!fit_solve(fit, problem, like, notes, error))
        return false;
    fit->has_median = like || medians_vary(fit->parts[0]);
    if (!fit->has_median)
        notes_add(notes,
                  "the median is not reached within the tests for most rows, or is the same for "
                  "all, so only chances of lasting are given%s",
                  fit->data->options->times ? "" : "; choose their times with --times");
    return true;
}

static void predict(const Fit *fit, const double *sums, double *predicted)
{
    predicted[0] = -sums[0];
    for (size_t k = 0; k < fit->data->n_times; k++)
        predicted[k + 1] = hazard_survival(fit->parts[0]->hazard, sums[0], fit->data->times[k]);
}

static bool add_median(Model *model, const Fit *fit, GError **error)
{
    const BaselineHazard *hazard = fit->parts[0]->hazard;
    g_autoptr(MedianSteps) steps = median_steps_new(hazard, model_sum_range(model));
    const Range known = {hazard->times[0], hazard->times[hazard->count - 1]};
    if (!model_add_median(model, fit->data, median_curve_of_sum(steps), median_curve_to_sum(steps),
                          known, known, error))
        return false;
    Result *median = &model->results[0];
    median->steps = median_exact(steps);
    median->step_error = median_departure(steps, median->variable.range);
    median->unreached_above = median->passes_max && median->variable.range.max >= known.max;
    return true;
}

static bool add_lasting(Model *model, const Fit *fit, size_t time, Range fitted,
                        GPtrArray *equations, GError **error)
{
    const Dataset *data = fit->data;
    const BaselineHazard *baseline = fit->parts[0]->hazard;
    const size_t count = hazard_count_until(baseline, data->times[time]);
    if (count == 0 || data->times[time] > data->outcome.variable.range.max)
        return FAIL(
            error, ERROR_INPUT,
            "%s: a Cox model knows the chance of lasting only from the first failure, at "
            "%s, to the end of the longest test, at %s, and not at %s; change the times, or "
            "use --family lognormal or weibull",
            data->options->formula.place, number_exact(baseline->times[0]).text,
            number_exact(data->outcome.variable.range.max).text,
            number_exact(data->times[time]).text);
    const double hazard = baseline->hazards[count - 1];
    Expr *exponent = expr_binary(EXPR_MULTIPLY, expr_number(-number_round(hazard, HAZARD_DIGITS)),
                                 expr_call("exp", expr_name(LINK_SUM)));
    g_ptr_array_add(equations, expr_binary(EXPR_EQUATION, lasting_expr(data, time),
                                           expr_call("exp", exponent)));
    const Given *given = GIVEN({"hazard", .number = hazard});
    return model_add_lasting(model, data, time, formula_function("s", "exp(-hazard*exp(s))", given),
                             formula_function("p", "log(-log(p)/hazard)", given), fitted, error);
}

/* Without a median, one chance is drawn even if none was asked for. */
static bool add_results(Model *model, const Fit *fit, size_t part G_GNUC_UNUSED,
                        const double *predicted, GError **error)
{
    const Dataset *data = fit->data;
    const Range scores = fitted_scores(data, predicted);
    if (fit->has_median && !add_median(model, fit, error))
        return false;
    g_autoptr(GPtrArray) equations = expr_array_new();
    for (size_t k = 0; (data->options->times || !fit->has_median) && k < data->n_times; k++)
        if (!add_lasting(model, fit, k, (Range){-scores.max, -scores.min}, equations, error))
            return false;
    if (equations->len == 0)
        g_ptr_array_add(equations, expr_binary(EXPR_EQUATION, expr_name("hazard ratio"),
                                               expr_call("exp", expr_name(LINK_SUM))));
    model_add_sum_equations(model, fit->parts[0], equations, 5);
    return true;
}

/* The 95% interval for the cumulative hazard at one of the times, as R's survfit gives it by
 * default. `row` is the case's, and `spare` is as long. */
static Range hazard_interval(const Fit *fit, size_t index, double sum, const double *row,
                             double *spare)
{
    const Regression *regression = fit->parts[0];
    const double *cell = hazard_cell(regression->hazard, index);
    spare[0] = 0;
    for (size_t j = 1; j < regression->count; j++)
        spare[j] = row[j] - cell[CELL_MEANS + j - 1];
    const double reach =
        fit->critical_value * sqrt(cell[CELL_VARIANCE] / (cell[CELL_HAZARD] * cell[CELL_HAZARD]) +
                                   regression_variance(regression, spare));
    const double hazard = regression->hazard->hazards[index] * exp(sum);
    return (Range){hazard * MAX(1 - reach, 0), hazard * (1 + reach)};
}

/* Where one end of that interval passes a half: below the median, or above it. */
static double median_end(const Fit *fit, const double *values, bool above)
{
    const Regression *regression = fit->parts[0];
    const BaselineHazard *hazard = regression->hazard;
    const double sum = regression_case_sum(regression, 0, values, NULL);
    g_autofree double *row = regression_case_row(regression, 0, values);
    g_autofree double *spare = g_new(double, regression->count);
    const size_t median = MIN(hazard_median_index(hazard, sum), hazard->count - 1);
    size_t end = median;
    while (!above && end > 0 && hazard_interval(fit, end - 1, sum, row, spare).max >= G_LN2)
        end -= MIN(end, 1 + (median - end) / 64);
    while (above && end < hazard->count && hazard_interval(fit, end, sum, row, spare).min < G_LN2)
        end += 1 + (end - median) / 64;
    return end < hazard->count ? hazard->times[end] : INFINITY;
}

static double median_low(const void *fit, const double *values)
{
    return median_end(fit, values, false);
}

static double median_high(const void *fit, const double *values)
{
    return median_end(fit, values, true);
}

/* Those ends need the means of the rows at risk at every time, whose differences are the rows
 * themselves. So a web page goes without them. */
static void withheld_script(const void *data G_GNUC_UNUSED, Script *script)
{
    script_write(script, "NaN");
}

static Worksheet *intervals(const Fit *fit, size_t part G_GNUC_UNUSED, size_t result)
{
    const Regression *regression = fit->parts[0];
    const size_t n_inputs = regression->design->n_inputs;
    if (!regression->root)
        return NULL;
    if (fit->has_median && result == 0) {
        g_autoptr(Function) low =
            function_scripted(function_new(median_low, (void *)fit, NULL), withheld_script);
        g_autoptr(Function) high =
            function_scripted(function_new(median_high, (void *)fit, NULL), withheld_script);
        return worksheet_new(n_inputs, "low(); high()",
                             GIVEN({"low", .function = low}, {"high", .function = high}));
    }
    const size_t index =
        hazard_count_until(regression->hazard, fit->data->times[result - fit->has_median]) - 1;
    const double *cell = hazard_cell(regression->hazard, index);
    g_autofree double *centre = g_memdup2(cell + CELL_MEANS - 1, regression->count * sizeof *cell);
    centre[0] = 0;
    g_autoptr(Function) sum = regression_sum_function(regression, 0);
    g_autoptr(Function) variance =
        design_distance(regression->design, 1, regression->count, centre, regression->root);
    return worksheet_new(
        n_inputs,
        "reach = t*sqrt(doubt + variance()); h = hazard*exp(sum()); exp(-h*(1 + reach)); "
        "exp(-h*max(1 - reach, 0))",
        GIVEN({"sum", .function = sum}, {"variance", .function = variance},
              {"t", .number = fit->critical_value},
              {"hazard", .number = regression->hazard->hazards[index]},
              {"doubt", .number = cell[CELL_VARIANCE] / (cell[CELL_HAZARD] * cell[CELL_HAZARD])}));
}

const Family family_cox = {
    .name = "cox",
    .ratio = "Hazard ratio",
    .n_parts = 1,
    .parts = {{.note = "Estimates are in log hazard; tied times follow Efron's rule."}},
    .censored = true,
    .read_outcome = read_outcome,
    .estimator = &cox_likelihood,
    .solve = solve,
    .predict = predict,
    .score = metrics_of_censored,
    .add_results = add_results,
    .intervals = intervals,
};
