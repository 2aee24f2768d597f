#include "fit/equation/parameters.h"
#include "fit/design/matrix_statistics.h"
#include "fit/regression/series_errors.h"

#include <cblas.h>
#include <cminpack.h>
#include <lapacke.h>
#include <math.h>

enum { MOST_EVALUATIONS = 500, LMDER_OUT_OF_STEPS = 5 };
/* The residual of a row for which a trial gives no positive result: worse than any that does. */
static const double NO_RESULT = 1e3;
/* A parameter is lost if the others account for all but this share of its slopes' squares. */
static const double LEAST_OWN_SHARE = 1e-12;

static const SpecParameter *parameter_at(const Dataset *data, size_t index)
{
    return data->options->parameters->pdata[index];
}

static void log_results(const Dataset *data, const double *parameters, Rows rows, size_t first,
                        size_t count, double *logs)
{
    const size_t width = data->n_features, n_parameters = data->options->parameters->len;
    g_autofree double *args = g_new(double, width + n_parameters + 1);
    for (size_t j = 0; j < n_parameters; j++)
        args[width + j] = parameters[j];
    for (size_t i = 0; i < count; i++) {
        const size_t row = rows_at(rows, first + i);
        for (size_t j = 0; j < width; j++)
            args[j] = data->features[j].values[row];
        args[width + n_parameters] = data->y[row];
        logs[i] = log(function_at(data->equation, args));
    }
}

void parameters_sums(const Regression *regression, Rows rows, size_t first, size_t count,
                     double *sums)
{
    log_results(regression->design->data, regression->estimates, rows, first, count, sums);
}

static void fill_residuals(const Problem *problem, const double *parameters, double *residuals)
{
    const Dataset *data = problem->design->data;
    log_results(data, parameters, problem->rows, 0, problem->rows.count, residuals);
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i);
        const double residual = residuals[i] - data->response[row];
        residuals[i] =
            (isfinite(residual) ? residual : NO_RESULT) * sqrt(dataset_weight(data, row));
    }
}

/* By columns. The differences are central, or one-sided at the edge of the equation's domain. */
static void fill_slopes(const Problem *problem, const double *parameters, size_t count,
                        double *slopes)
{
    const Dataset *data = problem->design->data;
    const size_t n = problem->rows.count;
    g_autofree double *moved = g_memdup2(parameters, count * sizeof *parameters);
    g_autofree double *below = g_new(double, n), *here = g_new(double, n);
    log_results(data, parameters, problem->rows, 0, n, here);
    for (size_t j = 0; j < count; j++) {
        const double size =
            fmax(fabs(parameters[j]), 1e-3 * fabs(spec_parameter_start(parameter_at(data, j))));
        const double step = 1e-6 * (size > 0 ? size : 1);
        double *above = slopes + j * n;
        moved[j] = parameters[j] + step;
        log_results(data, moved, problem->rows, 0, n, above);
        moved[j] = parameters[j] - step;
        log_results(data, moved, problem->rows, 0, n, below);
        moved[j] = parameters[j];
        for (size_t i = 0; i < n; i++) {
            const double rise = !isfinite(below[i])   ? above[i] - here[i]
                                : !isfinite(above[i]) ? here[i] - below[i]
                                                      : (above[i] - below[i]) / 2;
            above[i] = (isfinite(rise) ? rise / step : 0) *
                       sqrt(dataset_weight(data, rows_at(problem->rows, i)));
        }
    }
}

static int evaluate(void *problem, int n_rows G_GNUC_UNUSED, int count, const double *parameters,
                    double *residuals, double *slopes, int stride G_GNUC_UNUSED, int wanted)
{
    if (wanted == 1)
        fill_residuals(problem, parameters, residuals);
    else if (wanted == 2)
        fill_slopes(problem, parameters, (size_t)count, slopes);
    return 0;
}

static bool check_results(const Regression *regression, Rows rows, GError **error)
{
    const Dataset *data = regression->design->data;
    g_autofree double *logs = g_new(double, rows.count);
    parameters_sums(regression, rows, 0, rows.count, logs);
    for (size_t i = 0, place; i < rows.count; i++)
        if (!isfinite(logs[i])) {
            const Table *table = dataset_origin(data, rows_at(rows, i), &place);
            return FAIL(error, ERROR_FIT,
                        "for row %zu the equation gives no positive '%s'; %sleave the row out with "
                        "--where",
                        table_row_number(table, place), data->outcome.variable.name,
                        regression->count > 0 ? "give its parameters another start, or " : "");
        }
    return true;
}

