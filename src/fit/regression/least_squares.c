/* Least squares by Householder QR, refined in extended precision where rounding could show. */
#include "fit/design/matrix_statistics.h"
#include "fit/regression/regression.h"
#include "numeric/arithmetic.h"
#include "numeric/distribution.h"

#include <cblas.h>
#include <math.h>

enum { REFINEMENTS = 2, FEW_CELLS = 100000 };

static void solve_triangle(const ModelMatrix *matrix, const double *triangle,
                           CBLAS_TRANSPOSE transpose, double *values)
{
    cblas_dtrsv(CblasColMajor, CblasUpper, transpose, CblasNonUnit, (int)matrix->width, triangle,
                (int)matrix->width + 1, values, 1);
}

typedef struct {
    size_t width;
    const double *parameters;
} Coefficients;

/* Xᵀr, then rᵀr, for the residuals r. */
static void add_residuals(const void *data, RowBlock block, double *totals)
{
    const Coefficients *current = data;
    const size_t n = (size_t)block.n_rows;
    block_weigh(block, current->width);
    long double residuals[BLOCK_ROWS], squares = 0;
    for (size_t i = 0; i < n; i++) {
        long double residual = block.x[current->width * n + i];
        for (size_t j = 0; j < current->width; j++)
            residual -= (long double)block.x[j * n + i] * current->parameters[j];
        residuals[i] = residual;
        squares += residual * residual;
    }
    for (size_t j = 0; j < current->width; j++) {
        long double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += block.x[j * n + i] * residuals[i];
        totals[j] += (double)sum;
    }
    totals[current->width] += (double)squares;
}

/* The corrected semi-normal equations. Gives the sum of squared residuals before the step. */
static double refine(const ModelMatrix *matrix, const double *triangle, double *parameters)
{
    const size_t width = matrix->width;
    g_autofree double *step =
        matrix_sum(matrix, add_residuals, &(Coefficients){width, parameters}, width + 1);
    solve_triangle(matrix, triangle, CblasTrans, step);
    solve_triangle(matrix, triangle, CblasNoTrans, step);
    cblas_daxpy((int)width, 1, step, 1, parameters, 1);
    return step[width];
}

static bool needs_refining(const ModelMatrix *matrix, const double *triangle)
{
    const Problem *problem = matrix->problem;
    return !problem->rough && (problem->rows.count * matrix->width < FEW_CELLS ||
                               matrix_least_pivot(matrix, triangle, matrix->width + 1) < 1e-3);
}

/* The penalty is least squares on one more row for each regressor. */
static void absorb_ridge(const ModelMatrix *matrix, double *triangle)
{
    const size_t width = matrix->width;
    g_autofree double *rows = g_new0(double, width *(width + 1));
    for (size_t j = matrix->first; j < width; j++)
        rows[j * width + j] = sqrt(matrix->problem->lambda) * matrix->spread[j];
    triangle_absorb(triangle, width + 1, rows, width);
}

/* Takes the penalty's own share off the residuals, and gives back the freedom that it saves. */
static void discount_ridge(const ModelMatrix *matrix, const double *triangle,
                           const double *parameters, double *squares, double *df)
{
    const int width = (int)matrix->width;
    g_autofree double *inverse = triangle_inverse(triangle, matrix->width + 1, matrix->width, 1);
    for (size_t j = matrix->first; j < matrix->width; j++) {
        const double weight = matrix->problem->lambda * matrix->spread[j] * matrix->spread[j];
        *squares -= weight * parameters[j] * parameters[j];
        *df += weight * cblas_ddot(width, inverse + j, width, inverse + j, width);
    }
}

static bool solve(ModelMatrix *matrix, Regression *regression, GError **error)
{
    const size_t width = matrix->width;
    const bool ridge = matrix->problem->penalty == PENALTY_RIDGE;
    g_autofree double *triangle = matrix_triangle(matrix);
    if (ridge)
        absorb_ridge(matrix, triangle);
    if (!matrix_check_rank(matrix, triangle, error))
        return false;

    regression->df = (double)regression->n_rows - (double)regression->count;
    double *parameters = regression->estimates;
    const double *last = triangle + width * (width + 1);
    cblas_dcopy((int)width, last, 1, parameters, 1);
    solve_triangle(matrix, triangle, CblasNoTrans, parameters);
    double squares = last[width] * last[width];
    if (!isfinite(squares))
        return FAIL(error, ERROR_FIT,
                    "the outcome's values are too large to fit; use a larger unit");
    if (ridge)
        discount_ridge(matrix, triangle, parameters, &squares, &regression->df);
    for (int i = 0; i < REFINEMENTS && !ridge && needs_refining(matrix, triangle); i++)
        squares = refine(matrix, triangle, parameters);
    regression->sigma = sqrt(MAX(squares, 0) / regression->df);
    matrix_to_estimates(matrix, parameters);

    if (matrix->problem->rough)
        return true;
    regression->root = triangle_inverse(triangle, width + 1, width, regression->sigma);
    for (size_t j = 0; j < width; j++)
        matrix_to_estimates(matrix, regression->root + j * width);
    return true;
}

static bool fits_exactly(const Regression *regression)
{
    const Range seen = regression->design->data->outcome.variable.range;
    const Function *to_sum = regression->link.to_sum;
    return regression->sigma <
           1e-9 * MAX(fabs(function_of(to_sum, seen.min)), fabs(function_of(to_sum, seen.max)));
}

/* Exact. Among few rows a large distance is common, so the row must also stand apart, by its
 * residual or by its inputs. */
static double influence(const Regression *regression, const double *values, double y, double weight)
{
    if (fits_exactly(regression))
        return 0;
    double se;
    const double residual =
        function_of(regression->link.to_sum, y) - regression_case_sum(regression, 0, values, &se);
    const double leverage = weight * square(se / regression->sigma), df = regression->df - 1;
    const double own = weight * square(residual / regression->sigma) / (1 - leverage);
    const double t2 = own * df / MAX(regression->df - own, 1e-12);
    const double n = (double)regression->n_rows, p = (double)regression->count;
    const double distance = t2 * leverage / (p * (1 - leverage));
    if (leverage > 1 - 1e-9 || df < 3)
        return 0;
    return leverage > MAX(0.5, 3 * p / n) || n * student_tails(sqrt(t2), df) < 0.01 ? distance : 0;
}

static void row_scores(const Regression *regression, const Problem *problem,
                       const void *data G_GNUC_UNUSED, double *sums, SeriesScores totals)
{
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i);
        sums[i] = dataset_weight(problem->design->data, row) * (problem->response[row] - sums[i]) /
                  square(regression->sigma);
        if (regression->n_intercepts > 0)
            series_scores_add(totals, row, 0, sums[i]);
    }
}

const Estimator least_squares = {.has_dispersion = true,
                                 .takes_shapes = true,
                                 .solve = solve,
                                 .influence = influence,
                                 .scores = row_scores};
