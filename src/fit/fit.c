#include "fit/fit.h"

#include "fit/monotone_effects.h"
#include "fit/regression/series_errors.h"
#include "fit/shape/auto_shape.h"

#include "numeric/distribution.h"

#include <cblas.h>
#include <math.h>

enum { STRIP_ROWS = 8192 };

static const double USUAL_LAMBDA = 1;
static const double UPPER_95 = 0.975;

double fit_lambda(const FitOptions *options)
{
    return isnan(options->lambda) ? USUAL_LAMBDA : options->lambda;
}

bool fit_solve(Fit *fit, Problem problem, const Fit *like, Notes *notes, GError **error)
{
    const size_t index = fit->n_regressions;
    const bool shaped = problem.shape != SHAPE_GIVEN;
    bool has_effects = false;
    for (size_t i = 0; i < fit->data->n_features; i++)
        has_effects |= fit->data->features[i].effect != EFFECT_ANY;
    problem.rough &= !has_effects;
    /* A fit with shapes has a Design of its own. */
    problem.start =
        like && !shaped && index < like->n_regressions ? like->parts[index]->estimates : NULL;
    g_autoptr(Regression) regression =
        shaped ? shape_fit(&problem, notes, error) : regression_fit(&problem, error);
    if (!regression || (has_effects && regression->root &&
                        !regression_keep_effects(regression, &problem, notes, error)))
        return false;
    /* Estimates that are biased on purpose have no standard errors. */
    if (problem.penalty == PENALTY_RIDGE)
        g_clear_pointer(&regression->root, g_free);
    regression_allow_for_series(regression, &problem, problem.estimator->scores, NULL);
    fit->parts = g_renew(Regression *, fit->parts, index + 1);
    fit->parts[fit->n_regressions++] = g_steal_pointer(&regression);
    return true;
}

/* Takes over `design`. With `like`, it starts from that fit and is only for prediction. */
static Fit *fit_design(Design *design, Rows rows, Penalty penalty, const Fit *like,
                       const Work *work, Notes *notes, GError **error)
{
    const Dataset *data = design->data;
    const Family *family = data->family;
    g_autoptr(Fit) fit = g_new(Fit, 1);
    *fit = (Fit){.data = data, .design = design, .seed = work->seed};
    const Problem problem = {.estimator = family->estimator,
                             .design = design,
                             .rows = rows,
                             .response = data->response,
                             .n_classes = data->n_classes,
                             .shape = data->options->shape,
                             .penalty = penalty,
                             .lambda = fit_lambda(data->options),
                             .remedy = family_remedy(family, data->options),
                             .work = work,
                             .rough = like != NULL};
    return (family->solve ? family->solve : fit_solve)(fit, problem, like, notes, error)
               ? g_steal_pointer(&fit)
               : NULL;
}

Fit *fit_new(const Dataset *data, Rows rows, const Work *work, Notes *notes, GError **error)
{
    const Variable *outcome = &data->outcome.variable;
    if (data->unordered)
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s: the order of the %zu classes of '%s' is not known; list them from "
                         "lowest to highest in a chart file, as <result name=\"%s\"><level "
                         "name=\"%s\"/>...</result>, or chart one against the rest with --event",
                         data->options->formula.place, data->n_classes, outcome->name,
                         outcome->name, data->classes[0]);
    Design *design =
        (data->family->design ? data->family->design : design_of_formula)(data, notes, error);
    if (!design)
        return NULL;
    Fit *fit = fit_design(design, rows, data->options->penalty, NULL, work, notes, error);
    if (!fit) {
        g_prefix_error(error, "%s: ", table_title(data->table));
        return NULL;
    }
    fit->critical_value = student_quantile(UPPER_95, regression_test_df(fit->parts[0]));
    const size_t count = fit->parts[0]->n_intercepts;
    fit->intercepts = g_new0(char *, count + 1);
    for (size_t k = 0; k < count; k++)
        fit->intercepts[k] = data->family->name_intercept
                                 ? data->family->name_intercept(data, k + 1)
                                 : g_strdup("(Intercept)");
    return fit;
}

static bool has_levels(const Design *design, const Regressor *regressor)
{
    for (size_t i = 0; i < regressor->n_inputs; i++)
        if (design->slots[regressor->inputs[i]].n_levels > 0)
            return true;
    return false;
}

/* Without the regressors of levels that the rows lack, or NULL if they lack none. */
static Design *design_for_rows(Design *whole, Rows rows, const Work *work)
{
    g_autoptr(Design) design = design_ref(whole);
    while (design->n_regressors > 1) {
        const size_t j = problem_first_redundant(&(Problem){
            .design = design, .rows = rows, .response = whole->data->response, .work = work});
        if (j == design->n_regressors || !has_levels(design, &design->regressors[j]))
            break;
        g_autoptr(Design) before = design;
        design = design_copy(before, before->data, j);
    }
    return design == whole ? NULL : g_steal_pointer(&design);
}

Fit *fit_again(const Fit *fit, Rows rows, guint32 seed, GError **error)
{
    const Work alone = work_alone(seed);
    const FitOptions *options = fit->data->options;
    Fit *again =
        fit_design(design_ref(fit->design), rows, options->penalty, fit, &alone, NULL, error);
    /* To skip the folds or resamples that are hard to fit would flatter the model. */
    if (again || rows.count <= fit->design->n_regressors)
        return again;
    g_autoptr(Design) less = design_for_rows(fit->design, rows, &alone);
    if (less)
        again = fit_design(design_ref(less), rows, options->penalty, NULL, &alone, NULL, NULL);
    /* Classes separate when the rows that contradict the model are held out: the very rows that
     * must be tested. */
    const Estimator *estimator = fit->data->family->estimator;
    if (!again && estimator && estimator->iterative && options->penalty == PENALTY_NONE)
        again = fit_design(design_ref(less ? less : fit->design), rows,
                           family_remedy(fit->data->family, options), NULL, &alone, NULL, NULL);
    if (again)
        g_clear_error(error);
    return again;
}

