#include "fit/life_bounds_fallback.h"

#include "fit/life_bounds.h"
#include "fit/metrics.h"
#include "numeric/bisection.h"
#include "numeric/distribution.h"
#include "numeric/newton.h"

#include <math.h>

enum { MOST_ROWS = 5000, LEAST_FAILURES = 20, MOST_STEPS = 40, MOST_HALVINGS = 16 };

/* A line of centres, then the logarithm of the deviation, each at the two ends of the span. */
enum { N_ENDS = 4 };

typedef struct {
    const ErrorLaw *law;
    Censored tests; /* their responses */
    const double *medians;
    Range span;
    double step[N_ENDS], decrement;
} UnevenFit;

/* The products of the rows' scores stand in for the curvature, so every step goes uphill. */
static double evaluate(void *data, const double *ends)
{
    UnevenFit *run = data;
    const double low = exp(ends[2]), high = exp(ends[3]);
    double value = 0, gradient[N_ENDS] = {0}, curvature[N_ENDS * N_ENDS] = {0};
    for (size_t i = 0; i < run->tests.count; i++) {
        const double up = (run->medians[i] - run->span.min) / range_span(run->span), down = 1 - up;
        const double deviation = down * low + up * high, failed = run->tests.status[i];
        const double z = (run->tests.values[i] - down * ends[0] - up * ends[1]) / deviation;
        const double weight = run->tests.weights ? run->tests.weights[i] : 1;
        const ErrorTerm term = run->law->term(z, failed != 0);
        const double by_centre = -term.score / deviation;
        const double by_deviation = z * by_centre - failed / deviation;
        const double scores[N_ENDS] = {down * by_centre, up * by_centre, down * low * by_deviation,
                                       up * high * by_deviation};
        value += weight * (term.value - failed * log(deviation));
        for (size_t j = 0; j < N_ENDS; j++) {
            gradient[j] += weight * scores[j];
            for (size_t k = 0; k < N_ENDS; k++)
                curvature[j * N_ENDS + k] += weight * scores[j] * scores[k];
        }
    }
    run->decrement = newton_step(N_ENDS, curvature, gradient);
    for (size_t j = 0; j < N_ENDS; j++)
        run->step[j] = gradient[j];
    return isnan(run->decrement) ? NAN : value;
}

static NewtonState aim(void *data, const double *ends, double value G_GNUC_UNUSED, double *next)
{
    const UnevenFit *run = data;
    for (size_t j = 0; j < N_ENDS; j++)
        next[j] = ends[j] + run->step[j];
    return run->decrement < 0.01 ? NEWTON_CONVERGED : NEWTON_UNSETTLED;
}

static Affine line_through(Range span, double first, double last)
{
    const double slope = (last - first) / range_span(span);
    return (Affine){first - slope * span.min, slope};
}

/* `even`, unless a deviation that is a straight line in the median is clearly likelier. The centres
 * are fitted again with it, since under censoring a wrong deviation biases them. */
static Scatter fit_uneven(UnevenFit *run, Scatter even, double gain)
{
    const Range span = run->span;
    double ends[N_ENDS] = {affine_at(even.mean, span.min), affine_at(even.mean, span.max),
                           log(even.deviation.offset), log(even.deviation.offset)};
    double next[N_ENDS];
    const double before = evaluate(run, ends);
    if (isnan(before))
        return even;
    newton_maximise(&(Newton){N_ENDS, run, evaluate, aim, MOST_STEPS, MOST_HALVINGS, 0}, before,
                    ends, next);
    if (!(2 * (evaluate(run, ends) - before) > gain && ends[1] > ends[0]))
        return even;
    return (Scatter){line_through(span, ends[0], ends[1]),
                     line_through(span, exp(ends[2]), exp(ends[3])), span, .n_slopes = 1};
}

/* The law's, unless Kaplan and Meier's interval there leaves out its share; then their own. */
static double error_quantile(Censored errors, const ErrorLaw *law, double share)
{
    const Range above = kaplan_meier(errors, law->quantile(share)).interval;
    if (!(1 - share < above.min || 1 - share > above.max))
        return law->quantile(share);
    Range all = RANGE_EMPTY;
    for (size_t i = 0; i < errors.count; i++)
        all = range_including(all, errors.values[i]);
    Bisection search = bisection_between(all.min, all.max, MOST_HALVINGS);
    while (bisection_next(&search))
        bisection_keep(&search, kaplan_meier(errors, search.middle).share > 1 - share);
    return search.inside;
}

Bounds *life_scatter_bounds(const Regression *regression, Rows rows, const GArray *shares)
{
    const Dataset *data = regression->design->data;
    const ErrorLaw *law = regression->estimator->law;
    const double n = life_effective_count(regression), count = (double)regression->count;
    if (!(n >= LEAST_FAILURES + count))
        return NULL;
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    rows = rows_thinned(rows, MOST_ROWS);
    g_ptr_array_add(storage, (size_t *)rows.index);
    g_autofree double *medians = g_new(double, rows.count), *errors = g_new(double, rows.count);
    regression_sums(regression, rows, 0, rows.count, medians);
    const double shift = regression->sigma * law->quantile(0.5);
    UnevenFit run = {law, censored_rows(data, rows, storage), medians, .span = RANGE_EMPTY};
    run.tests.values = column_of_rows(data->response, rows, storage);
    for (size_t i = 0; i < rows.count; i++)
        run.span = range_including(run.span, medians[i] += shift);
    const Regression by_rows = regression_by_rows(regression);
    const double effect = fmax(log_sigma_variance(regression) / log_sigma_variance(&by_rows), 1);
    const Scatter scatter =
        fit_uneven(&run, (Scatter){{-shift, 1}, {regression->sigma, 0}, .span = run.span},
                   SCATTER_CLEAR_GAIN * effect);

    for (size_t i = 0; i < rows.count; i++)
        errors[i] = (run.tests.values[i] - affine_at(scatter.mean, medians[i])) /
                    affine_at(scatter.deviation, medians[i]);
    run.tests.values = errors;

    const double df = n - count, fit_variance = count / df;
    g_autofree double *quantiles = g_new(double, shares->len);
    bool doubted = scatter.n_slopes > 0;
    for (size_t k = 0; k < shares->len; k++) {
        const double share = g_array_index(shares, double, k);
        const double tail = MIN(MIN(share, 1 - share), 0.499);
        const double own = error_quantile(run.tests, law, share);
        doubted |= own != law->quantile(share);
        quantiles[k] = law->mean + (own - law->mean) * student_quantile(tail, df) /
                                       student_quantile(tail, INFINITY) *
                                       sqrt(1 + 2 * fit_variance);
    }
    const double variance = law->variance * regression->sigma * regression->sigma;
    return doubted
               ? bounds_of_scatter(data, shares, scatter, quantiles, fit_variance * variance, df)
               : NULL;
}
