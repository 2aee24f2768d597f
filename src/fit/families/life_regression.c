#include "fit/families/life_regression.h"

#include "fit/data/outcome.h"
#include "fit/life_bounds.h"
#include "fit/life_bounds_fallback.h"
#include "fit/model/fitted_model.h"
#include "fit/prediction_intervals.h"
#include "model/bound_results.h"
#include "model/sum_ranges.h"

#include <math.h>

enum { SCALE_DIGITS = 4 };

bool life_read_outcome(Dataset *data, GError **error)
{
    if (data->family->logarithmic && outcome_is_transformed(data))
        return EXPR_FAIL(error, data->formula->outcome,
                         "a %s model takes the logarithm itself, so write the column's name alone; "
                         "for a transform of your own, use --family normal",
                         data->family->name);
    return outcome_read_censored(data, data->family->logarithmic, error);
}

static const ErrorLaw *law_of(const Fit *fit)
{
    return fit->parts[0]->estimator->law;
}

bool life_solve(Fit *fit, Problem problem, const Fit *like, Notes *notes, GError **error)
{
    const Dataset *data = fit->data;
    /* A bound needs the covariance, in every fold too. */
    problem.rough &= !data->options->bounds;
    if (data->options->bounds && problem.penalty != PENALTY_NONE)
        return FAIL(error, ERROR_FIT,
                    "a bound on a censored outcome needs standard errors, which a penalty does not "
                    "give; leave out one of the two");
    if (!fit_solve(fit, problem, like, notes, error))
        return false;
    if (data->options->bounds)
        fit->bounds = life_scatter_bounds(fit->parts[0], problem.rows, data->options->bounds);
    g_autoptr(GArray) ends = interval_shares_new();
    if (fit->bounds && !like)
        fit->interval = life_scatter_bounds(fit->parts[0], problem.rows, ends);
    /* As in R, the likelihood is that of the outcome, not of its logarithm. */
    for (size_t i = 0; data->family->logarithmic && !like && i < problem.rows.count; i++) {
        const size_t row = rows_at(problem.rows, i);
        fit->parts[0]->log_likelihood -=
            dataset_weight(data, row) * data->status[row] * data->response[row];
    }
    return true;
}

/* The chance of lasting beyond a time whose response is `limit`. */
typedef struct {
    const ErrorLaw *law;
    double limit, sigma;
} Lasting;

static Lasting lasting_of(const Fit *fit, size_t time)
{
    return (Lasting){law_of(fit), function_of(fit->data->link.to_sum, fit->data->times[time]),
                     fit->parts[0]->sigma};
}

static double lasting_of_sum(const void *data, const double *sum)
{
    const Lasting *lasting = data;
    return lasting->law->survival((lasting->limit - *sum) / lasting->sigma);
}

static void lasting_script(const void *data, Script *script)
{
    const Lasting *lasting = data;
    g_autoptr(Expr) chance = lasting->law->print_survival(expr_binary(
        EXPR_DIVIDE, expr_binary(EXPR_SUBTRACT, expr_number(lasting->limit), expr_name(LINK_SUM)),
        expr_number(lasting->sigma)));
    expr_script(chance, LINK_SUM, script);
}

static Function *lasting_new(Lasting lasting)
{
    return function_scripted(
        function_new(lasting_of_sum, g_memdup2(&lasting, sizeof lasting), g_free), lasting_script);
}

static double lasting_to_sum(const void *data, const double *chance)
{
    const Lasting *lasting = data;
    return *chance > 0 && *chance < 1
               ? lasting->limit - lasting->sigma * lasting->law->quantile(1 - *chance)
               : NAN;
}

void life_predict(const Fit *fit, const double *sums, double *predicted)
{
    predicted[0] = sums[0];
    for (size_t k = 0; k < fit->data->n_times; k++) {
        const Lasting lasting = lasting_of(fit, k);
        predicted[k + 1] = lasting_of_sum(&lasting, sums);
    }
}

static double bound_share(const Dataset *data, size_t index)
{
    return g_array_index(data->options->bounds, double, index);
}

/* What the median adds to the sum. */
static double median_shift(const Fit *fit)
{
    return fit->parts[0]->sigma * law_of(fit)->quantile(0.5);
}

/* The first bound, as a function of the sum and on its scale. */
static Function *first_bound(const Fit *fit)
{
    if (!fit->bounds) {
        const LifeBound bound = life_bound_new(fit->parts[0], bound_share(fit->data, 0));
        return life_bound_of_sum(&bound);
    }
    g_autoptr(Function) bound = bounds_function(fit->bounds, 0);
    return formula_function("s", "to_sum(bound(of_sum(s + shift)))",
                            GIVEN({"to_sum", .function = fit->data->link.to_sum},
                                  {"of_sum", .function = fit->data->link.of_sum},
                                  {"bound", .function = bound},
                                  {"shift", .number = median_shift(fit)}));
}

