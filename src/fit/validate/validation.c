#include "fit/validate/validation.h"

#include "fit/data/frequency_weights.h"
#include "fit/validate/held_out_metrics.h"

#include <math.h>
#include <string.h>

typedef struct {
    GError *error;
    /* Of a fold: the metrics of fit_score_own. Of a resample: its optimism. */
    Metrics metrics;
    Rows test;
    double *predicted;
    double curve[CALIBRATION_POINTS]; /* of a resample: the optimism of its calibration curve */
} SplitResult;

typedef struct {
    const Fit *fit;
    const Splits *splits;
    SplitResult *results;
    const CalibrationCurve *curve; /* may be NULL */
} SplitRun;

/* How much better a fit scores on its own resample than on the table. */
static Metrics optimism(const Fit *fit, Split split, const Work *work,
                        const CalibrationCurve *curve, double *curve_gain)
{
    const Rows all = dataset_rows(fit->data);
    const size_t width = dataset_width(fit->data);
    g_autofree double *predicted = fit_predict(fit, all, work);
    g_autofree double *own = g_new(double, split.train.count *width);
    for (size_t i = 0, at = 0; i < split.train.count; i++) {
        while (rows_at(all, at) != split.train.index[i])
            at++;
        for (size_t c = 0; c < width; c++)
            own[i * width + c] = predicted[at * width + c];
    }
    Metrics gain = fit_score(fit, split.train, own);
    const Metrics tested = fit_score(fit, all, predicted);
    for (size_t m = 0; m < N_METRICS; m++)
        gain.of[m] -= tested.of[m];
    if (!curve)
        return gain;
    double shares[CALIBRATION_POINTS];
    calibration_curve_smooth(curve, fit->data, split.train, own, curve_gain);
    calibration_curve_smooth(curve, fit->data, all, predicted, shares);
    for (size_t k = 0; k < CALIBRATION_POINTS; k++)
        curve_gain[k] -= shares[k];
    return gain;
}

static void run_split(void *data, size_t index)
{
    const SplitRun *run = data;
    SplitResult *result = &run->results[index];
    const Work alone = work_alone(run->splits->seed);
    g_auto(Split) split = splits_get(run->splits, index);
    g_autoptr(Fit) fit = fit_again(run->fit, split.train, alone.seed, &result->error);
    if (!fit)
        return;
    if (run->splits->scheme == SCHEME_BOOTSTRAP) {
        result->metrics = optimism(fit, split, &alone, run->curve, result->curve);
        return;
    }
    result->metrics = metrics_none();
    fit_score_own(fit, split.test, &result->metrics);
    result->predicted = fit_predict(fit, split.test, &alone);
    result->test = split.test;
    split.test.index = NULL;
}

static void pool_folds(Validation *validation, const SplitRun *run, const Work *work)
{
    const Dataset *data = run->fit->data;
    const size_t width = dataset_width(data);
    size_t count = 0;
    for (size_t t = 0; t < run->splits->count; t++)
        count += run->results[t].test.count;
    size_t *index = g_new(size_t, count);
    g_autofree unsigned *folds = g_new(unsigned, count);
    validation->rows = (Rows){index, count};
    validation->predicted = g_new(double, count *width);
    for (size_t t = 0, at = 0; t < run->splits->count; at += run->results[t++].test.count) {
        const SplitResult *result = &run->results[t];
        if (result->test.count == 0)
            continue;
        for (size_t i = 0; i < result->test.count; i++)
            folds[at + i] = (unsigned)t;
        memcpy(index + at, result->test.index, result->test.count * sizeof *index);
        memcpy(validation->predicted + at * width, result->predicted,
               result->test.count * width * sizeof *result->predicted);
    }
    const HeldOut held = {data, validation->rows, validation->predicted,
                          run->splits->count > 1 ? folds : NULL};
    validation->metrics = held_out_score(held);
    for (size_t m = 0; m < N_METRICS; m++) {
        double hits = 0;
        for (size_t t = 0; t < run->splits->count; t++)
            if (run->results[t].test.count > 0)
                hits += run->results[t].metrics.of[m] * (double)run->results[t].test.count;
        if (!isnan(hits))
            validation->metrics.of[m] = hits / (double)count;
    }
    held_out_intervals(held, &validation->metrics, work, &validation->low, &validation->high);
}

