#include "fit/model/median_steps.h"

#include "numeric/javascript_writer.h"
#include "numeric/sort.h"

#include <math.h>

/* Few steps make sharp corners, which no ticks can follow; many need no smoothing. */
enum { N_POINTS = 257, MOST_PASSES = 120, PASSES_BY_STEPS = 12000 };

/* Sums are negated here, so that they rise with the times. */
struct MedianSteps {
    size_t count, first, last; /* the inputs reach only those from `first` to `last` */
    double *times, *edges;     /* the median is times[k] from edges[k − 1] to edges[k] */
    double curve_times[N_POINTS], curve_sums[N_POINTS];
};

static double middle_of(const MedianSteps *steps, size_t k)
{
    g_assert(k < steps->count);
    return k > 0 && k + 1 < steps->count ? (steps->edges[k - 1] + steps->edges[k]) / 2
                                         : steps->edges[k];
}

/* How far along the curve a step is, from 0 at `first` to 2 at `last`. */
static double progress_of(const MedianSteps *steps, size_t first, size_t last, size_t k)
{
    return (steps->times[k] - steps->times[first]) / (steps->times[last] - steps->times[first]) +
           (middle_of(steps, k) - middle_of(steps, first)) /
               (middle_of(steps, last) - middle_of(steps, first));
}

/* Even points along the line through the middles of the steps. */
static void sample_curve(MedianSteps *steps, size_t first, size_t last)
{
    for (size_t i = 0, k = first + 1; i < N_POINTS; i++) {
        const double wanted = 2.0 * (double)i / (N_POINTS - 1);
        while (k < last && progress_of(steps, first, last, k) < wanted)
            k++;
        const double before = progress_of(steps, first, last, k - 1);
        const double t = (wanted - before) / (progress_of(steps, first, last, k) - before);
        steps->curve_times[i] = range_at((Range){steps->times[k - 1], steps->times[k]}, t);
        steps->curve_sums[i] = range_at((Range){middle_of(steps, k - 1), middle_of(steps, k)}, t);
    }
}

/* The ends stay, and the values go on rising. */
static void smooth(double *values, size_t n_passes)
{
    for (size_t pass = 0; pass < n_passes; pass++) {
        double before = values[0];
        for (size_t i = 1; i + 1 < N_POINTS; i++) {
            const double own = values[i];
            values[i] = (before + 2 * own + values[i + 1]) / 4;
            before = own;
        }
    }
}

MedianSteps *median_steps_new(const BaselineHazard *hazard, Range sums)
{
    const size_t count = hazard->count;
    g_assert(count >= 2);
    MedianSteps *steps = g_atomic_rc_box_new(MedianSteps);
    steps->count = count;
    steps->times = g_memdup2(hazard->times, count * sizeof *steps->times);
    steps->edges = g_new0(double, count);
    for (size_t k = 0; k < count; k++)
        steps->edges[k] = log(hazard->hazards[k] / G_LN2);
    const size_t first = CLAMP(hazard_median_index(hazard, sums.max), 1, count - 1) - 1;
    const size_t last = CLAMP(hazard_median_index(hazard, sums.min) + 1, first + 1, count - 1);
    steps->first = first, steps->last = last;
    sample_curve(steps, first, last);
    const size_t n_passes = MIN(PASSES_BY_STEPS / (last - first), MOST_PASSES);
    smooth(steps->curve_times, n_passes);
    smooth(steps->curve_sums, n_passes);
    return steps;
}

static void steps_clear(void *data)
{
    MedianSteps *steps = data;
    g_free(steps->times);
    g_free(steps->edges);
}

void median_steps_unref(MedianSteps *steps)
{
    g_atomic_rc_box_release_full(steps, steps_clear);
}

static double interpolate(const double *from, const double *to, double x)
{
    const size_t k = CLAMP(sorted_count_until(from, N_POINTS, x), 1, N_POINTS - 1);
    return range_at((Range){to[k - 1], to[k]}, (x - from[k - 1]) / (from[k] - from[k - 1]));
}

static double curve_of_sum(const void *data, const double *sum)
{
    const MedianSteps *steps = data;
    return interpolate(steps->curve_sums, steps->curve_times, -*sum);
}

static double curve_to_sum(const void *data, const double *time)
{
    const MedianSteps *steps = data;
    return -interpolate(steps->curve_times, steps->curve_sums, *time);
}

static double exact_of_sum(const void *data, const double *sum)
{
    const MedianSteps *steps = data;
    return steps->times[sorted_count_until(steps->edges, steps->count - 1, -*sum)];
}

static void curve_script(const void *data, Script *script)
{
    const MedianSteps *steps = data;
    script_write(script, "interpolate(%v,%v,-x[0])", steps->curve_sums, (size_t)N_POINTS,
                 steps->curve_times, (size_t)N_POINTS);
}

static void exact_script(const void *data, Script *script)
{
    const MedianSteps *steps = data;
    const size_t count = steps->last - steps->first;
    script_write(script, "%v[countUntil(%v,-x[0])]", steps->times + steps->first, count + 1,
                 steps->edges + steps->first, count);
}

static Function *function_of_steps(MedianSteps *steps, FunctionBody *body)
{
    return function_new(body, g_atomic_rc_box_acquire(steps), (GDestroyNotify)median_steps_unref);
}

Function *median_exact(MedianSteps *steps)
{
    return function_scripted(function_of_steps(steps, exact_of_sum), exact_script);
}

Function *median_curve_of_sum(MedianSteps *steps)
{
    return function_scripted(function_of_steps(steps, curve_of_sum), curve_script);
}

Function *median_curve_to_sum(MedianSteps *steps)
{
    return function_of_steps(steps, curve_to_sum);
}

double median_departure(const MedianSteps *steps, Range times)
{
    const Range drawn = {-curve_to_sum(steps, &times.min), -curve_to_sum(steps, &times.max)};
    double most = 0;
    for (size_t k = 1; k < steps->count; k++) {
        const Range own = {MAX(steps->edges[k - 1], drawn.min), MIN(steps->edges[k], drawn.max)};
        if (own.min <= own.max)
            most = fmax(most, fmax(steps->times[k] - curve_of_sum(steps, &(double){-own.min}),
                                   curve_of_sum(steps, &(double){-own.max}) - steps->times[k]));
    }
    return most;
}