/* A test that was stopped below its bound may yet have passed it, so the share above the bound is
 * Kaplan and Meier's. */
void life_score_fit(const Fit *fit, Rows rows, Metrics *metrics)
{
    const Dataset *data = fit->data;
    if (!data->options->bounds)
        return;
    g_autoptr(Function) of_sum = first_bound(fit);
    g_autofree double *excess = g_new(double, rows.count);
    regression_sums(fit->parts[0], rows, 0, rows.count, excess);
    for (size_t i = 0; i < rows.count; i++)
        excess[i] =
            fmin(data->response[rows_at(rows, i)] - function_of(of_sum, excess[i]), INFINITY);
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    Censored sample = censored_rows(data, rows, storage);
    sample.values = excess;
    metrics->of[METRIC_COVERAGE] = kaplan_meier(sample, 0).share;
}

/* On the scale of the sum, to a share of σ. */
static Expr *print_response(const Fit *fit, double value)
{
    return expr_number(
        number_round_places(value, SCALE_DIGITS - 1 - number_exponent(fit->parts[0]->sigma)));
}

static bool add_median(Model *model, const Fit *fit, Range fitted, GPtrArray *equations,
                       GError **error)
{
    const Dataset *data = fit->data;
    const Link *link = &data->link;
    const double shift = median_shift(fit);
    Expr *sum = expr_name(LINK_SUM);
    g_ptr_array_add(equations, expr_binary(EXPR_EQUATION, expr_ref(link->left),
                                           shift == 0 ? sum
                                                      : expr_binary(EXPR_SUBTRACT, sum,
                                                                    print_response(fit, -shift))));
    g_autoptr(Function) moved = function_affine(NULL, 1, shift);
    Function *of_sum = function_compose(link->of_sum, moved);
    Range usual = data->outcome.variable.range;
    for (size_t side = 0; side < 2; side++)
        if (isfinite(function_of(of_sum, side ? fitted.max : fitted.min)))
            usual = range_including(usual, function_of(of_sum, side ? fitted.max : fitted.min));
    /* Tests are stopped because lives are too long to wait for, so the scale goes on upwards. */
    const Range sums = model_sum_range(model);
    if (isfinite(function_of(of_sum, sums.max)))
        usual.max = fmax(usual.max,
                         function_of(of_sum, MIN(sums.max, fitted.max + range_span(fitted) / 2)));
    return model_add_median(model, data, of_sum, function_affine(link->to_sum, 1, -shift), usual,
                            (Range){-INFINITY, INFINITY}, error);
}

static bool add_lasting(Model *model, const Fit *fit, size_t time, Range fitted,
                        GPtrArray *equations, GError **error)
{
    const Lasting lasting = lasting_of(fit, time);
    Expr *z = expr_binary(
        EXPR_DIVIDE,
        expr_binary(EXPR_SUBTRACT, print_response(fit, lasting.limit), expr_name(LINK_SUM)),
        print_response(fit, lasting.sigma));
    g_ptr_array_add(equations, expr_binary(EXPR_EQUATION, lasting_expr(fit->data, time),
                                           lasting.law->print_survival(z)));
    return model_add_lasting(
        model, fit->data, time, lasting_new(lasting),
        function_new(lasting_to_sum, g_memdup2(&lasting, sizeof lasting), g_free), fitted, error);
}

/* Takes `middle`. */
static Function *through_bound(Function *outer, Function *middle, Function *inner,
                               bool with_leverage)
{
    g_autoptr(Function) taken = middle;
    return formula_function(with_leverage ? "x leverage" : "x",
                            with_leverage ? "outer(middle(inner(x), leverage))"
                                          : "outer(middle(inner(x)))",
                            GIVEN({"outer", .function = outer}, {"middle", .function = taken},
                                  {"inner", .function = inner}));
}

static bool add_bound(Model *model, const Fit *fit, double share, GPtrArray *equations,
                      GError **error)
{
    const Dataset *data = fit->data;
    const LifeBound bound = life_bound_new(fit->parts[0], share);
    const Result *median = &model->results[0];
    const bool never_negative = data->outcome.variable.range.min >= 0;
    g_autoptr(Function) outcome = bounds_outcome(&data->link, never_negative);
    g_autoptr(Function) of_main =
        through_bound(outcome, life_bound_of_sum(&bound), median->to_sum, false);
    g_autoptr(Function) to_main =
        through_bound(median->of_sum, life_bound_to_sum(&bound), data->link.to_sum, false);
    if (!model_add_bound(model, share, dataset_mark(data), of_main, to_main,
                         data->options->formula.place, error))
        return false;
    model->results[model->n_results - 1].for_leverage =
        through_bound(outcome, life_bound_for_leverage(&bound), model->results[0].to_sum, true);
    g_autoptr(Expr) name = expr_name(model->results[model->n_results - 1].variable.name);
    Expr *right = life_bound_expr(&bound);
    if (never_negative && function_of(of_main, model->results[0].variable.range.min) == 0) {
        Expr *zero = expr_number(number_round(function_of(data->link.to_sum, 0), 6));
        right = expr_new(EXPR_CALL, "max", (Expr *[]){right, zero}, 2);
    }
    g_ptr_array_add(equations,
                    expr_binary(EXPR_EQUATION,
                                expr_substitute(data->link.left, data->outcome.variable.name, name),
                                right));
    return true;
}

