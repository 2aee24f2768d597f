#include "fit/validate/held_out_metrics.h"

#include "fit/fit.h"
#include "numeric/distribution.h"
#include "numeric/rng.h"
#include "numeric/sort.h"

#include <math.h>

enum { RESAMPLES = 500, MOST_RESAMPLED_ROWS = 2000, LEAST_DRAWN = 30 };

Metrics held_out_score(HeldOut held)
{
    Metrics metrics = metrics_score(held.data, held.rows, held.predicted);
    if (!held.folds || metrics.n_pairs == 0)
        return metrics;
    g_autoptr(GArray) of_folds = g_array_new(FALSE, FALSE, sizeof(Metrics));
    for (size_t first = 0, end = 0; first < held.rows.count; first = end) {
        while (end < held.rows.count && held.folds[end] == held.folds[first])
            end++;
        const Metrics own = metrics_score(held.data, (Rows){held.rows.index + first, end - first},
                                          held.predicted + first * dataset_width(held.data));
        g_array_append_val(of_folds, own);
    }
    metrics_rank_within_folds(&metrics, &g_array_index(of_folds, Metrics, 0), of_folds->len);
    return metrics;
}

/* A unit is what is drawn: a series, or else a row. */
typedef struct {
    HeldOut held;
    guint32 *places; /* among the held-out rows, unit by unit; NULL if units are rows */
    size_t *starts;  /* of each unit in `places`, and then their end */
    size_t n_units, n_drawn;
    size_t stride; /* of very long series, one row in so many is taken */
    guint32 seed;
    Metrics *scores;
} Resampling;

static void resampling_clear(Resampling *run)
{
    g_free(run->places);
    g_free(run->starts);
    g_free(run->scores);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resampling, resampling_clear)

static void list_series(Resampling *run)
{
    const Rows rows = run->held.rows;
    g_autofree double *series = g_new(double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        series[i] = run->held.data->series.of_row[rows_at(rows, i)];
    run->places = sort_places(series, rows.count);
    run->starts = g_new(size_t, rows.count + 1);
    run->n_units = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (i == 0 || series[run->places[i]] != series[run->places[i - 1]])
            run->starts[run->n_units++] = i;
    run->starts[run->n_units] = rows.count;
}

/* Puts places among the held-out rows, as doubles, at the start of `places`. Gives their count. */
static size_t draw_places(const Resampling *run, size_t index, GArray *places)
{
    g_autoptr(Rng) random = rng_new(run->seed, index);
    size_t count = 0;
    for (size_t i = 0; i < run->n_drawn; i++) {
        const size_t unit = rng_below(random, run->n_units);
        const size_t first = run->places ? run->starts[unit] : unit;
        const size_t end = run->places ? run->starts[unit + 1] : unit + 1;
        for (size_t at = first + index % run->stride; at < end; at += run->stride) {
            if (count == places->len)
                g_array_set_size(places, (guint)(count + run->n_drawn));
            g_array_index(places, double, count++) = (double)(run->places ? run->places[at] : at);
        }
    }
    return count;
}

static void score_resample(void *data, size_t index)
{
    const Resampling *run = data;
    const HeldOut held = run->held;
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(double));
    const size_t width = dataset_width(held.data), count = draw_places(run, index, places);
    if (held.folds)
        sort_doubles((double *)(void *)places->data, count);
    g_autofree size_t *rows = g_new(size_t, count);
    g_autofree double *predicted = g_new(double, count *width);
    g_autofree unsigned *folds = held.folds ? g_new(unsigned, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const size_t drawn = (size_t)g_array_index(places, double, i);
        rows[i] = rows_at(held.rows, drawn);
        for (size_t c = 0; c < width; c++)
            predicted[i * width + c] = held.predicted[drawn * width + c];
        if (folds)
            folds[i] = held.folds[drawn];
    }
    run->scores[index] = held_out_score((HeldOut){held.data, {rows, count}, predicted, folds});
    run->scores[index].of[METRIC_SSE] *= (double)held.rows.count / (double)count;
}

/* NaN if the resamples do not vary, as with a perfect AUC: that would claim certainty. */
static Range resampled_interval(const Resampling *run, Metric metric, double whole)
{
    /* A resample of m units in n spreads more widely than one of n, by √(n/m). */
    const bool batched = run->held.data->listed.index && !run->places;
    const double n = batched ? rows_weight(run->held.data, run->held.rows) : (double)run->n_units;
    const double shrink = sqrt((double)run->n_drawn / n);
    double values[RESAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < RESAMPLES; i++)
        if (isfinite(run->scores[i].of[metric]))
            values[count++] = whole + shrink * (run->scores[i].of[metric] - whole);
    sort_doubles(values, count);
    if (count < RESAMPLES / 2 || values[count - 1] - values[0] <= 1e-12 * fabs(whole))
        return (Range){NAN, NAN};
    return (Range){sorted_quantile(values, count, 0.025), sorted_quantile(values, count, 0.975)};
}

void held_out_intervals(HeldOut held, const Metrics *whole, const Work *work, Metrics *low,
                        Metrics *high)
{
    const Dataset *data = held.data;
    const size_t n = held.rows.count;
    /* Only a metric of ranking needs the folds. */
    held.folds = whole->n_pairs > 0 ? held.folds : NULL;
    g_auto(Resampling) run = {held, .n_units = n, .seed = work->seed,
                              .scores = g_new(Metrics, RESAMPLES)};
    if (data->series.of_row && !data->test_table)
        list_series(&run);
    run.n_drawn = MIN(MAX(MOST_RESAMPLED_ROWS * run.n_units / n, LEAST_DRAWN), run.n_units);
    run.stride = MAX(run.n_drawn * n / run.n_units / MOST_RESAMPLED_ROWS / 2, 1);
    work_run(work, NULL, RESAMPLES, score_resample, &run);

    *low = *high = metrics_none();
    for (Metric m = 0; m < N_METRICS; m++) {
        if (!isfinite(whole->of[m]))
            continue;
        const size_t behind = data->weights ? 0 : metric_rows_behind(m, data, held.rows);
        Range interval = behind > 0 && !run.places ? (Range){NAN, NAN}
                                                   : resampled_interval(&run, m, whole->of[m]);
        if (behind > 0 && isnan(interval.min))
            interval = share_interval(whole->of[m], (double)MIN(behind, run.n_units));
        low->of[m] = interval.min;
        high->of[m] = interval.max;
    }
}
