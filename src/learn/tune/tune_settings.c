#include "learn/tune/tune_settings.h"

#include "base/number.h"
#include "fit/fit.h"
#include "learn/learners/inner_folds.h"

#include <math.h>

/* Settings are rounded, so that those reported are exactly those used. */
enum { DIGITS = 3 };

/* One dimension of the search. */
typedef struct {
    Learner *owner;
    size_t index;
    const Hyperparameter *setting;
} Knob;

static void find_knobs(Learner *learner, GArray *knobs)
{
    for (size_t s = 0; s < method_count_settings(learner->method); s++) {
        const Knob knob = {learner, s, &learner->method->settings[s]};
        if (isnan(learner->values[s]) && knob.setting->tuned.max > 0)
            g_array_append_val(knobs, knob);
    }
    for (size_t m = 0; m < learner->members->len; m++)
        find_knobs(learner->members->pdata[m], knobs);
}

bool learner_is_tunable(const Learner *learner)
{
    g_autoptr(GArray) knobs = g_array_new(FALSE, FALSE, sizeof(Knob));
    find_knobs((Learner *)learner, knobs);
    return knobs->len > 0;
}

static void turn_knobs(const GArray *knobs, const double *point)
{
    for (size_t k = 0; k < knobs->len; k++) {
        const Knob knob = g_array_index(knobs, Knob, k);
        const Range range = knob.setting->tuned;
        const double value = range.min * pow(range.max / range.min, point[k]);
        knob.owner->values[knob.index] =
            knob.setting->whole ? round(value) : number_round(value, DIGITS);
    }
}

static double *read_knobs(const GArray *knobs, const FeatureMatrix *samples)
{
    double *point = g_new(double, knobs->len);
    for (size_t k = 0; k < knobs->len; k++) {
        const Knob knob = g_array_index(knobs, Knob, k);
        const Range range = knob.setting->tuned;
        const double value = learner_value(knob.owner, knob.index, samples);
        point[k] = log(MAX(value / range.min, 1)) / log(range.max / range.min);
    }
    return point;
}

static char *describe_knobs(const GArray *knobs)
{
    GString *text = g_string_new(NULL);
    for (size_t k = 0; k < knobs->len; k++) {
        const Knob knob = g_array_index(knobs, Knob, k);
        g_string_append(text, k ? ", " : "");
        if (k == 0 || g_array_index(knobs, Knob, k - 1).owner != knob.owner)
            g_string_append_printf(text, "%s.", knob.owner->method->name);
        g_string_append_printf(text, "%s=%s", knob.setting->name,
                               number_exact(knob.owner->values[knob.index]).text);
    }
    return g_string_free(text, FALSE);
}

typedef struct {
    const FeatureMatrix *samples;
    const Work *work;
    const Learner *learner;
    const GArray *knobs;
    const GPtrArray *folds;
    double *predictions; /* for each of the samples, from the fold that left it out */
} InnerValidation;

static void try_fold(void *data, size_t index)
{
    const InnerValidation *trials = data;
    g_autoptr(Rng) random = rng_new(trials->work->seed, index + 1);
    inner_folds_predict(trials->folds, index, trials->learner, random, trials->predictions, NULL);
}

static double try_point(void *data, const double *point)
{
    InnerValidation *trials = data;
    const FeatureMatrix *samples = trials->samples;
    turn_knobs(trials->knobs, point);
    work_run(trials->work, NULL, trials->folds->len, try_fold, trials);
    for (size_t i = 0; i < samples->n_rows * features_width(samples); i++)
        if (!isfinite(trials->predictions[i]))
            return NAN;
    const Metrics score =
        metrics_score(samples->data, features_origins(samples), trials->predictions);
    return score.of[features_have_classes(samples) ? METRIC_BRIER : METRIC_RMSE];
}

Tuned *learner_tune(const Learner *learner, Tuning tuning, const FeatureMatrix *samples,
                    const Work *work, GError **error)
{
    g_autoptr(Rng) random = rng_new(work->seed, 0);
    g_autoptr(GPtrArray) folds = inner_folds_new(samples, tuning.n_folds, random, error);
    if (!folds)
        return NULL;
    Tuned *tuned = g_new(Tuned, 1);
    tuned->learner = learner_copy(learner);
    g_autoptr(GArray) knobs = g_array_new(FALSE, FALSE, sizeof(Knob));
    find_knobs(tuned->learner, knobs);

    g_autofree double *predictions = g_new(double, (samples->n_rows * features_width(samples)));
    InnerValidation trials = {samples, work, tuned->learner, knobs, folds, predictions};
    g_autoptr(TuningTrials) search =
        tuning_trials_new(knobs->len, tuning.budget, try_point, &trials, random);
    g_autofree double *defaults = read_knobs(knobs, samples);
    tuning_trials_try(search, defaults);
    tuning.tuner->run(search);

    turn_knobs(knobs, tuning_trials_point(search, search->leaders[0]));
    tuned->settings = describe_knobs(knobs);
    tuned->best = g_new(double, tuning.budget);
    tuned->mean = g_new(double, tuning.budget);
    tuning_trials_progress(search, tuned->best, tuned->mean);
    return tuned;
}

void tuned_free(Tuned *tuned)
{
    if (!tuned)
        return;
    learner_free(tuned->learner);
    g_free(tuned->settings);
    g_free(tuned->best);
    g_free(tuned->mean);
    g_free(tuned);
}