void fit_free(Fit *fit)
{
    if (!fit)
        return;
    for (size_t part = 0; part < MOST_PARTS; part++)
        g_clear_pointer(&fit->intervals[part], g_ptr_array_unref);
    for (size_t i = 0; i < fit->n_regressions; i++)
        regression_free(fit->parts[i]);
    g_free(fit->parts);
    bounds_free(fit->bounds);
    bounds_free(fit->interval);
    design_unref(fit->design);
    g_strfreev(fit->intercepts);
    g_free(fit);
}

typedef struct {
    const Fit *fit;
    Rows rows;
    double *predicted;
} Prediction;

static void predict_strip(void *data, size_t strip)
{
    const Prediction *run = data;
    const Fit *fit = run->fit;
    const size_t first = strip * STRIP_ROWS, count = MIN(run->rows.count - first, STRIP_ROWS);
    const size_t n_parts = fit_parts(fit), width = dataset_width(fit->data);
    g_autofree double *sums = g_new(double, n_parts *count);
    for (size_t part = 0; part < n_parts; part++)
        (fit->data->family->sums ? fit->data->family->sums : regression_sums)(
            fit->parts[part], run->rows, first, count, sums + part * count);
    for (size_t i = 0; i < count; i++) {
        double own[MOST_PARTS];
        for (size_t part = 0; part < n_parts; part++)
            own[part] = sums[part * count + i];
        fit->data->family->predict(fit, own, run->predicted + (first + i) * width);
    }
}

double *fit_predict(const Fit *fit, Rows rows, const Work *work)
{
    Prediction run = {fit, rows, g_new(double, rows.count *dataset_width(fit->data))};
    work_run(work, NULL, (rows.count + STRIP_ROWS - 1) / STRIP_ROWS, predict_strip, &run);
    return run.predicted;
}

Metrics metrics_score(const Dataset *data, Rows rows, const double *predicted)
{
    return rows.count > 0 ? data->family->score(data, rows, predicted) : metrics_none();
}

void fit_score_own(const Fit *fit, Rows rows, Metrics *metrics)
{
    if (fit->data->family->score_fit)
        fit->data->family->score_fit(fit, rows, metrics);
}

Metrics fit_score(const Fit *fit, Rows rows, const double *predicted)
{
    Metrics metrics = metrics_score(fit->data, rows, predicted);
    fit_score_own(fit, rows, &metrics);
    return metrics;
}

size_t fit_parts(const Fit *fit)
{
    return fit->data->family->n_parts;
}

double fit_outcome(const Fit *fit, size_t part, size_t row)
{
    const Dataset *data = fit->data;
    return data->family->part_outcome ? data->family->part_outcome(data, part, row) : data->y[row];
}

void fit_add_intervals(Fit *fit, size_t part, size_t n_results)
{
    const Family *family = fit->data->family;
    fit->intervals[part] = g_ptr_array_new_with_free_func((GDestroyNotify)worksheet_free);
    for (size_t i = 0; i < n_results; i++)
        g_ptr_array_add(fit->intervals[part],
                        family->intervals ? family->intervals(fit, part, i) : NULL);
}

Intervals fit_intervals(const Fit *fit, size_t part, size_t result, const double *values)
{
    double ends[] = {NAN, NAN, NAN, NAN};
    if (fit->intervals[part]->pdata[result])
        worksheet_run(fit->intervals[part]->pdata[result], values, ends);
    return (Intervals){{ends[0], ends[1]}, {ends[2], ends[3]}};
}

static double standard_error(const double *root, size_t count, size_t index)
{
    return root ? cblas_dnrm2((int)count, root + index, (int)count) : NAN;
}

GArray *fit_coefficients(const Fit *fit, size_t part)
{
    const Regression *regression = fit->parts[part];
    const size_t count = regression->count, n_intercepts = regression->n_intercepts;
    GArray *coefficients = g_array_new(FALSE, FALSE, sizeof(Coefficient));
    /* A typed equation has only its parameters. An estimator's extra estimates are left out. */
    const size_t listed = MIN(count, n_intercepts + regression->design->n_regressors);
    for (size_t i = regression->hazard ? 1 : 0; i < listed; i++) {
        const double se = standard_error(regression->root, count, i);
        const bool both = fit->data->equation && regression->independent_root;
        const double estimate = regression->estimates[i];
        const Coefficient coefficient = {
            .term = i < n_intercepts ? fit->intercepts[i]
                                     : regression->design->regressors[i - n_intercepts].name,
            .estimate = estimate,
            .se = both ? standard_error(regression->independent_root, count, i) : se,
            .series_se = both ? se : NAN,
            .low = estimate - fit->critical_value * se,
            .high = estimate + fit->critical_value * se,
            .statistic = se > 0 ? estimate / se : NAN,
            .p = se > 0 ? student_tails(estimate / se, regression_test_df(regression)) : NAN,
            .has_ratio = fit->data->family->ratio && isnormal(exp(estimate)) && i >= n_intercepts &&
                         i - n_intercepts < regression->design->n_regressors,
        };
        g_array_append_val(coefficients, coefficient);
    }
    return coefficients;
}