static size_t count_chances(const Dataset *data)
{
    return data->options->times ? data->n_times : 0;
}

bool life_add_results(Model *model, const Fit *fit, size_t part G_GNUC_UNUSED,
                      const double *predicted, GError **error)
{
    const Dataset *data = fit->data;
    const Range fitted = fitted_scores(data, predicted);
    g_autoptr(GPtrArray) equations = expr_array_new();
    if (!add_median(model, fit, fitted, equations, error))
        return false;
    for (size_t k = 0; k < count_chances(data); k++)
        if (!add_lasting(model, fit, k, fitted, equations, error))
            return false;
    for (size_t k = 0; !fit->bounds && data->options->bounds && k < data->options->bounds->len; k++)
        if (!add_bound(model, fit, bound_share(data, k), equations, error))
            return false;
    if (!model_add_fitted_bounds(model, fit, error))
        return false;
    model_add_sum_equations(model, fit->parts[0], equations,
                            count_chances(data) > 0 ? 5 * fit->parts[0]->sigma : INFINITY);
    model_add_bound_equations(model, fit);
    return true;
}

/* With `v` and `c` as life_margin_new takes them, and half the width of the 95% interval for the
 * quantile that lies `off` from the sum. */
#define QUANTILE_REACH(off)                                                                        \
    "s = sum(); v = variance(); c = (with_sigma() - v - doubt*sigma^2)/(2*sigma); off = " off "; " \
    "reach = t*sqrt(v + 2*off*c + off^2*doubt); "

Worksheet *life_intervals(const Fit *fit, size_t part G_GNUC_UNUSED, size_t result)
{
    const Regression *regression = fit->parts[0];
    if (!regression->root || result > count_chances(fit->data))
        return NULL;
    const Lasting lasting = result > 0 ? lasting_of(fit, result - 1) : (Lasting){0};
    g_autoptr(Function) sum = regression_sum_function(regression, 0);
    g_autoptr(Function) variance = regression_variance_function(regression, 0, 0);
    g_autoptr(Function) with_sigma = regression_variance_function(regression, 0, regression->sigma);
    g_autoptr(Function) value =
        result > 0 ? lasting_new(lasting) : function_ref(fit->data->link.of_sum);
    g_autoptr(Function) below = life_margin_new(regression, 0.025),
                        above = life_margin_new(regression, 0.975);
    g_autoptr(Function) low = interval_end_new(fit, 0), high = interval_end_new(fit, 1);
    return worksheet_new(
        regression->design->n_inputs,
        result > 0
            ? QUANTILE_REACH("limit - s") "value(s - reach); value(s + reach)"
            : QUANTILE_REACH("shift") "value(s + off - reach); value(s + off + reach); "
                                      "if(uneven, low(value(s + off), v), value(s + below(v, c))); "
                                      "if(uneven, high(value(s + off), v), value(s + above(v, c)))",
        GIVEN({"sum", .function = sum}, {"variance", .function = variance},
              {"with_sigma", .function = with_sigma}, {"value", .function = value},
              {"low", .function = low}, {"high", .function = high},
              {"uneven", .number = fit->interval != NULL}, {"below", .function = below},
              {"above", .function = above}, {"sigma", .number = regression->sigma},
              {"doubt", .number = log_sigma_variance(regression)},
              {"t", .number = fit->critical_value}, {"limit", .number = lasting.limit},
              {"shift", .number = median_shift(fit)}));
}

static const Estimator normal_life = {LIFE_ESTIMATOR(normal_errors)};
static const Estimator extreme_value_life = {LIFE_ESTIMATOR(extreme_value_errors)};

const Family family_lognormal = {LIFE_FAMILY("lognormal", normal_life), .logarithmic = true,
                                 .ratio = "Time ratio"};
const Family family_weibull = {LIFE_FAMILY("weibull", extreme_value_life), .logarithmic = true,
                               .ratio = "Time ratio"};
const Family family_normal = {LIFE_FAMILY("normal", normal_life)};
