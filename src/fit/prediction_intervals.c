#include "fit/prediction_intervals.h"

#include "fit/data/frequency_weights.h"
#include "fit/data/row_clusters.h"
#include "numeric/arithmetic.h"
#include "numeric/bisection.h"

double value_of_sum(const Fit *fit, double sum)
{
    const Link *link = &fit->parts[0]->link;
    const double value = function_of(link->of_sum, sum);
    if (isfinite(value))
        return value;
    const Range seen = fit->data->outcome.variable.range;
    const double rise = sum - function_of(link->to_sum, range_at(seen, 0.5));
    return rise * link_direction(link, seen) > 0 ? seen.max : seen.min;
}

/* The link to the scale on which errors are even. */
static const Link *scatter_of(const Regression *regression)
{
    return regression->scatter.to_sum ? &regression->scatter : &regression->link;
}

/* `independent` is the fit's variance as BoundsRequest has it, were the rows independent. */
static void measure_series(Fit *fit, Rows rows, const double *predicted, double independent)
{
    const Dataset *data = fit->data;
    const Regression *regression = fit->parts[0];
    fit->fit_effect = fit->design_effect = 1;
    if (!data->series.of_row)
        return;
    g_autofree double *residuals = g_new(double, rows.count);
    double squares = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const double residual = function_of(regression->link.to_sum, data->y[rows_at(rows, i)]) -
                                function_of(regression->link.to_sum, predicted[i]);
        residuals[i] = isfinite(residual) ? residual : 0;
        squares += square(residuals[i]) / (double)rows.count;
    }
    const double of_mean = series_design_effect(&data->series, rows, residuals);
    const double of_fit = regression->root && !data->equation
                              ? regression_mean_variance(regression) / squares / independent
                              : of_mean;
    fit->fit_effect = fmax(fmin(of_fit, 1 / independent), 1);
    fit->design_effect = fmax(fit->fit_effect, of_mean);
}

GArray *interval_shares_new(void)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)), (double[]){0.025, 0.975},
                               2);
}

Function *interval_end_new(const Fit *fit, size_t end)
{
    if (!fit->interval)
        return formula_function("y v", "0/0", NULL);
    g_autoptr(Function) bound = bounds_for_leverage(fit->interval, end);
    return formula_function("y v", "bound(y, if(is.na(v), 1, v/usual))",
                            GIVEN({"bound", .function = bound},
                                  {"usual", .number = regression_mean_variance(fit->parts[0])}));
}

void fit_add_bounds(Fit *fit, const Problem *problem, const Fit *like)
{
    const Dataset *data = fit->data;
    if (!data->options->bounds)
        return;
    const Regression *regression = fit->parts[0];
    /* The bias of a typed equation is one more estimate. */
    const bool typed = data->equation != NULL;
    const double n_estimates = fmax((double)regression->n_rows - regression->df + typed, 1);
    const double independent = n_estimates / fmax((double)regression->n_rows - n_estimates, 1);
    g_autofree double *predicted = fit_predict(fit, problem->rows, problem->work);
    /* A fit that is only for prediction has no covariance. */
    if (like)
        fit->fit_effect = like->fit_effect, fit->design_effect = like->design_effect;
    else
        measure_series(fit, problem->rows, predicted, independent);
    /* A ridge may have nearly as many inputs as rows. A new case then has far more leverage than
     * they. */
    const double beyond = problem->penalty == PENALTY_RIDGE ? 1 + independent / 2 : 1;
    BoundsRequest request = {data,
                             data->options->bounds,
                             problem->rows,
                             predicted,
                             scatter_of(regression),
                             typed,
                             n_estimates,
                             independent * fit->fit_effect * beyond,
                             fit->design_effect};
    fit->bounds = bounds_new(&request);
    g_autoptr(GArray) ends = interval_shares_new();
    request.shares = ends;
    if (!like && !typed && bounds_are_uneven(fit->bounds))
        fit->interval = bounds_new(&request);
}

void fit_score_coverage(const Fit *fit, Rows rows, Metrics *metrics)
{
    if (!fit->bounds)
        return;
    const Work alone = work_alone(0);
    g_autofree double *predicted = fit_predict(fit, rows, &alone);
    metrics->of[METRIC_COVERAGE] = bounds_coverage(fit->bounds, fit->data, rows, predicted);
}

/* The outcome that a link tends to, if it ends on the way from `sum` by ever longer steps: 0 for a
 * root, and infinity for a reciprocal. Else NaN. */