/* The intervals are those of the apparent metrics, moved by the same optimism. */
static void correct_optimism(Validation *validation, const SplitRun *run, const double *predicted,
                             const Work *work)
{
    const Dataset *data = run->fit->data;
    const Rows all = dataset_rows(data);
    validation->metrics = fit_score(run->fit, all, predicted);
    held_out_intervals((HeldOut){data, all, predicted, NULL}, &validation->metrics, work,
                       &validation->low, &validation->high);
    for (Metric m = 0; m < N_METRICS; m++) {
        double sum = 0, count = 0;
        for (size_t t = 0; t < run->splits->count; t++)
            if (!run->results[t].error && isfinite(run->results[t].metrics.of[m]))
                sum += run->results[t].metrics.of[m], count++;
        const double mean = count > 0 ? sum / count : NAN;
        validation->metrics.of[m] = metric_clamp(m, validation->metrics.of[m] - mean);
        validation->low.of[m] = metric_clamp(m, validation->low.of[m] - mean);
        validation->high.of[m] = metric_clamp(m, validation->high.of[m] - mean);
    }
}

static void correct_curve(const Validation *validation, const SplitRun *run)
{
    const double n_fitted = (double)(validation->n_splits - validation->n_skipped);
    for (size_t k = 0; k < CALIBRATION_POINTS; k++) {
        double share = validation->curve->apparent[k];
        for (size_t t = 0; t < validation->n_splits; t++)
            share -= run->results[t].curve[k] / n_fitted;
        validation->curve->corrected[k] = CLAMP(share, 0, 1);
    }
}

static bool count_skipped(Validation *validation, const SplitRun *run, Notes *notes, GError **error)
{
    const GError *first = NULL;
    for (size_t t = 0; t < validation->n_splits; t++) {
        validation->n_skipped += run->results[t].error != NULL;
        first = first ? first : run->results[t].error;
    }
    if (!first)
        return true;
    if (validation->n_skipped == validation->n_splits)
        return FAIL(error, ERROR_FIT, "%s: the model cannot be validated by %s: %s%s",
                    table_title(run->fit->data->table), validation->title, first->message,
                    validation->n_series > 0 && !run->fit->data->options->group_column
                        ? "; or part the series with --series no"
                        : "");
    /* Where many fail, those that are left are the easy ones, and flatter the model. */
    const bool many = validation->n_skipped * 10 >= validation->n_splits;
    const size_t shown = many ? strlen(first->message) : strcspn(first->message, ";");
    (many ? notes_warn : notes_add)(
        notes, "%zu of %zu %s could not be fitted and %s skipped (in the first, %.*s)",
        validation->n_skipped, validation->n_splits,
        validation->scheme == SCHEME_BOOTSTRAP ? "resamples" : "folds",
        validation->n_skipped == 1 ? "was" : "were", (int)shown, first->message);
    return true;
}

static bool validate(Validation *validation, const Fit *fit, const Work *work, Notes *notes,
                     GError **error)
{
    g_autoptr(Splits) splits = splits_new(fit->data, work->seed, error);
    if (!splits)
        return false;
    validation->scheme = splits->scheme, validation->title = g_strdup(splits->title);
    validation->n_splits = splits->count, validation->n_series = splits->n_series;
    g_autofree SplitResult *results = g_new0(SplitResult, splits->count);
    const Rows all = dataset_rows(fit->data);
    g_autofree double *apparent =
        splits->scheme == SCHEME_BOOTSTRAP ? fit_predict(fit, all, work) : NULL;
    if (apparent && fit->data->n_classes == 2)
        validation->curve = calibration_curve_new(fit->data, all, apparent);
    SplitRun run = {fit, splits, results, validation->curve};
    work_run(work, "Validating", splits->count, run_split, &run);

    const bool fitted = count_skipped(validation, &run, notes, error);
    if (fitted && apparent)
        correct_optimism(validation, &run, apparent, work);
    else if (fitted)
        pool_folds(validation, &run, work);
    if (fitted && validation->curve)
        correct_curve(validation, &run);
    for (size_t t = 0; t < splits->count; t++) {
        g_clear_error(&results[t].error);
        g_free((size_t *)results[t].test.index);
        g_free(results[t].predicted);
    }
    return fitted;
}

Validation *validation_new(const Fit *fit, const Work *work, Notes *notes, GError **error)
{
    g_autoptr(Validation) validation = g_new0(Validation, 1);
    g_autoptr(Design) design = NULL;
    Fit tested = *fit;
    if (dataset_has_counts(fit->data)) {
        tested.data = validation->listed = dataset_list_tests(fit->data);
        tested.design = design = design_copy(fit->design, tested.data, G_MAXSIZE);
    }
    validation->data = tested.data;
    return validate(validation, &tested, work, notes, error) ? g_steal_pointer(&validation) : NULL;
}

void validation_free(Validation *validation)
{
    if (!validation)
        return;
    listed_tests_free(validation->listed);
    g_free(validation->title);
    g_free((size_t *)validation->rows.index);
    g_free(validation->predicted);
    g_free(validation->curve);
    g_free(validation);
}
