#include "layout/curved/levenberg_marquardt.h"

#include "layout/curved/curved_tuning.h"

#include <lapacke.h>
#include <string.h>

Residual *residuals_add(Residuals *residuals, double value)
{
    if (residuals->count == residuals->room) {
        residuals->room = MAX(2 * residuals->room, 1024);
        residuals->items = g_renew(Residual, residuals->items, residuals->room);
    }
    Residual *residual = &residuals->items[residuals->count++];
    residual->value = value;
    residual->n_runs = 0;
    residuals->cost += value * value;
    return residual;
}

void residuals_clear(Residuals *residuals)
{
    g_free(residuals->items);
}

typedef struct {
    ResidualFunction *objective;
    const void *data;
    size_t size;
    Residuals here, there;
    double *normal, *factor; /* JᵀJ, and the Cholesky factor of its damped form */
    double gradient[2 * MOST_CONTROLS];
} Minimiser;

static void evaluate(const Minimiser *minimiser, const Curves *curves, bool stiff_only,
                     Residuals *residuals)
{
    residuals->count = 0;
    residuals->cost = 0;
    minimiser->objective(minimiser->data, curves, stiff_only, residuals);
}

static void add_multiple(double *restrict sum, const double *restrict run, double times)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < RUN_WIDTH; i++)
        sum[i] += times * run[i];
}

static void add_slopes(double *sum, const Residual *residual, double times)
{
    for (size_t run = 0; run < residual->n_runs; run++)
        add_multiple(&sum[2 * residual->first[run]], residual->slopes[run], times);
}

/* Only the entries from the diagonal to the end of each row are complete. */
static void linearise(Minimiser *minimiser)
{
    const size_t size = minimiser->size;
    memset(minimiser->normal, 0, size * size * sizeof *minimiser->normal);
    memset(minimiser->gradient, 0, sizeof minimiser->gradient);
    for (size_t r = 0; r < minimiser->here.count; r++) {
        const Residual *residual = &minimiser->here.items[r];
        add_slopes(minimiser->gradient, residual, residual->value);
        for (size_t a = 0; a < residual->n_runs; a++)
            for (size_t b = a; b < residual->n_runs; b++) {
                double *block =
                    &minimiser->normal[2 * (residual->first[a] * size + residual->first[b])];
                for (size_t i = 0; i < RUN_WIDTH; i++)
                    add_multiple(&block[i * size], residual->slopes[b], residual->slopes[a][i]);
            }
    }
}

static bool factorise(Minimiser *minimiser, double damping)
{
    const size_t size = minimiser->size;
    memcpy(minimiser->factor, minimiser->normal, size * size * sizeof *minimiser->factor);
    for (size_t i = 0; i < size; i++)
        minimiser->factor[i * size + i] += damping;
    const lapack_int n = (lapack_int)size;
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, minimiser->factor, n) == 0;
}

/* Turns a gradient into the step against it, and takes that step. */
static void step_against(const Minimiser *minimiser, double *vector, Curves *curves)
{
    const lapack_int n = (lapack_int)minimiser->size;
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', n, 1, minimiser->factor, n, vector, n);
    for (size_t i = 0; i < curves->total; i++)
        curves->controls[i] =
            point_minus(curves->controls[i], (Point){vector[2 * i], vector[2 * i + 1]});
}

/* A straight step leaves a curved valley. A second one, against what the stiff residuals did that
 * their slopes did not foretell, returns to it (geodesic acceleration). */
static Curves trial_step(Minimiser *minimiser, const Curves *from)
{
    Curves trial = *from;
    double step[2 * MOST_CONTROLS], correction[2 * MOST_CONTROLS] = {0};
    memcpy(step, minimiser->gradient, sizeof step);
    step_against(minimiser, step, &trial);
    evaluate(minimiser, &trial, true, &minimiser->there);
    for (size_t r = 0; r < minimiser->here.n_stiff; r++) {
        const Residual *residual = &minimiser->here.items[r];
        double surprise = minimiser->there.items[r].value - residual->value;
        for (size_t run = 0; run < residual->n_runs; run++)
            for (size_t i = 0; i < RUN_WIDTH; i++)
                surprise += residual->slopes[run][i] * step[2 * residual->first[run] + i];
        add_slopes(correction, residual, surprise);
    }
    step_against(minimiser, correction, &trial);
    return trial;
}

/* Raises the damping until a step gains something. Returns the share of the cost gained. */
static double improve(Minimiser *minimiser, Curves *curves, double *damping)
{
    linearise(minimiser);
    for (; *damping < tuning.most_damping; *damping *= tuning.damping_rise) {
        if (!factorise(minimiser, *damping))
            continue;
        const Curves trial = trial_step(minimiser, curves);
        evaluate(minimiser, &trial, false, &minimiser->there);
        const Residuals before = minimiser->here;
        if (minimiser->there.cost < before.cost) {
            *curves = trial;
            *damping /= tuning.damping_fall;
            minimiser->here = minimiser->there;
            minimiser->there = before;
            return 1 - minimiser->here.cost / before.cost;
        }
    }
    return 0;
}

double levenberg_marquardt(Curves *curves, ResidualFunction *objective, const void *data,
                           unsigned most_steps, double least_gain)
{
    const size_t size = 2 * curves->total;
    g_autofree double *matrices = g_new(double, 2 * size * size);
    Minimiser minimiser = {objective, data, size, .normal = matrices,
                           .factor = matrices + size * size};
    evaluate(&minimiser, curves, false, &minimiser.here);
    double damping = tuning.first_damping;
    /* One poor step may be only the damping's fault. */
    for (unsigned step = 0, poor = 0; step < most_steps && poor < tuning.poor_steps; step++)
        poor = improve(&minimiser, curves, &damping) < least_gain ? poor + 1 : 0;
    residuals_clear(&minimiser.here);
    residuals_clear(&minimiser.there);
    return minimiser.here.cost;
}
