#include "fit/regression/likelihood.h"

#include "fit/design/matrix_statistics.h"
#include "numeric/newton.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS = 200, MOST_HALVINGS = 30, MANY_ROWS = 100000 };

/* Below this pivot, the normal equations would lose more than half their digits. */
static const double ILL_CONDITIONED = 1e-3;

typedef struct {
    const Likelihood *likelihood;
    ModelMatrix *matrix;
    size_t count; /* of parameters */
    /* At the last point: its Derivatives, with the Cholesky factor for their curvature. */
    double *totals;
    double *step, decrement;
} Ascent;

static void ascent_clear(Ascent *ascent)
{
    g_free(ascent->totals);
    g_free(ascent->step);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ascent, ascent_clear)

static double add_ridge(const Ascent *ascent, const double *parameters, Derivatives at)
{
    const ModelMatrix *matrix = ascent->matrix;
    double penalty = 0;
    for (size_t j = matrix->first; j < matrix->width; j++) {
        const double weight = matrix->problem->lambda * matrix->spread[j] * matrix->spread[j];
        penalty += weight * parameters[j] * parameters[j] / 2;
        at.gradient[j] -= weight * parameters[j];
        at.curvature[j * ascent->count + j] += weight;
    }
    return penalty;
}

static bool find_step(Ascent *ascent, Derivatives at)
{
    memcpy(ascent->step, at.gradient, ascent->count * sizeof *at.gradient);
    ascent->decrement = newton_step(ascent->count, at.curvature, ascent->step);
    return !isnan(ascent->decrement);
}

static double evaluate(void *data, const double *parameters)
{
    Ascent *ascent = data;
    const Likelihood *likelihood = ascent->likelihood;
    const Penalty penalty = ascent->matrix->problem->penalty;
    g_free(ascent->totals);
    ascent->totals = likelihood->differentiate(likelihood->data, parameters, NULL);
    const Derivatives at = derivatives_in(ascent->totals, ascent->count);
    double objective =
        *at.value - (penalty == PENALTY_RIDGE ? add_ridge(ascent, parameters, at) : 0);
    if (!find_step(ascent, at))
        return NAN;
    if (penalty != PENALTY_FIRTH)
        return objective;
    for (size_t j = 0; j < ascent->count; j++)
        objective += log(at.curvature[j * ascent->count + j]);
    g_autofree double *corrected =
        likelihood->differentiate(likelihood->data, parameters, at.curvature);
    return find_step(ascent, derivatives_in(corrected, ascent->count)) ? objective : NAN;
}

/* Where an estimate is infinite, the likelihood levels off while the steps stay long. */
static NewtonState aim(void *data, const double *parameters, double objective G_GNUC_UNUSED,
                       double *next)
{
    const Ascent *ascent = data;
    const ModelMatrix *matrix = ascent->matrix;
    const Problem *problem = matrix->problem;
    double size = 0; /* about how far the step moves a row's sum */
    for (size_t j = 0; j < ascent->count; j++) {
        next[j] = parameters[j] + ascent->step[j];
        size +=
            fabs(ascent->step[j]) * (j < matrix->width && !matrix->frame ? matrix->spread[j] : 1);
    }
    const double decrement = ascent->decrement * (double)problem->rows.count / matrix->weight;
    /* The last step is taken, and leaves about its square; only the covariance is from before it.
     */
    const double close = problem->penalty == PENALTY_FIRTH ? 1e-8
                         : problem->rough                  ? 1e-3
                         : problem->rows.count > MANY_ROWS ? 1e-5
                                                           : 1e-8;
    if (problem->one_step || size < close || (decrement < 1e-18 && size < 1e-4))
        return NEWTON_CONVERGED;
    return problem->penalty == PENALTY_NONE && decrement < 1e-10 && size > 1e-2 ? NEWTON_FAILED
                                                                                : NEWTON_UNSETTLED;
}

/* Evaluates the start. The QR factorisation is needed only if that leaves the rank in doubt. */
static bool begin(Ascent *ascent, double *parameters, double *objective, GError **error)
{
    const Likelihood *likelihood = ascent->likelihood;
    ModelMatrix *matrix = ascent->matrix;
    const bool ridge = matrix->problem->penalty == PENALTY_RIDGE;
    likelihood->start(likelihood->data, matrix->problem->start, parameters);
    *objective = evaluate(ascent, parameters);
    const double *factor = derivatives_in(ascent->totals, ascent->count).curvature;
    if (!isnan(*objective) &&
        (ridge || matrix_least_pivot(matrix, factor, ascent->count) > ILL_CONDITIONED))
        return true;
    g_autofree double *triangle = matrix_triangle(matrix);
    if (!matrix_check_rank(matrix, triangle, error))
        return false;
    if (!ridge)
        matrix_orthonormalise(matrix, triangle);
    likelihood->start(likelihood->data, matrix->problem->one_step ? matrix->problem->start : NULL,
                      parameters);
    *objective = evaluate(ascent, parameters);
    return !isnan(*objective) ||
           FAIL(error, ERROR_FIT, "the terms are nearly collinear; leave some out");
}