static bool descend(const Problem *problem, Regression *regression, double *residuals,
                    double *slopes, GError **error)
{
    const size_t count = regression->count;
    const int n = (int)problem->rows.count;
    g_autofree double *work = g_new(double, 5 * count + problem->rows.count);
    g_autofree int *pivots = g_new(int, count);
    int evaluations, jacobians;
    const int ending =
        lmder(evaluate, (void *)problem, n, (int)count, regression->estimates, residuals, slopes, n,
              problem->rough ? 1e-8 : 1e-13, 1e-10, 0, MOST_EVALUATIONS, work, 1, 1, 0,
              &evaluations, &jacobians, pivots, work + count, work + 2 * count, work + 3 * count,
              work + 4 * count, work + 5 * count);
    return ending != LMDER_OUT_OF_STEPS ||
           FAIL(error, ERROR_FIT,
                "the parameters do not settle in %d steps; give them other starts, or make one a "
                "<let>",
                MOST_EVALUATIONS);
}

/* With J = QU, the covariance is s² U⁻¹U⁻ᵀ. */
static bool set_root(const Problem *problem, Regression *regression, double *slopes, GError **error)
{
    const size_t count = regression->count, n = problem->rows.count;
    fill_slopes(problem, regression->estimates, count, slopes);
    g_autofree double *norms = g_new(double, count), *reflectors = g_new(double, count);
    for (size_t j = 0; j < count; j++)
        norms[j] = cblas_dnrm2((int)n, slopes + j * n, 1);
    LAPACKE_dgeqrf(LAPACK_COL_MAJOR, (int)n, (int)count, slopes, (int)n, reflectors);
    for (size_t j = 0; j < count; j++)
        if (!(pow(slopes[j * n + j] / norms[j], 2) > LEAST_OWN_SHARE))
            return FAIL(error, ERROR_FIT,
                        "the tests cannot fix the parameter '%s': %s; make it a <let>, or give it "
                        "another start",
                        parameter_at(problem->design->data, j)->name,
                        norms[j] > 0 ? "those before it have the same effect"
                                     : "it has no effect on any of them");
    regression->root = triangle_inverse(slopes, n, count, regression->sigma);
    return true;
}

static void row_scores(const Regression *regression, const Problem *problem, const void *residuals,
                       double *sums G_GNUC_UNUSED, SeriesScores totals)
{
    const size_t n = problem->rows.count;
    g_autofree double *slopes = g_new(double, n * regression->count);
    fill_slopes(problem, regression->estimates, regression->count, slopes);
    for (size_t j = 0; j < regression->count; j++)
        for (size_t i = 0; i < n; i++)
            series_scores_add(totals, rows_at(problem->rows, i), j,
                              slopes[j * n + i] * ((const double *)residuals)[i] /
                                  (regression->sigma * regression->sigma));
}

Regression *parameters_fit(const Problem *problem, GError **error)
{
    const Dataset *data = problem->design->data;
    const size_t count = data->options->parameters->len, n = problem->rows.count;
    if (n <= count + 1)
        return FAIL_NULL(error, ERROR_FIT,
                         "too few rows: %zu cannot give %zu parameters and a scatter; add rows", n,
                         count);
    g_autoptr(Regression) regression = regression_new(problem);
    regression->count = regression->n_intercepts = count;
    regression->estimates = g_renew(double, regression->estimates, count);
    for (size_t j = 0; j < count; j++)
        regression->estimates[j] =
            problem->start ? problem->start[j] : spec_parameter_start(parameter_at(data, j));
    g_autofree double *residuals = g_new(double, n), *slopes = g_new(double, n *count);
    if ((count > 0 && !descend(problem, regression, residuals, slopes, error)) ||
        !check_results(regression, problem->rows, error))
        return NULL;
    fill_residuals(problem, regression->estimates, residuals);
    regression->df = (double)(n - count);
    regression->sigma = cblas_dnrm2((int)n, residuals, 1) / sqrt(regression->df);
    if (count > 0 && !problem->rough && !set_root(problem, regression, slopes, error))
        return NULL;
    regression_allow_for_series(regression, problem, row_scores, residuals);
    return g_steal_pointer(&regression);
}
