#include "fit/regression/regression.h"

#include "fit/design/mahalanobis.h"

#include <cblas.h>
#include <math.h>

/* A long table's likelihood is first climbed on one row in so many. */
enum { PILOT_STRIDE = 31, LEAST_PILOT_ROWS = 2000 };

Regression *regression_new(const Problem *problem)
{
    Design *design = problem->design;
    const size_t n_intercepts = design->intercept ? MAX(problem->n_classes, 2) - 1 : 0;
    const size_t n_extra = problem->estimator ? problem->estimator->n_extra : 0;
    const size_t count = n_intercepts + design->n_regressors + n_extra;
    Regression *regression = g_new(Regression, 1);
    *regression = (Regression){
        .estimator = problem->estimator,
        .design = design_ref(design),
        .n_intercepts = n_intercepts,
        .count = count,
        .estimates = g_new0(double, count),
        .n_rows = problem->rows.count,
        .df = INFINITY,
        .sigma = NAN,
        .log_likelihood = NAN,
        .link = link_copy(&design->data->link),
    };
    return regression;
}

void regression_free(Regression *regression)
{
    if (!regression)
        return;
    design_unref(regression->design);
    g_free(regression->estimates);
    g_free(regression->root);
    g_free(regression->independent_root);
    hazard_free(regression->hazard);
    link_clear(&regression->link);
    link_clear(&regression->scatter);
    g_free(regression);
}

static Regression *pilot_fit(const Problem *problem)
{
    const size_t count = problem->rows.count / PILOT_STRIDE;
    if (problem->start || !problem->estimator->iterative || count < LEAST_PILOT_ROWS)
        return NULL;
    g_autofree size_t *index = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        index[i] = rows_at(problem->rows, i * PILOT_STRIDE);
    Problem pilot = *problem;
    pilot.rows = (Rows){index, count};
    pilot.rough = true;
    return regression_fit(&pilot, NULL);
}

static Regression *fail_too_few(const Regression *regression, GError **error)
{
    const Design *design = regression->design;
    g_autofree size_t *counts = g_new0(size_t, design->n_inputs);
    size_t most = 0;
    for (size_t j = 0; j < design->n_regressors; j++) {
        const size_t input = design->regressors[j].inputs[0];
        counts[input]++;
        most = counts[input] > counts[most] ? input : most;
    }
    return FAIL_NULL(error, ERROR_FIT,
                     "too few rows: %zu cannot fit %zu coefficients, of which '%s' takes %zu; add "
                     "rows, or use fewer terms",
                     regression->n_rows, regression->count, design->slots[most].name, counts[most]);
}

Regression *regression_fit(const Problem *problem, GError **error)
{
    g_autoptr(Regression) regression = regression_new(problem);
    if (problem->rows.count <= (problem->penalty == PENALTY_RIDGE ? 2 : regression->count))
        return fail_too_few(regression, error);
    g_autoptr(Regression) pilot = pilot_fit(problem);
    Problem started = *problem;
    if (pilot)
        started.start = pilot->estimates;
    g_auto(ModelMatrix) matrix = {0};
    if (!matrix_init(&matrix, &started, error))
        return NULL;
    return problem->estimator->solve(&matrix, regression, error) ? g_steal_pointer(&regression)
                                                                 : NULL;
}

void regression_sums(const Regression *regression, Rows rows, size_t first, size_t count,
                     double *sums)
{
    const double *slopes = regression->estimates + regression->n_intercepts;
    for (size_t i = 0; i < count; i++)
        sums[i] = regression->n_intercepts ? regression->estimates[0] : 0;
    const double *offset = regression->design->data->offset;
    for (size_t i = 0; offset && i < count; i++)
        sums[i] += offset[rows_at(rows, first + i)];
    for (size_t done = 0; done < count; done += BLOCK_ROWS) {
        const size_t n = MIN(count - done, BLOCK_ROWS);
        double values[BLOCK_ROWS];
        for (size_t j = 0; j < regression->design->n_regressors; j++) {
            design_fill(regression->design, j, rows, first + done, n, 0, values);
            /* Not BLAS, whose rounding depends on a row's place: equal rows must tie exactly. */
            for (size_t i = 0; i < n; i++)
                sums[done + i] += slopes[j] * values[i];
        }
    }
}

double regression_sum_span(const Regression *regression)
{
    g_auto(OwnRows) rows = rows_sample(regression->design->data);
    g_autofree double *sums = g_new(double, rows.count);
    regression_sums(regression, rows, 0, rows.count, sums);
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < rows.count; i++)
        range = range_including(range, sums[i]);
    return range_span(range);
}

double *regression_case_row(const Regression *regression, size_t intercept, const double *values)
{
    double *row = g_new0(double, regression->count);
    if (regression->n_intercepts > 0)
        row[intercept] = 1;
    for (size_t j = 0; j < regression->design->n_regressors; j++)
        row[regression->n_intercepts + j] =
            program_run(regression->design->regressors[j].program, values);
    return row;
}

double regression_variance(const Regression *regression, const double *row)
{
    const size_t count = regression->count;
    double variance = regression->root ? 0 : NAN;
    for (size_t j = 0; regression->root && j < count; j++) {
        const double part = cblas_ddot((int)count, row, 1, regression->root + j * count, 1);
        variance += part * part;
    }
    return variance;
}

double regression_case_sum(const Regression *regression, size_t intercept, const double *values,
                           double *se)
{
    const int count = (int)regression->count;
    g_autofree double *row = regression_case_row(regression, intercept, values);
    if (se)
        *se = sqrt(regression_variance(regression, row));
    double sum = cblas_ddot(count, row, 1, regression->estimates, 1);
    for (size_t j = regression->design->n_regressors; j < design_summands(regression->design); j++)
        sum += program_run(regression->design->regressors[j].program, values);
    return sum;
}

double regression_mean_variance(const Regression *regression)
{
    const Design *design = regression->design;
    g_auto(OwnRows) rows = rows_sample(design->data);

    double mean = 0, se;
    for (size_t i = 0; i < rows.count; i++) {
        g_autofree double *values = design_case(design, rows.index[i]);
        regression_case_sum(regression, 0, values, &se);
        mean += se * se / (double)rows.count;
    }
    return mean;
}

Function *regression_sum_function(const Regression *regression, size_t intercept)
{
    const Design *design = regression->design;
    g_autoptr(Expr) sum =
        expr_number(regression->n_intercepts ? regression->estimates[intercept] : 0);
    for (size_t j = 0; j < design_summands(design); j++)
        sum = expr_binary(EXPR_ADD, sum,
                          expr_binary(EXPR_MULTIPLY, expr_number(regression_slope(regression, j)),
                                      expr_ref(design->regressors[j].expr)));
    const ExprScope scope = design_scope(design);
    return expr_function(sum, &scope, NULL);
}

Function *regression_variance_function(const Regression *regression, size_t intercept,
                                       double of_log_sigma)
{
    g_autofree double *centre = g_new0(double, regression->count);
    centre[regression->count - 1] = -of_log_sigma;
    if (regression->n_intercepts > 0)
        centre[intercept] = -1;
    return design_distance(regression->design, regression->n_intercepts, regression->count, centre,
                           regression->root);
}