static void to_estimates(const Ascent *ascent, const double *parameters, double *estimates)
{
    memcpy(estimates, parameters, ascent->count * sizeof *estimates);
    if (ascent->likelihood->to_estimates)
        ascent->likelihood->to_estimates(ascent->likelihood->data, parameters, estimates);
    else
        matrix_to_estimates(ascent->matrix, estimates);
}

static double *root_new(const Ascent *ascent, const double *factor)
{
    const size_t count = ascent->count;
    g_autofree double *inverse = triangle_inverse(factor, count, count, 1);
    double *root = g_new(double, count *count);
    for (size_t j = 0; j < count; j++)
        to_estimates(ascent, inverse + j * count, root + j * count);
    return root;
}

/* The first regressor that parts two classes by itself, or NULL. */
static const char *lone_separator(const Problem *problem)
{
    const size_t n = problem->rows.count;
    g_autofree double *values = g_new(double, n);
    for (size_t j = 0; problem->n_classes == 2 && j < problem->design->n_regressors; j++) {
        design_fill(problem->design, j, problem->rows, 0, n, 0, values);
        Range of[2] = {RANGE_EMPTY, RANGE_EMPTY};
        for (size_t i = 0; i < n; i++) {
            Range *range = &of[problem->response[rows_at(problem->rows, i)] > 0];
            *range = range_including(*range, values[i]);
        }
        if (of[0].max <= of[1].min || of[1].max <= of[0].min)
            return problem->design->regressors[j].name;
    }
    return NULL;
}

/* The likelihood rises without end along `step`, which is overwritten. */
static bool fail_separated(const ModelMatrix *matrix, double *step, GError **error)
{
    const Problem *problem = matrix->problem;
    const char *lone = lone_separator(problem);
    matrix_to_estimates(matrix, step);
    g_autofree char *names =
        lone ? g_strdup_printf("'%s'", lone) : matrix_name_columns(matrix, step, 0.1);
    if (!problem->design->data->status)
        return FAIL(error, ERROR_FIT,
                    "separation: the outcome of some or all rows is told perfectly by %s, so an "
                    "estimate would be infinite; use --penalty %s, merge rare levels, or leave the "
                    "term out",
                    names, problem->remedy == PENALTY_FIRTH ? "firth" : "ridge");
    return FAIL(error, ERROR_FIT,
                "separation: which rows fail, or when, is told perfectly by %s, as when a level "
                "has no failure, so an estimate would be infinite; merge rare levels, leave the "
                "term out, or use --penalty ridge",
                names);
}

bool likelihood_maximise(const Likelihood *likelihood, ModelMatrix *matrix, Regression *regression,
                         GError **error)
{
    const Problem *problem = matrix->problem;
    const size_t count = regression->count;
    g_autofree double *parameters = g_new(double, count), *next = g_new(double, count);
    g_auto(Ascent) ascent = {likelihood, matrix, count, .step = g_new(double, count)};
    double objective;
    if (!begin(&ascent, parameters, &objective, error))
        return false;
    const Newton newton = {count, &ascent, evaluate, aim, MOST_STEPS, MOST_HALVINGS, 1e-11};
    if (newton_maximise(&newton, objective, parameters, next) != NEWTON_CONVERGED) {
        if (problem->penalty != PENALTY_NONE)
            return FAIL(error, ERROR_FIT,
                        "the fit does not settle; use fewer terms, or --penalty ridge with a "
                        "larger --lambda");
        /* The search may have ended on a point that has no step. */
        evaluate(&ascent, parameters);
        return fail_separated(matrix, ascent.step, error);
    }
    const Derivatives at = derivatives_in(ascent.totals, count);
    to_estimates(&ascent, next, regression->estimates);
    regression->log_likelihood = *at.value;
    if (!problem->rough)
        regression->root = root_new(&ascent, at.curvature);
    return true;
}

void likelihood_add_block(RowBlock block, size_t width, const double *scores, const double *weights,
                          Derivatives at, size_t count)
{
    const int n = block.n_rows;
    for (int j = 0; j < (int)width; j++) {
        const double *column = block.x + (ptrdiff_t)j * n;
        double *weighted = block.spare + (ptrdiff_t)j * n;
        at.gradient[j] += cblas_ddot(n, column, 1, scores, 1);
        for (int i = 0; i < n; i++)
            weighted[i] = weights[i] * column[i];
    }
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)width, (int)width, n, 1, block.x, n,
                block.spare, n, 1, at.curvature, (int)count);
}