static double limit_of(const Link *link, Range seen, double sum, double step)
{
    enum { DOUBLINGS = 64, HALVINGS = 100 };
    for (int i = 0; isfinite(function_of(link->of_sum, sum + step)); i++, step *= 2)
        if (i == DOUBLINGS)
            return NAN;
    Bisection edge = bisection_between(sum, sum + step, HALVINGS);
    while (bisection_next(&edge))
        bisection_keep(&edge, isfinite(function_of(link->of_sum, edge.middle)));
    const double value = function_of(link->of_sum, edge.inside);
    const double size = fabs(value) / fmax(fabs(seen.min), fabs(seen.max));
    return size < 1e-9 ? 0 : size > 1e9 ? copysign(INFINITY, value) : value;
}

/* The outcome at a sum. Past the ends of the link it is the link's limit, or the nearest seen. */
static Function *outcome_new(const Link *link, Range seen, bool to_limits)
{
    const double middle = function_of(link->to_sum, range_at(seen, 0.5));
    const double step = function_of(link->to_sum, range_at(seen, 0.75)) - middle;
    return formula_function(
        "s", "y = of_sum(s); if(is.na(y - y), if((s - middle)/step > 0, most, least), y)",
        GIVEN({"of_sum", .function = link->of_sum}, {"middle", .number = middle},
              {"step", .number = step},
              {"least", .number = to_limits ? limit_of(link, seen, middle, -step) : seen.min},
              {"most", .number = to_limits ? limit_of(link, seen, middle, step) : seen.max}));
}

Worksheet *value_intervals(const Fit *fit)
{
    const Regression *regression = fit->parts[0];
    const Range seen = fit->data->outcome.variable.range;
    g_autoptr(Function) sum = regression_sum_function(regression, 0);
    g_autoptr(Function) variance = regression_variance_function(regression, 0, 0);
    g_autoptr(Function) mean = outcome_new(&regression->link, seen, true);
    g_autoptr(Function) test = outcome_new(scatter_of(regression), seen, true);
    g_autoptr(Function) value = outcome_new(&regression->link, seen, false);
    g_autoptr(Function) scattered = regression->scatter.to_sum
                                        ? function_compose(regression->scatter.to_sum, value)
                                        : function_affine(NULL, 1, 0);
    g_autoptr(Function) low = interval_end_new(fit, 0), high = interval_end_new(fit, 1);
    /* Without a covariance, a row of average leverage stands in for the case. */
    const double usual_se =
        regression->sigma * sqrt(1 - regression->df / (double)regression->n_rows);
    return worksheet_new(
        regression->design->n_inputs,
        "s = sum(); se = sqrt(variance()); mean(s - t*se); mean(s + t*se); centre = scattered(s); "
        "reach = t*hypot(if(is.na(se), usual_se, scattered(s + se) - centre), sigma); "
        "if(uneven, low(mean(s), se^2), test(centre - reach)); if(uneven, high(mean(s), se^2), "
        "test(centre + reach))",
        GIVEN({"sum", .function = sum}, {"variance", .function = variance},
              {"mean", .function = mean}, {"test", .function = test}, {"low", .function = low},
              {"high", .function = high}, {"uneven", .number = fit->interval != NULL},
              {"scattered", .function = scattered},
              {"t", .number = link_direction(&regression->link, seen) * fit->critical_value},
              {"usual_se", .number = usual_se},
              {"sigma", .number = regression->sigma * sqrt(dataset_test_variance(fit->data))}));
}

Worksheet *signed_link_intervals(const Fit *fit, size_t part, size_t intercept, double sign)
{
    const Regression *regression = fit->parts[part];
    g_autoptr(Function) sum = regression_sum_function(regression, intercept);
    g_autoptr(Function) variance = regression_variance_function(regression, intercept, 0);
    return worksheet_new(
        regression->design->n_inputs,
        "s = side*sum(); reach = t*sqrt(variance()); link(s - reach); link(s + reach)",
        GIVEN({"sum", .function = sum}, {"variance", .function = variance},
              {"link", .function = regression->link.of_sum}, {"side", .number = sign},
              {"t", .number = fit->critical_value}));
}

Worksheet *link_intervals(const Fit *fit, size_t part, size_t result)
{
    const bool has_intercept = result < MAX(fit->parts[part]->n_intercepts, 1);
    return has_intercept ? signed_link_intervals(fit, part, result, 1) : NULL;
}
